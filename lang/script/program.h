// A list of scripts, loaded. Private to this folder.
//
// Cases with the same scripts and flags share one. It has a heap for each process, so nothing that
// one process remembers can reach another.
#ifndef LANG_SCRIPT_PROGRAM_H
#define LANG_SCRIPT_PROGRAM_H

#include "lang/script/declarations.h"

typedef struct {
    const char *file, *text;
    bool built_in;
} ScriptSource;

typedef struct ScriptProgram ScriptProgram;

// `sources` is of ScriptSource, and `given_flags` a map. Errors are INPUT_ERRORs.
ScriptProgram *program_get(const ScriptEngine *engine, const GArray *sources,
                           const Doc *given_flags, const Policy *policy, GError **error);
void program_release(ScriptProgram *program);

const ScriptEngine *program_engine(const ScriptProgram *program);
ScriptProgram *program_of_engine(const ScriptEngine *engine);
const Declarations *program_declarations(const ScriptProgram *program);

// Puts the process's Lua state back to where the scripts had just loaded.
Host *program_begin_life(ScriptProgram *program, Process *process);

#endif
