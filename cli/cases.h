// From a command line to scenarios and their cases.
#ifndef CLI_CASES_H
#define CLI_CASES_H

#include "cli/command.h"
#include "scenarios/lang/scenario.h"

// What the --policy options say.
Overrides *cases_overrides(const Options *options, GError **error);

// The files that the arguments name, each once, in order (files_find). A folder without
// any is complained of and raises `status`, and the others still count.
GPtrArray *cases_find_files(const Options *options, Status *status);

// Like scenario_load. But a policy file that lay in a folder among the arguments gives NULL
// without an error, and is to be passed over.
Scenario *cases_load(const Options *options, const char *path, const Overrides *overrides,
                     GError **error);

bool cases_is_policy_file(const char *path);

// The scenario of a command that takes one file. Fails too if --case names none of its cases.
Scenario *cases_load_one(const Options *options, GError **error);

// Whether --case lets this one through.
bool cases_is_selected(const Options *options, const Case *c);

// Sets the error for files that all loaded, yet gave no case.
bool cases_fail_for_none(const Options *options, GError **error);

// For a command that needs one case: that of --case, or the only one. The error lists them.
const Case *cases_select_one(const Options *options, const Scenario *scenario, GError **error);

#endif
