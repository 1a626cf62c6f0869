// One process's Lua state, and what its scripts' functions share. Private to this folder.
#ifndef LANG_SCRIPT_HOST_H
#define LANG_SCRIPT_HOST_H

#include "lang/script/sandbox.h"
#include "model/kube/process.h"

#define SCRIPTED_PROCESS_WORDS "mcm|provider|autoscaler|mco"

typedef struct Declarations Declarations;

// The registry holds the functions that the scripts have declared, from this index on.
enum { FIRST_FUNCTION = LUA_RIDX_LAST + 1 };

// Lives in the heap, and so is restored with it.
typedef struct {
    Sandbox *sandbox;
    Process *process;           // NULL while the scripts load
    Declarations *declarations; // only while they load
    Rng rng;
} Host;

static inline Host *host_of(lua_State *lua) {
    return sandbox_of(lua)->owner;
}

// Raises an error at a script's top level.
static inline Process *host_process(lua_State *lua) {
    if (host_of(lua)->process == NULL)
        luaL_error(lua, "this can only be done inside a hook, not as the script loads");
    return host_of(lua)->process;
}

// A function that scripts may call. `signature` and `meaning` are for editors and the manual.
typedef struct {
    const char *name; // "api.get" is `get` in the table `api`
    lua_CFunction function;
    const char *signature; // as in "kind: Kind, name: string -> Object?, Error?"
    const char *meaning;
} Builtin;

#endif
