// Policies as YAML: reading one, laying one over a scenario, and writing one out.
#ifndef SCENARIOS_LANG_POLICY_KEYS_H
#define SCENARIOS_LANG_POLICY_KEYS_H

#include "scenarios/lang/scenario.h"

// The member of each is the Case itself.
extern const KeyType key_policy, key_autoscaler, key_flags;
extern const Key policy_keys[], autoscaler_keys[];

// Whether a profile discards the switches that were set for its component.
typedef enum { SWITCHES_STAY, SWITCHES_GO } OldSwitches;

// Lays a policy's document over a scenario's.
void policy_lay_over(Doc *scenario, const Doc *policy, OldSwitches old);

// "mcm=v0.61.2 +on-node-error=retry": the profiles that matter here, and what departs from them.
char *policy_summary(const Case *c, const Policy *policy);

// A policy file with every switch and flag.
Doc *policy_to_document(const Case *c, const Policy *policy);

// A flag's value as a scenario would give it, for the caller to free; NULL for one that is unset.
char *flag_text(const ClusterSpec *spec, Flag flag, int64_t value);

#endif
