#include "lang/script/program.h"

#include <string.h>

#include "lang/script/actions.h"
#include "lang/script/spelling.h"
#include "lang/script/values.h"

// Shrinking and sweeping load one scenario many times over, so a few outlive their last case.
enum { MOST_IDLE_PROGRAMS = 8 };

typedef struct {
    Heap *heap, *image;
    Host *host;
} State;

struct ScriptProgram {
    ScriptEngine engine;
    char *digest;
    unsigned users;
    GArray *sources;
    Doc *given_flags;
    int64_t upstream_flags[FLAG_COUNT];
    Declarations declarations;
    State states[PROCESS_COUNT]; // each made when its process first runs a script
};

static GQueue programs; // the latest used first

static void add_builtins(lua_State *lua, const Builtin *builtins) {
    for (; builtins->name != NULL; builtins++) {
        const char *dot = strchr(builtins->name, '.');
        lua_pushglobaltable(lua);
        if (dot != NULL) {
            lua_pushlstring(lua, builtins->name, (size_t)(dot - builtins->name));
            lua_pushvalue(lua, -1);
            if (lua_rawget(lua, -3) == LUA_TNIL) {
                lua_newtable(lua);
                sandbox_make_strict(lua);
                lua_pushvalue(lua, -1);
                lua_setglobal(lua, lua_tostring(lua, -4));
            }
        }
        lua_pushcfunction(lua, builtins->function);
        lua_setfield(lua, -2, dot != NULL ? dot + 1 : builtins->name);
        lua_settop(lua, 0);
    }
}

static int open_api(lua_State *lua) {
    lua_settop(lua, 0);
    values_open(lua);
    add_builtins(lua, declaration_builtins);
    add_builtins(lua, action_builtins);
    return 0;
}

static int run_source(lua_State *lua) {
    const ScriptSource *source = lua_touserdata(lua, 1);
    sandbox_load(lua, source->file, source->text);
    lua_call(lua, 0, 0);
    return 0;
}

// It does the same each time, so only the first can fail.
static bool load(const ScriptProgram *program, State *state, Declarations *declarations,
                 GError **error) {
    state->heap = heap_new();
    Host *host = state->host = heap_allocate(state->heap, NULL, 0, sizeof(Host));
    *host = (Host){.sandbox = sandbox_new(state->heap), .declarations = declarations};
    host->sandbox->owner = host;
    ScriptLine where = {0};
    g_autofree char *failure = sandbox_run(host->sandbox, open_api, NULL, &where);
    for (guint i = 0; i < program->sources->len && failure == NULL; i++) {
        ScriptSource *source = &g_array_index(program->sources, ScriptSource, i);
        where = (ScriptLine){source->file, 0};
        declarations->built_in = source->built_in;
        failure = sandbox_run(host->sandbox, run_source, source, &where);
        lua_gc(host->sandbox->main, LUA_GCCOLLECT); // the next one reuses the parser's blocks
    }
    host->declarations = NULL;
    if (failure != NULL)
        input_error(error, INPUT_ERROR_INVALID, (Place){where.file, where.line, 0}, "%s", failure);
    return failure == NULL;
}

static void program_free(ScriptProgram *program) {
    for (ProcessId id = 0; id < PROCESS_COUNT; id++) {
        heap_free(program->states[id].heap);
        g_free(program->states[id].image);
    }
    for (guint i = 0; i < program->sources->len; i++)
        g_free((char *)g_array_index(program->sources, ScriptSource, i).text);
    g_array_unref(program->sources);
    declarations_clear(&program->declarations);
    doc_free(program->given_flags);
    g_free(program->digest);
    g_free(program);
}

