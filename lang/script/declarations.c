#include "lang/script/declarations.h"

#include <string.h>

#include "lang/script/points.h"
#include "lang/script/values.h"
#include "lang/yaml/syntax.h"
#include "lang/yaml/vocabulary.h"

enum { MOST_DECLARATIONS = 200, MOST_TERMS = 32 };
#define SHORTEST_PERIOD SECOND

static void clear_rule(void *item) {
    doc_free(((DeclaredRule *)item)->filter);
}

Declarations declarations_new(const Doc *given_flags, const int64_t *upstream_flags) {
    Declarations declarations = {given_flags, upstream_flags,
                                 .rules = g_array_new(FALSE, FALSE, sizeof(DeclaredRule)),
                                 .flags = doc_new(DOC_MAP), .taints = doc_new(DOC_LIST)};
    g_array_set_clear_func(declarations.rules, clear_rule);
    return declarations;
}

void declarations_clear(Declarations *declarations) {
    g_array_unref(declarations->rules);
    doc_free(declarations->flags);
    doc_free(declarations->taints);
}

static Declarations *declarations_of(lua_State *lua) {
    Declarations *all = host_of(lua)->declarations;
    if (all == NULL)
        luaL_error(lua, "this can only be done at the top of a script, not inside a hook");
    else if (all->rules->len + all->flags->count + all->taints->count >= MOST_DECLARATIONS)
        luaL_error(lua, "the scripts pass the limit of %d hooks, flags and taints",
                   MOST_DECLARATIONS);
    return all;
}

static Doc *placed(lua_State *lua, Doc *doc) {
    ScriptLine where = sandbox_line(lua);
    doc->place = doc->key_place = (Place){where.file, where.line, 0};
    return doc;
}

// The function is the last argument.
static DeclaredRule *declare(lua_State *lua, Rule rule) {
    Declarations *all = declarations_of(lua);
    luaL_checktype(lua, lua_gettop(lua), LUA_TFUNCTION);
    ScriptLine where = sandbox_line(lua);
    rule.script = where.file;
    rule.line = where.line;
    rule.optional = true;
    rule.function = FIRST_FUNCTION + (int)all->rules->len;
    lua_rawseti(lua, LUA_REGISTRYINDEX, rule.function);
    g_array_append_vals(all->rules, &(DeclaredRule){rule, .built_in = all->built_in}, 1);
    return &g_array_index(all->rules, DeclaredRule, all->rules->len - 1);
}

static Doc *check_scalar(lua_State *lua, int index) {
    if (!lua_isstring(lua, index) && !lua_isboolean(lua, index))
        luaL_error(lua, "a text, a number or a boolean is needed here, not %s",
                   luaL_typename(lua, index));
    Doc *doc = placed(lua, doc_new_text(luaL_tolstring(lua, index, NULL)));
    lua_pop(lua, 1);
    return doc;
}

static void read_within(lua_State *lua, Rule *rule) {
    const char *name = luaL_checkstring(lua, -1);
    for (size_t i = 0; i < upstream_count(); i++)
        if (upstream_begin[i].traced && strcmp(upstream_begin[i].name, name) == 0)
            rule->within = upstream_begin[i].name;
    if (rule->within == NULL)
        sandbox_unknown(lua, "upstream function", name, upstream_traced_words());
}

// It becomes the condition of a rule of YAML, with its keys in a fixed order.
static void read_filter(lua_State *lua, DeclaredRule *declared, Kind subject) {
    Doc *filter = declared->filter = placed(lua, doc_new(DOC_MAP));
    lua_getglobal(lua, "pairs");
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    for (int top = lua_gettop(lua);; lua_settop(lua, top)) {
        lua_pushvalue(lua, top);
        lua_call(lua, 0, 2);
        if (lua_isnil(lua, -2))
            break;
        char key[80];
        g_strlcpy(key, luaL_checkstring(lua, -2), sizeof key);
        if (strcmp(g_strdelimit(key, "_", '-'), "within") == 0) {
            read_within(lua, &declared->rule);
        } else if (subject == KIND_COUNT || filter->count >= MOST_TERMS) {
            luaL_error(lua, "this hook has no subject to test, or there are too many tests");
        } else if (lua_istable(lua, -1)) {
            Doc *list = placed(lua, doc_set(filter, key, doc_new(DOC_LIST)));
            for (int i = 1; i <= MOST_TERMS && lua_geti(lua, top + 2, i) != LUA_TNIL;
                 i++, lua_pop(lua, 1))
                doc_append(list, check_scalar(lua, -1));
        } else {
            placed(lua, doc_set(filter, key, check_scalar(lua, -1)));
        }
    }
    if (filter->count == 0)
        g_clear_pointer(&declared->filter, doc_free);
    else if (doc_get(filter, kind_info[subject].name) == NULL)
        placed(lua, doc_set(filter, kind_info[subject].name, doc_new_text("*")));
}

static int declare_hook(lua_State *lua, Timing timing) {
    luaL_argcheck(lua, *luaL_checkstring(lua, 1) != '\0', 1, "the hook's name is empty");
    HookPoint point = (HookPoint)check_word(lua, 1, "hook", point_words());
    bool has_filter = lua_gettop(lua) > 2;
    if (has_filter)
        luaL_checktype(lua, 2, LUA_TTABLE);
    DeclaredRule *declared = declare(lua, (Rule){.point = point, .timing = timing});
    if (has_filter)
        read_filter(lua, declared, point_info(point).subject);
    return 0;
}

static int before(lua_State *lua) {
    return declare_hook(lua, RUNS_BEFORE);
}

