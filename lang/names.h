// Reads the names of objects, and the words that a scenario may add to the model's own.
#ifndef LANG_NAMES_H
#define LANG_NAMES_H

#include "lang/yaml/reader.h"
#include "model/kube/request.h"

typedef struct {
    Kind kind; // KIND_COUNT for no object
    Name name;
} ObjectName;

enum { MAX_NAMES = 5000, MAX_STRAY_NAMES = 1000 };

// The text of a name that the scenario brings in.
const char *read_object_text(Reader *reader, const Doc *doc);

// Gardener calls a pool's part in each zone STEM-z1, STEM-z2 and so on.
size_t pool_stem_length(const PoolSpec *pool); // the whole name's, for any other pool
bool pool_is_zone_of(const PoolSpec *pool, const char *stem);

// One object, without a wildcard.
Name read_name(Reader *reader, const Doc *doc, Kind kind);

// One name or a list. Each may end in `*`, and a pool over zones stands for all of its parts.
Names read_names(Reader *reader, const Doc *doc, Kind kind);

// The same where a name may suit several kinds, as worker-1 is a machine, a node and a VM.
void read_names_by_kind(Reader *reader, const Doc *doc, Kinds kinds, Names *by_kind);

// Of a machine, a node or a VM. A text of no pool's form becomes one of the stray names.
Name read_any_name(Reader *reader, const Doc *doc, Kind kind);

Kind read_kind(Reader *reader, const Doc *doc); // `machinedeployment` is `pool`, too
Actor read_actor(Reader *reader, const Doc *doc);

// These add a word that the cluster does not know yet.
Taint read_taint(Reader *reader, const Doc *doc); // the first with this key
Taint read_whole_taint(Reader *reader, const Doc *key, const char *value, TaintEffect effect);
Zone read_zone_name(Reader *reader, const Doc *doc);
ConditionType read_condition_type(Reader *reader, const Doc *doc);
Preserve read_preserve(Reader *reader, const Doc *doc);

Zone read_known_zone(Reader *reader, const Doc *doc); // one that a pool has

ApiError read_api_error(Reader *reader, const Doc *doc); // by its name or its HTTP status

#endif
