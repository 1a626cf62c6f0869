// Whether a violation outlasts a change of policy: under each of upstream's versions, with each
// switch turned, and with each script.
#ifndef ANALYSIS_EXPLAIN_VARIANTS_H
#define ANALYSIS_EXPLAIN_VARIANTS_H

#include "runner/run.h"

typedef enum {
    VARIANT_AFFECTED,
    VARIANT_CURED,
    VARIANT_OTHERWISE_BROKEN, // it ends this violation, and brings a check's that was not there
    VARIANT_UNTESTED,         // a step or a deviation no longer finds its moment
} VariantResult;

typedef struct {
    char *setting;   // as for --policy: mcm=v0.62.1, on-node-error=retry, fix.lua
    Profile profile; // or PROFILE_NEVER
    Switch which;    // or SWITCH_COUNT
    VariantResult result;
} Variant;

typedef struct {
    Component component; // whose versions were tried
    GArray *versions;    // of Variant, the oldest first
    GArray *remedies;    // of Variant: only the switches and scripts under which it does not recur
} Variants;

// `scripts` are paths to try beside the library's, and end with NULL. Fails if one does not load or
// run.
bool variants_try(Runner *runner, const RunPlan *plan, const RecordedViolation *violation,
                  char *const *scripts, Variants *variants, GError **error);
void variants_clear(Variants *variants);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Variants, variants_clear)

#endif
