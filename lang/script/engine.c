#include "lang/script/engine.h"

#include <string.h>

#include "lang/script/points.h"
#include "lang/script/program.h"
#include "lang/script/values.h"
#include "lang/yaml/vocabulary.h"
#include "model/kube/listener.h"
#include "model/mcm/provider/provider.h"

// Enough to look at each machine of a large pool a few times.
enum { CREDIT_FOR_CALL = 500000 };

struct ScriptLife {
    ProcessPart part;
    Process *process;
    Host *host; // NULL until a script runs: most lives need no Lua
    Listener listener;
};

typedef struct {
    const Rule *rule;
    HookCall *call;
    HookInfo info;
    bool answered;
} Invocation;

static void invoke(Process *process, lua_CFunction body, Invocation *invocation) {
    Sim *sim = process->sim;
    ScriptLife *life = process->script_life;
    if (sim->status != SIM_OK)
        return;
    if (life->host == NULL)
        life->host = program_begin_life(program_of_engine(process->policy->rules.engine), process);
    ScriptLine where = {invocation->rule->script, invocation->rule->line};
    sandbox_refill(life->host->sandbox, CREDIT_FOR_CALL);
    g_autofree char *cause = sandbox_run(life->host->sandbox, body, invocation, &where);
    if (cause == NULL)
        return;
    g_autofree char *message = g_strdup_printf("%s:%d: %s (at %s)", where.file, where.line, cause,
                                               duration_text(sim->now).text);
    sim->failure =
        memcpy(arena_alloc_raw(&sim->arena, strlen(message) + 1), message, strlen(message) + 1);
    sim_stop(sim, SIM_SCRIPT_FAILED);
}

static void push_answer(lua_State *lua, const HookInfo *info, const HookCall *call) {
    Answer answer = call->answer;
    if (info->answer == ANSWER_BOOLEAN || (info->answer == ANSWER_RETRY && answer == CARRY_ON)) {
        lua_pushboolean(lua, answer > 0);
    } else if (info->answer == ANSWER_COUNT) {
        lua_pushinteger(lua, answer);
    } else if (info->answer == ANSWER_DURATION || info->answer == ANSWER_RETRY) {
        push_seconds(lua, answer);
    } else if (info->answer == ANSWER_WORD) {
        const char *word = info->words;
        for (; answer > 0; answer--)
            word = strchr(word, '|') + 1;
        lua_pushlstring(lua, word, strcspn(word, "|"));
    } else if (info->answer == ANSWER_PODS && answer == API_OK) {
        lua_newtable(lua);
        for (size_t i = 0; i < call->pods->count; i++) {
            push_object(lua, &call->pods->items[i].meta);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else {
        push_error(lua, info->answer == ANSWER_ERROR ? (ApiError)answer : API_OK);
    }
}

static ApiError take_pods(lua_State *lua, int index, Pods *pods) {
    size_t count = 0;
    for (; lua_rawgeti(lua, index, (lua_Integer)count + 1) != LUA_TNIL; lua_pop(lua, 1))
        count++;
    *pods = (Pods){SCRATCH_ARRAY(host_process(lua)->sim, Pod, count), count};
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        pods->items[i] = *as_pod(check_object_of(lua, -1, KIND_POD));
    }
    return API_OK;
}

// A read may be answered with the object.
static ApiError take_error(lua_State *lua, int index, const HookCall *call) {
    if (lua_isuserdata(lua, index) && call->needs_object) {
        const Object *object = check_object_of(lua, index, call->subject->kind);
        if (!name_equal(object->name, call->subject->name))
            luaL_error(lua, "the answer is another object than the one that was asked for");
        object_copy((Object *)call->subject, object);
        index = lua_gettop(lua) + 1;
    }
    ApiError error = lua_isuserdata(lua, index) ? API_OK : check_error(lua, index);
    if (error == API_OK && call->needs_object && call->subject->version == 0)
        luaL_error(lua, "a read that ends well must answer with the object");
    return error;
}

static Answer take_answer(lua_State *lua, int index, const HookInfo *info, HookCall *call) {
    bool is_error =
        lua_type(lua, index) == LUA_TSTRING &&
        FIND_ROW(lua_tostring(lua, index), api_error_words, API_ERROR_COUNT) < API_ERROR_COUNT;
    switch (info->answer) {
    case ANSWER_NOTHING:
        return 0;
    case ANSWER_BOOLEAN:
        if (!lua_isboolean(lua, index))
            luaL_error(lua, "%s must answer true or false", info->name);
        return lua_toboolean(lua, index);
    case ANSWER_COUNT:
        return check_count(lua, index, "the answer");
    case ANSWER_WORD:
        if (!lua_isstring(lua, index))
            luaL_error(lua, "%s must answer one of %s", info->name, info->words);
        return check_word(lua, index, "answer", info->words);
    case ANSWER_RETRY:
        if (!lua_toboolean(lua, index))
            return CARRY_ON;
        return is_error ? retry_after(check_error(lua, index)) : check_duration(lua, index);
    case ANSWER_DURATION:
        return check_duration(lua, index);
    case ANSWER_PODS:
        if (!lua_istable(lua, index) && (!is_error || check_error(lua, index) == API_OK))
            luaL_error(lua, "%s must answer with a list of pods or an error", info->name);
        return is_error ? check_error(lua, index) : take_pods(lua, index, call->pods);
    default:
        return take_error(lua, index, call);
    }
}

static int call_hook(lua_State *lua) {
    enum { SUBJECT = 2, RESULT, SECOND_RESULT };
    Invocation *invocation = lua_touserdata(lua, 1);
    const HookInfo *info = &invocation->info;
    HookCall *call = invocation->call;
    push_object(lua, call->subject);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, invocation->rule->function);
    if (invocation->rule->timing == RUNS_AFTER)
        push_answer(lua, info, call);
    if (call->subject != NULL)
        lua_pushvalue(lua, SUBJECT);
    if (call->with != NULL)
        push_object(lua, call->with);
    if (info->number != NULL)
        lua_pushinteger(lua, call->number);
    lua_call(lua, lua_gettop(lua) - RESULT, 2);
    assert(call->subject != NULL || !(info->edits || call->needs_object));
    if (info->edits)
        object_copy((Object *)call->subject, lua_touserdata(lua, SUBJECT));
    // What a request returns serves as an answer: its result, or nil and its error.
    int result = lua_isnil(lua, RESULT) ? SECOND_RESULT : RESULT;
    invocation->answered = !lua_isnil(lua, result) || invocation->rule->timing == RUNS_INSTEAD;
    if (invocation->answered)
        call->answer = take_answer(lua, result, info, call);
    return 0;
}

