#include "lang/script/actions.h"

#include <stdio.h>
#include <string.h>

#include "lang/script/values.h"
#include "lang/yaml/vocabulary.h"
#include "model/kube/client.h"
#include "model/kube/lister.h"
#include "model/kube/workqueue.h"
#include "model/mcm/provider/provider.h"
#include "model/objects/words.h"

// A loop that waits is no endless loop, as long as it does little in between.
enum { CREDIT_FOR_WAITING = 2000 };

// What goes on until `leave` is traced as the work of the script's line.
typedef struct {
    lua_State *lua;
    Process *process;
    const char *outer;
    Time since;
} Doing;

static Doing enter(lua_State *lua) {
    Process *process = host_process(lua);
    if (process->sim->task == NULL)
        luaL_error(lua, "upstream cannot wait at this hook, so it can only read the cache");
    assert(process->sim->task != NULL); // luaL_error does not return
    TaskScope *scope = &process->sim->task->scope;
    Doing doing = {lua, process, scope->function, process_now(process)};
    scope->function = sandbox_line_text(lua);
    return doing;
}

static void leave(Doing doing) {
    doing.process->sim->task->scope.function = doing.outer;
    if (process_now(doing.process) > doing.since)
        sandbox_refill(sandbox_of(doing.lua), CREDIT_FOR_WAITING);
}

static ApiError send_request(lua_State *lua, Verb verb, Kind kind, Name name, Object *object) {
    Doing doing = enter(lua);
    ApiError error = client_send_unhooked(
        doing.process, &(Request){.name = name, .object = object, .verb = verb, .kind = kind});
    leave(doing);
    return error;
}

static int push_result(lua_State *lua, const Object *object, ApiError error) {
    push_object(lua, error == API_OK ? object : NULL);
    push_error(lua, error);
    return 2;
}

static int api_get_one(lua_State *lua) {
    Kind kind = check_kind(lua, 1);
    Name name;
    AnyObject object;
    return push_result(lua, &object.meta,
                       check_name(lua, 2, kind, &name)
                           ? send_request(lua, VERB_GET, kind, name, &object.meta)
                           : API_NOT_FOUND);
}

static int cache_get(lua_State *lua) {
    Kind kind = check_kind(lua, 1);
    Name name;
    AnyObject object;
    check_watched(lua, KIND_BIT(kind));
    return push_result(lua, &object.meta,
                       check_name(lua, 2, kind, &name)
                           ? lister_get_unhooked(host_process(lua), kind, name, &object.meta)
                           : API_NOT_FOUND);
}

// Which objects a list has: all of a kind, or those of one pool, workload, set or node.
typedef struct {
    Kind kind, by; // `by` is KIND_COUNT for all
    Name owner;
} ListScope;

static ListScope check_scope(lua_State *lua) {
    ListScope scope = {check_kind(lua, 1), KIND_COUNT, EVERY_NAME};
    if (lua_isnoneornil(lua, 2))
        return scope;
    const Object *of = check_object(lua, 2);
    if ((of->kind == KIND_MACHINESET && scope.kind == KIND_MACHINE) ||
        (scope.kind == KIND_POD && kinds_are_related(of->kind, KIND_NODE) &&
         !kind_belongs_to_workload(of->kind)))
        return (ListScope){scope.kind, scope.kind == KIND_POD ? KIND_NODE : of->kind, of->name};
    if (kind_belongs_to_workload(of->kind) != kind_belongs_to_workload(scope.kind))
        luaL_error(lua, "a %s has no list of kind %s", kind_info[of->kind].name,
                   kind_info[scope.kind].name);
    return (ListScope){scope.kind, KIND_POOL, of->name};
}

static uint32_t owner_listed(ListScope scope) {
    return scope.by == KIND_NODE ? NAME_ANY : scope.owner.owner;
}

static void append(lua_State *lua, const Object *object) {
    push_object(lua, object);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    sandbox_spend(lua, 1);
}

static void push_list(lua_State *lua, const Store *store, ListScope scope) {
    const Table *table = &store->objects[scope.kind];
    const Object *object = NULL;
    lua_newtable(lua);
    if (scope.by == KIND_NODE) {
        const NodeLoad *load = store_node_load(store, scope.owner);
        for (uint32_t i = 0; i < load->count; i++)
            append(lua, table_find(table, load->pods[i]));
    } else if (scope.by == KIND_COUNT) {
        FOR_EACH_ENTRY (name, object, table)
            append(lua, object);
    } else {
        const Series *numbers = scope.by == KIND_MACHINESET
                                    ? &store_set_index(store, scope.owner)->members
                                    : table_series(table, scope.owner.owner);
        FOR_EACH_NUMBER (number, numbers)
            append(lua, table_find(table, (Name){scope.owner.owner, number}));
    }
}

