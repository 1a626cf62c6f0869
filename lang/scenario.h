// Loads a scenario.
#ifndef LANG_SCENARIO_H
#define LANG_SCENARIO_H

#include "lang/case.h"
#include "lang/overrides.h"
#include "lang/policy_keys.h"

// `overrides` may be NULL. `path` names the text in messages, and files that it mentions are beside
// it. Errors are INPUT_ERRORs.
Scenario *scenario_load(const char *path, const Overrides *overrides, GError **error);
Scenario *scenario_parse(const char *text, const char *path, const Overrides *overrides,
                         GError **error);

// From a copy of the document, such as an edited copy of a case's.
Scenario *scenario_from_document(const Doc *document, const char *path, const Overrides *overrides,
                                 GError **error);

void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

const Case *scenario_find_case(const Scenario *scenario, const char *name); // or NULL

#endif
