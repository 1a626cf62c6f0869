// Lua in which a stranger's script can do no harm, and does the same each time.
//
// It has no files, processes, modules, bytecode, metatables or coroutines, and no `pcall`, so every
// error ends the run. Work is paid for from a credit, inside the libraries too.
#ifndef LANG_SCRIPT_SANDBOX_H
#define LANG_SCRIPT_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>
#include <time.h>

#include "lang/script/heap.h"

enum { IDLE_THREADS = 8 };

// Lives in the heap, and so is restored with it.
typedef struct {
    lua_State *main;
    void *owner;
    lua_State *idle[IDLE_THREADS];
    size_t idle_count;
    int64_t credit;    // in instructions
    uint64_t checks;   // since the last refill
    clock_t cpu_since; // at the first look since then
    int depth;         // of library calls that have called back
} Sandbox;

Sandbox *sandbox_new(Heap *heap);

static inline Sandbox *sandbox_of(lua_State *lua) {
    return *(Sandbox **)lua_getextraspace(lua);
}

// The innermost line of a script on a thread's stack.
typedef struct {
    const char *file;
    int line;
} ScriptLine;

// Calls `body` with `context` as its argument, on a thread of its own, so that it may block while
// others run. Returns NULL, or why it failed, for the caller to free; it then sets as much of
// `where` as it can tell.
char *sandbox_run(Sandbox *sandbox, lua_CFunction body, void *context, ScriptLine *where);

// Pushes the script as a function with globals of its own, which fall back on the shared ones.
void sandbox_load(lua_State *lua, const char *file, const char *text);

// Gives back some credit, as when simulated time has passed.
void sandbox_refill(Sandbox *sandbox, int64_t instructions);

// Raises an error if the credit does not cover it.
void sandbox_spend(lua_State *lua, int64_t instructions);

// Makes reading a missing member of the table on top of the stack an error.
void sandbox_make_strict(lua_State *lua);

// Raises "unknown WHAT 'TEXT'" with the likely one of `known`, which `|` separates and this frees.
int sandbox_unknown(lua_State *lua, const char *what, const char *text, char *known);

ScriptLine sandbox_line(lua_State *thread);
const char *sandbox_line_text(lua_State *thread); // "fix.lua:12", interned

#endif