static int api_list_many(lua_State *lua) {
    ListScope scope = check_scope(lua);
    ApiError error =
        send_request(lua, VERB_LIST, scope.kind, (Name){owner_listed(scope), NAME_ANY}, NULL);
    if (error != API_OK)
        return push_result(lua, NULL, error);
    push_list(lua, client_answer(host_process(lua)), scope);
    return 1;
}

static int cache_list(lua_State *lua) {
    ListScope scope = check_scope(lua);
    check_watched(lua, KIND_BIT(scope.kind));
    push_list(lua, lister_view_owned(host_process(lua), scope.kind, owner_listed(scope)), scope);
    return 1;
}

#define UPDATED_KINDS                                                                              \
    (KIND_BIT(KIND_POOL) | KIND_BIT(KIND_MACHINESET) | KIND_BIT(KIND_MACHINE) | KIND_BIT(KIND_NODE))

static int write_object(lua_State *lua, Verb verb, Kinds kinds) {
    Object *object = check_object(lua, 1);
    bool has_body = verb == VERB_UPDATE || verb == VERB_UPDATE_STATUS;
    if ((kinds & KIND_BIT(object->kind)) == 0)
        return luaL_error(lua, "'%s' of a %s is not modelled", verb_words[verb],
                          kind_info[object->kind].name);
    if (has_body && object->version == 0)
        return luaL_error(lua, "only the name of this %s is known; get it first",
                          kind_info[object->kind].name);
    push_error(lua, send_request(lua, verb, object->kind, object->name, has_body ? object : NULL));
    return 1;
}

static int api_update_object(lua_State *lua) {
    return write_object(lua, VERB_UPDATE, UPDATED_KINDS);
}

static int api_update_object_status(lua_State *lua) {
    return write_object(lua, VERB_UPDATE_STATUS, UPDATED_KINDS);
}

static int api_delete_object(lua_State *lua) {
    return write_object(lua, VERB_DELETE,
                        UPDATED_KINDS | KIND_BIT(KIND_POD) | KIND_BIT(KIND_VOLUME));
}

static int api_evict_pod(lua_State *lua) {
    return write_object(lua, VERB_EVICT, KIND_BIT(KIND_POD));
}

static int call_cloud(lua_State *lua, CloudCode (*call)(Cloud *cloud, Name machine)) {
    Name name = check_object_of(lua, 1, KIND_MACHINE)->name;
    if (host_process(lua)->program->id != PROCESS_PROVIDER)
        return luaL_error(lua, "only the provider has a driver for the cloud");
    Doing doing = enter(lua);
    CloudCode code = call(provider_of(doing.process)->cloud, name);
    leave(doing);
    lua_pushstring(lua, code != CLOUD_OK ? cloud_code_words[code] : "OK");
    return 1;
}

static int cloud_status(lua_State *lua) {
    return call_cloud(lua, cloud_machine_status);
}

static int cloud_delete(lua_State *lua) {
    return call_cloud(lua, cloud_delete_machine);
}

static int set_taint(lua_State *lua) {
    Node *node = (Node *)(void *)check_object_of(lua, 1, KIND_NODE);
    const ClusterSpec *spec = host_process(lua)->spec;
    const char *key = luaL_checkstring(lua, 2);
    size_t taint = FIND_ROW(key, spec->taint_keys, TAINT_CAPACITY);
    if (taint == TAINT_CAPACITY)
        return sandbox_unknown(lua, "taint, which taint() would declare,", key,
                               ROW_WORDS(spec->taint_keys, TAINT_CAPACITY));
    luaL_checktype(lua, 3, LUA_TBOOLEAN);
    lua_pushboolean(lua, node_has_taint(node, (Taint)taint) != lua_toboolean(lua, 3));
    node_set_taint(node, (Taint)taint, lua_toboolean(lua, 3));
    return 1;
}