static int after(lua_State *lua) {
    return declare_hook(lua, RUNS_AFTER);
}

static int instead(lua_State *lua) {
    return declare_hook(lua, RUNS_INSTEAD);
}

static ProcessId check_process(lua_State *lua, int index) {
    static const ProcessId scripted[] = {PROCESS_MCM, PROCESS_PROVIDER, PROCESS_AUTOSCALER,
                                         PROCESS_MCO};
    return scripted[check_word(lua, index, "process", SCRIPTED_PROCESS_WORDS)];
}

static int watch(lua_State *lua) {
    declarations_of(lua)->watched[check_process(lua, 1)] |= KIND_BIT(check_kind(lua, 2));
    return 0;
}

static int on(lua_State *lua) {
    watch(lua);
    declare(lua, (Rule){.point = request_point(VERB_WATCH, check_kind(lua, 2)),
                        .process = check_process(lua, 1)});
    return 0;
}

static int every(lua_State *lua) {
    Duration period = check_duration(lua, 2);
    luaL_argcheck(lua, period >= SHORTEST_PERIOD, 2, "the period must be at least 1s");
    declare(lua,
            (Rule){.point = PERIODIC_POINT, .process = check_process(lua, 1), .period = period});
    return 0;
}

static int taint(lua_State *lua) {
    luaL_checkstring(lua, 1);
    doc_append(declarations_of(lua)->taints, check_scalar(lua, 1));
    lua_settop(lua, 1);
    return 1;
}

static int push_upstream_flag(lua_State *lua, Flag flag) {
    const Process *process = host_of(lua)->process;
    int64_t value =
        process != NULL ? flag_of(process, flag) : declarations_of(lua)->upstream_flags[flag];
    if (flag_info[flag].type == FLAG_TYPE_DURATION)
        push_seconds(lua, value);
    else if (flag_info[flag].type == FLAG_TYPE_BOOLEAN)
        lua_pushboolean(lua, value != 0);
    else if (flag_info[flag].type == FLAG_TYPE_RATIO)
        lua_pushnumber(lua, (double)value / RATIO_ONE);
    else if (flag_info[flag].type == FLAG_TYPE_COUNT)
        lua_pushinteger(lua, value);
    else
        luaL_error(lua, "a script cannot read the flag %s", flag_info[flag].name);
    return 1;
}

// The default, which is the second argument, gives the type. Returns what is wanted if the text is
// not of it.
static const char *push_flag_value(lua_State *lua, const char *text) {
    Duration duration = 0;
    if (lua_isboolean(lua, 2)) {
        bool is_true = g_strv_contains((const char *[]){"true", "on", "yes", NULL}, text);
        lua_pushboolean(lua, is_true);
        return is_true || g_strv_contains((const char *[]){"false", "off", "no", NULL}, text)
                   ? NULL
                   : "true or false";
    }
    if (lua_type(lua, 2) == LUA_TNUMBER)
        return lua_stringtonumber(lua, text) == 0                 ? "a number"
               : lua_isinteger(lua, 2) && !lua_isinteger(lua, -1) ? "a whole number"
                                                                  : NULL;
    if (parse_duration(lua_tostring(lua, 2), &duration) != NULL) {
        lua_pushstring(lua, text);
        return NULL;
    }
    bool is_duration = parse_duration(text, &duration) == NULL && duration >= 0;
    push_seconds(lua, duration);
    return is_duration ? NULL : "a duration, such as 90s";
}

static int flag(lua_State *lua) {
    if (lua_gettop(lua) < 2)
        return push_upstream_flag(lua, (Flag)CHECK_ROW(lua, 1, "flag", flag_info, FLAG_COUNT));
    Declarations *all = declarations_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    if (*name == '\0' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")] != '\0')
        return luaL_error(lua, "a flag's name has only small letters, digits and -");
    if (is_flag_name(name) || FIND_ROW(name, switch_info, SWITCH_COUNT) < SWITCH_COUNT)
        return luaL_error(lua, "'%s' is taken; to read upstream's flag, give no default", name);
    const Doc *given = doc_get(all->given_flags, name);
    const Doc *value = doc_set(all->flags, name, check_scalar(lua, 2));
    if (given != NULL)
        value = doc_set(all->flags, name, doc_copy(given));
    const char *wanted = push_flag_value(lua, value->text);
    if (wanted != NULL)
        return luaL_error(lua, "the flag %s must be %s, but was given as '%s'", name, wanted,
                          value->text);
    return 1;
}

// clang-format off
const Builtin declaration_builtins[] = {
    {"before", before, NULL, "Runs before a hook's function. If it returns an answer, upstream's does not run."},
    {"after", after, NULL, "Runs after it, with the answer first. If it returns another, that one stands."},
    {"instead", instead, NULL, "Runs in its place."},
    {"on", on, "process: Process, kind: `Kind`, handler: fun(old: Kind?, new: Kind?) ->",
     "Adds an event handler. `old` is nil for an add, and `new` for a delete."},
    {"every", every, "process: Process, period: Duration, task: fun() ->",
     "Adds a task that runs as the process starts, and a period after each time it ends."},
    {"watch", watch, "process: Process, kind: `Kind` ->", "Adds an informer."},
    {"flag", flag, "name: string, default?: string|number|boolean -> any",
     "Declares a flag of the default's type and gives its value; a duration's in seconds. Without a default it reads one of upstream's."},
    {"taint", taint, "key: string -> string", "Declares a NoSchedule taint."},
    {0},
};
// clang-format on
