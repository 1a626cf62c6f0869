// The keys of a scenario, and how a case's own are laid over them.
#ifndef LANG_CASE_KEYS_H
#define LANG_CASE_KEYS_H

#include "lang/case.h"

extern const Key scenario_keys[];  // into a Case
extern const Key case_only_keys[]; // besides those

// The whole document of one entry of `cases`; of NULL, that of a scenario which has none.
Doc *case_document(Reader *reader, const Doc *scenario, const Doc *entry);

// Compiles `c->document` into the rest of `c`.
void read_case(Reader *reader, Case *c);

#endif