static int requeue(lua_State *lua) {
    const Object *object = check_object(lua, 1);
    Duration delay = lua_isnoneornil(lua, 2) ? 0 : check_duration(lua, 2);
    WorkQueue *queue = queue_for_kind(host_process(lua), object->kind);
    if (queue == NULL)
        return luaL_error(lua, "this process has no queue for a %s", kind_info[object->kind].name);
    queue_add_after(queue, object->name, delay);
    return 0;
}

static int now(lua_State *lua) {
    push_seconds(lua, process_now(host_process(lua)));
    return 1;
}

static int sleep_for(lua_State *lua) {
    Duration duration = check_duration(lua, 1);
    Doing doing = enter(lua);
    task_sleep(doing.process->sim, duration);
    leave(doing);
    return 0;
}

static int done(lua_State *lua) {
    lua_pushstring(lua, api_error_words[check_error(lua, 1)]);
    return 1;
}

static int draw(lua_State *lua) {
    host_process(lua);
    Rng *rng = &host_of(lua)->rng;
    int given = lua_gettop(lua);
    lua_Integer least = given > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer most = given > 0 ? luaL_checkinteger(lua, given > 1 ? 2 : 1) : INT32_MAX;
    luaL_argcheck(lua, INT32_MIN <= least && least <= most && most <= INT32_MAX, given,
                  "the interval is empty or too large");
    lua_Integer drawn = (lua_Integer)rng_below(rng, (uint64_t)(most - least + 1));
    if (given > 0)
        lua_pushinteger(lua, least + drawn);
    else
        lua_pushnumber(lua, (double)drawn / INT32_MAX);
    return 1;
}

// Only a traced run prints, or a search would do so millions of times.
static int print(lua_State *lua) {
    const Process *process = host_of(lua)->process;
    if (process == NULL || !api_wants_notes(process->api))
        return 0;
    fprintf(stderr, "%s %s:", duration_text(process_now(process)).text, sandbox_line_text(lua));
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        bool has_address = lua_istable(lua, i) || lua_isfunction(lua, i);
        char *text =
            g_strescape(has_address ? luaL_typename(lua, i) : luaL_tolstring(lua, i, NULL), "\"");
        fprintf(stderr, " %s", g_strdelimit(text, "#", '?'));
        sandbox_spend(lua, 1000);
        g_free(text);
        lua_settop(lua, count);
    }
    fputc('\n', stderr);
    return 0;
}

// clang-format off
const Builtin action_builtins[] = {
    {"cache.get", cache_get, "kind: `Kind`, of: Object|string -> Kind?, Error?",
     "One object from the informer cache: by name, or the one that another object has, as a machine has a node."},
    {"cache.list", cache_list, "kind: `Kind`, of?: Object -> Kind[]",
     "All of a kind; or a set's machines, a node's pods, or those of the object's pool or workload."},
    {"api.get", api_get_one, "kind: `Kind`, of: Object|string -> Kind?, Error?", "As cache.get, by a request."},
    {"api.list", api_list_many, "kind: `Kind`, of?: Object -> Kind[]?, Error?", "As cache.list, by a request."},
    {"api.update", api_update_object, "object: Object -> Error?",
     "Writes metadata and spec, and refreshes the copy. A stale copy conflicts."},
    {"api.update_status", api_update_object_status, "object: Object -> Error?", "The same for the status."},
    {"api.delete", api_delete_object, "object: Object -> Error?", "Deletes the object; a pod without a grace period."},
    {"api.evict", api_evict_pod, "pod: pod -> Error?", "Evicts the pod."},
    {"cloud.status", cloud_status, "machine: machine -> CloudCode", "GetMachineStatus, in the provider."},
    {"cloud.delete", cloud_delete, "machine: machine -> CloudCode", "DeleteMachine, in the provider."},
    {"set_taint", set_taint, "node: node, key: string, present: boolean -> boolean",
     "Changes the copy, and says whether that made a difference."},
    {"requeue", requeue, "object: Object, delay?: Duration ->", "Queues the object for its controller."},
    {"now", now, " -> number", "The seconds since the scenario began."},
    {"sleep", sleep_for, "duration: Duration ->", "Waits, and holds up the worker."},
    {"done", done, "err?: Error -> Error|\"OK\"", "As a hook's answer: the function has ended, well or with this error."},
    {"math.random", draw, "m?: integer, n?: integer -> number", "As Lua's, but from the run's seed."},
    {"print", print, "...: any ->", "Writes to standard error, under `run --requests`."},
    {0},
};
// clang-format on
