// Reads what decides whether a case passes: `expect`, `checks`, `violates` and `may-violate`.
#ifndef LANG_VERDICT_KEYS_H
#define LANG_VERDICT_KEYS_H

#include "lang/case.h"

enum { MAX_EXPECTATIONS = 1000 };

// The member of each is the Case itself.
extern const KeyType key_expect, key_checks, key_may_violate, key_violates;
extern const Key expectation_keys[];

#endif