static ScriptProgram *program_new(const GArray *sources, const Doc *given_flags,
                                  const Policy *policy, GError **error) {
    ScriptProgram *program = g_new0(ScriptProgram, 1);
    program->sources = g_array_copy((GArray *)sources);
    program->given_flags = doc_copy(given_flags);
    memcpy(program->upstream_flags, policy->flags, sizeof policy->flags);
    program->declarations = declarations_new(program->given_flags, program->upstream_flags);
    for (guint i = 0; i < sources->len; i++) {
        ScriptSource *source = &g_array_index(program->sources, ScriptSource, i);
        *source =
            (ScriptSource){g_intern_string(source->file), g_strdup(source->text), source->built_in};
    }
    State trial = {0};
    bool loaded = load(program, &trial, &program->declarations, error);
    heap_free(trial.heap);
    for (guint i = 0; loaded && i < sources->len; i++) {
        const ScriptSource *source = &g_array_index(program->sources, ScriptSource, i);
        loaded = source->built_in || check_spelling(source->file, source->text, error);
    }
    if (!loaded)
        g_clear_pointer(&program, program_free);
    return program;
}

// Built-in scripts read no flag as they load.
static char *digest_of(const GArray *sources, const Doc *given_flags, const Policy *policy) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *flags = doc_to_line(given_flags);
    g_checksum_update(sum, (const guchar *)flags, (gssize)strlen(flags) + 1);
    for (guint i = 0; i < sources->len; i++) {
        const ScriptSource *source = &g_array_index(sources, ScriptSource, i);
        g_checksum_update(sum, (const guchar *)source->file, (gssize)strlen(source->file) + 1);
        if (source->built_in)
            continue;
        g_checksum_update(sum, (const guchar *)source->text, (gssize)strlen(source->text) + 1);
        g_checksum_update(sum, (const guchar *)policy->flags, sizeof policy->flags);
    }
    return g_strdup(g_checksum_get_string(sum));
}

static int differs_from(gconstpointer program, gconstpointer digest) {
    return strcmp(((const ScriptProgram *)program)->digest, digest);
}

ScriptProgram *program_get(const ScriptEngine *engine, const GArray *sources,
                           const Doc *given_flags, const Policy *policy, GError **error) {
    g_autofree char *digest = digest_of(sources, given_flags, policy);
    GList *known = g_queue_find_custom(&programs, digest, differs_from);
    ScriptProgram *program =
        known != NULL ? known->data : program_new(sources, given_flags, policy, error);
    if (program == NULL)
        return NULL;
    if (known != NULL)
        g_queue_delete_link(&programs, known);
    else
        program->digest = g_steal_pointer(&digest);
    g_queue_push_head(&programs, program);
    program->engine = *engine;
    program->users++;
    return program;
}

void program_release(ScriptProgram *program) {
    assert(program->users > 0);
    program->users--;
    unsigned idle = 0;
    for (GList *link = programs.head; link != NULL; link = link->next) {
        if (((ScriptProgram *)link->data)->users == 0 && ++idle > MOST_IDLE_PROGRAMS) {
            program_free(link->data);
            g_queue_delete_link(&programs, link);
            return;
        }
    }
}

const ScriptEngine *program_engine(const ScriptProgram *program) {
    return &program->engine;
}

ScriptProgram *program_of_engine(const ScriptEngine *engine) {
    return CONTAINER_OF(engine, ScriptProgram, engine);
}

const Declarations *program_declarations(const ScriptProgram *program) {
    return &program->declarations;
}

Host *program_begin_life(ScriptProgram *program, Process *process) {
    State *state = &program->states[process->program->id];
    if (state->heap == NULL) {
        Declarations again = declarations_new(program->given_flags, program->upstream_flags);
        load(program, state, &again, NULL);
        declarations_clear(&again);
        state->image = heap_save(state->heap);
    }
    heap_restore(state->heap, state->image);
    sim_attach(process->sim, state->heap);
    state->host->process = process;
    state->host->rng = (Rng){rng_mix(process->sim->rng.state + process->program->id) ^
                             (uint64_t)process_now(process)};
    return state->host;
}
