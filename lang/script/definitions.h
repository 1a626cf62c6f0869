// What scripts can use, for the manual and for editors. All of it comes from the tables.
#ifndef LANG_SCRIPT_DEFINITIONS_H
#define LANG_SCRIPT_DEFINITIONS_H

#include "lang/script/host.h"
#include "model/policy/rules.h"

// Ends with NULL. Each of the tables ends with a zeroed row.
extern const Builtin *const builtin_tables[];

// These are for the caller to free.
char *builtin_call_text(const Builtin *builtin); // "api.get(kind, of)"
char *hook_parameters_text(HookInfo info);       // "machine, machineset"
char *hook_answer_text(HookInfo info);           // "true or false"

// A definition file for the Lua language server, LuaLS.
char *script_definitions(void);

#endif