static bool run_hook(Process *process, const Rule *rule, HookCall *call) {
    Invocation invocation = {rule, call, point_info(rule->point), false};
    invoke(process, call_hook, &invocation);
    return invocation.answered && process->sim->status == SIM_OK;
}

static int call_handler(lua_State *lua) {
    const Invocation *invocation = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, invocation->rule->function);
    push_object(lua, invocation->call->subject);
    push_object(lua, invocation->call->with);
    lua_call(lua, 2, 0);
    return 0;
}

static void run_handler(Process *process, const Rule *rule, const Object *before,
                        const Object *after) {
    if (rule_fires(process, rule, NULL))
        invoke(
            process, call_handler,
            &(Invocation){rule, &(HookCall){.subject = before, .with = after}, .answered = false});
}

static const Rule *const *handlers_of(const Process *process, const Object *before,
                                      const Object *after) {
    Kind kind = (after != NULL ? after : before)->kind;
    return rules_at(&process->policy->rules, request_point(VERB_WATCH, kind));
}

static void handle(Process *process, const Object *before, const Object *after) {
    for (const Rule *const *rule = handlers_of(process, before, after); *rule != NULL; rule++)
        if ((*rule)->process == process->program->id)
            run_handler(process, *rule, before, after);
}

static void notify(Process *process, const Object *before, const Object *after) {
    const Rule *const *rule = handlers_of(process, before, after);
    while (rule != NULL && *rule != NULL && (*rule)->process != process->program->id)
        rule++;
    if (rule != NULL && *rule != NULL)
        listener_notify(&process->script_life->listener, before, after);
}

typedef struct {
    Process *process;
    const Rule *rule;
} Periodic;

// wait.Until
static void repeat(void *context, size_t index) {
    const Periodic *periodic = context;
    for (;; task_sleep(periodic->process->sim, periodic->rule->period))
        run_handler(periodic->process, periodic->rule, NULL, NULL);
}

static void start_tasks(ProcessPart *part) {
    Process *process = CONTAINER_OF(part, ScriptLife, part)->process;
    const Rule *const *rule = rules_at(&process->policy->rules, PERIODIC_POINT);
    for (; rule != NULL && *rule != NULL; rule++) {
        if ((*rule)->process != process->program->id)
            continue;
        Periodic *periodic = ARENA_NEW(&process->sim->arena, Periodic);
        *periodic = (Periodic){process, *rule};
        process_spawn(process, process_actor[process->program->id], repeat, periodic);
    }
}

static void forget(ProcessPart *part) {
    CONTAINER_OF(part, ScriptLife, part)->host = NULL;
}

static void begin_life(Process *process) {
    if (process->script_life == NULL)
        process->script_life = ARENA_NEW(&process->sim->arena, ScriptLife);
    ScriptLife *life = process->script_life;
    *life = (ScriptLife){.part = {.begin = start_tasks, .drop = forget}, .process = process};
    process_add_part(process, &life->part);
    listener_init(&life->listener, process, handle);
}

const ScriptEngine lua_engine = {begin_life, notify, run_hook};
