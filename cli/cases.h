// From a command line to scenarios and their cases.
#ifndef CLI_CASES_H
#define CLI_CASES_H

#include "cli/session.h"
#include "lang/scenario.h"

// What the --policy options say.
Overrides *cases_overrides(const Options *options, GError **error);

// The files that the arguments name, each once, in order (files_find). A folder without any is
// complained of and raises the status, and the others still count.
GPtrArray *cases_find_files(Session *session);
GPtrArray *cases_find_files_and_scripts(Session *session);

// NULL for a file that does not load, which the session is told of, and for a policy file that lay
// in a folder among the arguments.
Scenario *cases_load(Session *session, const char *path, const Overrides *overrides);

typedef struct {
    GPtrArray *scenarios;
    GPtrArray *cases; // those of the scenarios that --case lets through
} CaseList;

// Applies cases_load to each path.
CaseList case_list_load(Session *session, char *const *paths, guint count,
                        const Overrides *overrides);
void case_list_clear(CaseList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CaseList, case_list_clear)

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
