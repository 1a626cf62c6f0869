// Policies as YAML: reading one, and laying one over a scenario.
#ifndef LANG_POLICY_KEYS_H
#define LANG_POLICY_KEYS_H

#include "lang/case.h"

// The member of each is the Case itself.
extern const KeyType key_policy, key_autoscaler, key_flags, key_defaults;
extern const Key policy_keys[], autoscaler_keys[];

// After a case's keys: decides whose defaults apply, fills in the flags that were not given, and
// loads the scripts. The caller ends with scripts_release.
void settle_policy(Reader *reader, Case *c);

char *flag_words(void); // separated by `|`, for the caller to free

// Whether a document is a policy file rather than a scenario, as a folder may hold both.
bool document_is_policy(const Doc *document);

// Whether a profile discards the switches that were set for its component.
typedef enum { SWITCHES_STAY, SWITCHES_GO } OldSwitches;

// Lays a policy's document over a scenario's.
void policy_lay_over(Doc *scenario, const Doc *policy, OldSwitches old);

#endif
