// The words for names and enumerated values, as scenarios and results spell them.
#ifndef MODEL_OBJECTS_WORDS_H
#define MODEL_OBJECTS_WORDS_H

#include "model/objects/spec.h"

// Longer names of pools and workloads are refused at loading, as Kubernetes would.
enum { NAME_MAX_LENGTH = 253, NAME_MAX_NUMBER = 100000000 };

typedef struct {
    char text[NAME_MAX_LENGTH + 67]; // with a namespace before it, or a suffix
} NameText;

// The text that it was given, or else: worker, worker-r2, worker-class-2, worker-7, web-12,
// web-volume-3. NAME_ANY reads as `*`.
NameText name_text(const ClusterSpec *spec, Kind kind, Name name);

// The reverse, without wildcards. Both forms name an object that was given a text.
bool name_parse(const ClusterSpec *spec, Kind kind, const char *text, Name *name);
bool name_parse_numbered(const ClusterSpec *spec, Kind kind, const char *text, Name *name);

extern const char *const phase_words[PHASE_COUNT];
extern const char *const cloud_code_words[CLOUD_CODE_COUNT];
extern const char *const deletion_step_words[NEXT_COUNT];

#endif
