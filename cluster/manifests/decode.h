// From a manifest to the model's object, for import and observe alike.
//
// What the model has no place for is dropped. No text of the manifest gets through but names, and
// the words of taints and of the preserve annotation.
#ifndef CLUSTER_MANIFESTS_DECODE_H
#define CLUSTER_MANIFESTS_DECODE_H

#include "cluster/manifests/manifest.h"
#include "lang/yaml/reader.h"

#define MCO_ANNOTATION(key) "machineconfiguration.openshift.io/" key

typedef struct {
    Reader reader;         // its spec has the real names, and learns further words
    WallTime origin;       // time 0, a whole second
    GHashTable *templates; // their numbers, by pool and name
    GHashTable *configs;   // one for all machines that are alike
    size_t lost_taints;    // for lack of room
} Decoder;

Decoder decoder_new(Arena *arena, ClusterSpec *spec, WallTime origin);
void decoder_clear(Decoder *decoder);

// Machine classes and rendered configs are numbered as they appear, unless this comes first.
void decoder_number_template(Decoder *decoder, uint32_t pool, const char *name, uint32_t number);

// The name of a pool's, a set's or a machine's class, or of a MachineConfigPool's config.
const char *template_name_of(const Doc *object);

// What a machine's deletion does next.
DeletionStep deletion_step_of(const Doc *machine);

// Leaves the bound as it is if `field` is NULL.
void decode_int_or_percent(const Doc *field, IntOrPercent *bound);

// A pool, a set, a machine, a node or a pod. `name` is one that the spec has.
AnyObject decode(Decoder *decoder, const Doc *manifest, Kind kind, Name name);

#endif
