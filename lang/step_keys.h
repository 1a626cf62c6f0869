// Reads `initial` and `steps`.
#ifndef LANG_STEP_KEYS_H
#define LANG_STEP_KEYS_H

#include "lang/case.h"

enum { MAX_STEPS = 20000 };

// The member of each is the Case itself.
extern const KeyType key_initial, key_steps;
extern const Key step_keys[]; // besides its action

// Once the steps and the policy have been read, so that a trigger may mention any word that a step
// brings in.
void read_triggers(Reader *reader, Case *c);

// By its id, or else by its position from 1. NULL after an error.
const Step *read_step_reference(Reader *reader, const Doc *doc, const Case *c);

// Appends the schema of one step.
void describe_step(GString *out);

#endif
