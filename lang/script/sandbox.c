#include "lang/script/sandbox.h"

#include <lualib.h>
#include <string.h>

#include "lang/yaml/vocabulary.h"

enum {
    FULL_CREDIT = 10000000,
    INSTRUCTIONS_A_CHECK = 200,
    CHECKS_A_LOOK = 16, // at the clock, which takes a system call; most hooks end before the first
    LONGEST_LIST = 1000000,
    DEEPEST_CALLBACK = 4 // each takes 2 kB of a task's stack
};

// One instruction may copy or compare much, so their count alone does not bound the time.
#define LONGEST_STRETCH (CLOCKS_PER_SEC / 2)

static const char prelude[] = {
#include "lang/script/prelude.lua.inc"
};

void sandbox_refill(Sandbox *sandbox, int64_t instructions) {
    sandbox->credit = LESSER(sandbox->credit + instructions, FULL_CREDIT);
    sandbox->checks = 0;
}

void sandbox_spend(lua_State *lua, int64_t instructions) {
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->credit -= instructions;
    if (++sandbox->checks == CHECKS_A_LOOK)
        sandbox->cpu_since = clock();
    else if (sandbox->checks % CHECKS_A_LOOK == 0 && clock() - sandbox->cpu_since > LONGEST_STRETCH)
        sandbox->credit = -1;
    if (sandbox->credit < 0)
        luaL_error(lua, "the script passes the limit of %d instructions; does a loop never end?",
                   FULL_CREDIT);
}

static void count_instructions(lua_State *lua, lua_Debug *where) {
    sandbox_spend(lua, INSTRUCTIONS_A_CHECK);
}

// Each guard is a closure over the library's own function.
static int call_guarded(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// A table with holes can claim any length.
static int guard_list(lua_State *lua) {
    if (lua_rawlen(lua, 1) > LONGEST_LIST)
        return luaL_error(lua, "the list passes the limit of %d items", LONGEST_LIST);
    return call_guarded(lua);
}

static int guard_repeat(lua_State *lua) {
    if (luaL_checkinteger(lua, 2) > HEAP_LONGEST_STRING)
        return luaL_error(lua, "the string would pass the memory limit of %d KiB for one string",
                          HEAP_LONGEST_STRING >> 10);
    return call_guarded(lua);
}

// A match cannot be interrupted, so its worst case is paid for first: every way of sharing the
// text out among the repetitions, from every start.
static int guard_pattern(lua_State *lua) {
    size_t length = 0, pattern_length = 0;
    luaL_checklstring(lua, 1, &length);
    const char *pattern = luaL_checklstring(lua, 2, &pattern_length);
    double steps = 1, repetitions = 0;
    for (size_t i = 0; i < pattern_length; i++) {
        bool escaped = pattern[i] == '%';
        char next = pattern[i += escaped];
        if (escaped ? next == 'b' || g_ascii_isdigit(next) : next != 0 && strchr("*+-?", next)) {
            repetitions++;
            steps *= ((double)length + repetitions) / repetitions;
        }
    }
    steps *= ((double)length + 1) * ((double)pattern_length / (repetitions + 1) + 1) / 16;
    if (steps > FULL_CREDIT)
        return luaL_error(lua,
                          "this pattern could backtrack past the limit of %d instructions; "
                          "use fewer of * + - ? in it",
                          FULL_CREDIT);
    sandbox_spend(lua, (int64_t)steps);
    if (++sandbox_of(lua)->depth > DEEPEST_CALLBACK)
        return luaL_error(lua, "the recursion through gsub is too deep");
    int results = call_guarded(lua);
    sandbox_of(lua)->depth--;
    return results;
}

// Objects have a __tostring of their own.
static int hide_addresses(lua_State *lua) {
    for (int i = lua_gettop(lua); i > 0; i--) {
        if (lua_type(lua, i) == LUA_TTABLE || lua_type(lua, i) == LUA_TFUNCTION) {
            lua_pushstring(lua, luaL_typename(lua, i));
            lua_replace(lua, i);
        }
    }
    return call_guarded(lua);
}

static int guard_format(lua_State *lua) {
    size_t length = 0;
    const char *format = luaL_checklstring(lua, 1, &length);
    for (size_t i = 0; i < length; i++)
        if (format[i] == '%' && format[i += 1 + strspn(format + i + 1, "-+ #0123456789.")] == 'p')
            return luaL_error(lua, "%%p would differ from run to run");
    return hide_addresses(lua);
}

static bool lists(const char *words, const char *word) {
    g_auto(GStrv) all = g_strsplit(words, "|", -1);
    return g_strv_contains((const char *const *)all, word);
}

int sandbox_unknown(lua_State *lua, const char *what, const char *text, char *known) {
    char **words = g_strsplit(known, "|", -1);
    char **end = words;
    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0')
            *end++ = *word;
        else
            g_free(*word);
    }
    *end = NULL;
    const char *nearest = nearest_word(text, words);
    char *all = g_strjoinv(", ", words);
    char message[1024];
    if (nearest != NULL)
        g_snprintf(message, sizeof message, "unknown %s '%.80s'; did you mean '%s'?", what, text,
                   nearest);
    else
        g_snprintf(message, sizeof message, "unknown %s '%.80s'; known are %.800s%s", what, text,
                   all, strlen(all) > 800 ? "..." : "");
    g_free(all);
    g_strfreev(words);
    g_free(known);
    return luaL_error(lua, "%s", message);
}

static int compare_texts(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// The __index of the globals and of each library.
static int reject_name(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 2);
    if (lists("collectgarbage|coroutine|debug|dofile|dump|getmetatable|io|load|loadfile|loadstring|"
              "os|package|pcall|rawequal|rawget|rawlen|rawset|require|setmetatable|xpcall|_G",
              name))
        return luaL_error(lua,
                          "'%s' is not available: a script has no files, processes, "
                          "environment, modules, bytecode or metatables",
                          name);
    GPtrArray *names = g_ptr_array_new();
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            g_ptr_array_add(names, (char *)lua_tostring(lua, -2));
    g_ptr_array_sort(names, compare_texts);
    g_ptr_array_add(names, NULL);
    char *known = g_strjoinv("|", (char **)names->pdata);
    g_ptr_array_unref(names);
    return sandbox_unknown(lua, "name", name, known);
}

void sandbox_make_strict(lua_State *lua) {
    if (luaL_newmetatable(lua, "strict")) {
        lua_pushcfunction(lua, reject_name);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
}

// Opens a library, and leaves only the `kept` functions and the guarded ones in it.
static void open_library(lua_State *lua, const char *name, lua_CFunction open, const char *kept,
                         const luaL_Reg *guards) {
    luaL_requiref(lua, name, open, true);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0;) {
        const luaL_Reg *guard = guards;
        while (guard->name != NULL && strcmp(guard->name, lua_tostring(lua, -2)) != 0)
            guard++;
        if (guard->name != NULL) {
            lua_pushcclosure(lua, guard->func, 1);
        } else if (!lists(kept, lua_tostring(lua, -2))) {
            lua_pop(lua, 1);
            lua_pushnil(lua);
        }
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    sandbox_make_strict(lua);
    lua_pop(lua, 1);
}

static void open_libraries(lua_State *lua) {
    static const luaL_Reg base[] = {{"tostring", hide_addresses}, {0}};
    static const luaL_Reg strings[] = {{"find", guard_pattern},
                                       {"gmatch", guard_pattern},
                                       {"gsub", guard_pattern},
                                       {"match", guard_pattern},
                                       {"format", guard_format},
                                       {"rep", guard_repeat},
                                       {0}};
    static const luaL_Reg tables[] = {{"insert", guard_list}, {"remove", guard_list}, {0}};
    open_library(lua, LUA_GNAME, luaopen_base, "assert|error|ipairs|next|select|tonumber|type",
                 base);
    open_library(lua, LUA_STRLIBNAME, luaopen_string, "byte|char|len|lower|reverse|sub|upper",
                 strings);
    open_library(lua, LUA_TABLIBNAME, luaopen_table, "concat|pack|unpack", tables);
    open_library(
        lua, LUA_MATHLIBNAME, luaopen_math,
        "abs|ceil|exp|floor|fmod|huge|log|max|maxinteger|min|mininteger|sqrt|tointeger|type",
        (const luaL_Reg[]){{0}});
    luaL_loadbufferx(lua, prelude, sizeof prelude, "prelude", "t");
    lua_call(lua, 0, 0);
}

Sandbox *sandbox_new(Heap *heap) {
    Sandbox *sandbox = heap_allocate(heap, NULL, 0, sizeof *sandbox);
    lua_State *lua = lua_newstate(heap_allocate, heap);
    *sandbox = (Sandbox){.main = lua, .credit = FULL_CREDIT};
    *(Sandbox **)lua_getextraspace(lua) = sandbox; // threads inherit this, and the hook
    open_libraries(lua);
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, INSTRUCTIONS_A_CHECK);
    return sandbox;
}

void sandbox_load(lua_State *lua, const char *file, const char *text) {
    if (luaL_loadbufferx(lua, text, strlen(text), lua_pushfstring(lua, "=%s", file), "t") != LUA_OK)
        lua_error(lua);
    lua_newtable(lua);
    if (luaL_newmetatable(lua, "globals")) {
        lua_pushglobaltable(lua);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
    lua_setupvalue(lua, -2, 1);
}

// Scripts are loaded under the name "=FILE", and the prelude is not.
ScriptLine sandbox_line(lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame) != 0; level++)
        if (lua_getinfo(thread, "Sl", &frame) != 0 && *frame.source == '=' && frame.currentline > 0)
            return (ScriptLine){g_intern_string(frame.source + 1), frame.currentline};
    return (ScriptLine){"", 0};
}

const char *sandbox_line_text(lua_State *thread) {
    ScriptLine where = sandbox_line(thread);
    const char *slash = strrchr(where.file, '/');
    char text[300];
    g_snprintf(text, sizeof text, "%.256s:%d", slash != NULL ? slash + 1 : where.file, where.line);
    return g_intern_string(text);
}

// A failed thread keeps its stack. Only a syntax error has its line in the message alone.
static char *describe_failure(lua_State *thread, int status, ScriptLine *where) {
    g_autoptr(GRegex) position = g_regex_new("^[^\n]*?:(\\d+): ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *cause = lua_type(thread, -1) == LUA_TSTRING ? lua_tostring(thread, -1)
                                                            : "the script raised an error";
    ScriptLine line = sandbox_line(thread);
    int skipped = 0;
    if (line.line > 0)
        *where = line;
    if (g_regex_match(position, cause, 0, &match) &&
        g_match_info_fetch_pos(match, 0, NULL, &skipped) && line.line == 0) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        where->line = (int)g_ascii_strtoll(number, NULL, 10);
    }
    if (status != LUA_ERRMEM)
        return g_utf8_make_valid(cause + skipped, -1);
    if (lua_getstack(thread, 1000, &(lua_Debug){0}) != 0)
        return g_strdup("the recursion is too deep; does it never end?");
    return g_strdup_printf("the script passes the memory limit of %d MiB, or %d KiB for one string",
                           HEAP_BYTES >> 20, HEAP_LONGEST_STRING >> 10);
}

static int add_thread(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    lua_State *thread = lua_newthread(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, thread);
    sandbox->idle[sandbox->idle_count++] = thread;
    return 0;
}

char *sandbox_run(Sandbox *sandbox, lua_CFunction body, void *context, ScriptLine *where) {
    if (sandbox->idle_count == 0) {
        lua_pushcfunction(sandbox->main, add_thread);
        if (lua_pcall(sandbox->main, 0, 0, 0) != LUA_OK)
            return describe_failure(sandbox->main, LUA_ERRMEM, where);
    }
    lua_State *thread = sandbox->idle[--sandbox->idle_count];
    int results = 0;
    lua_pushcfunction(thread, body);
    lua_pushlightuserdata(thread, context);
    int status = lua_resume(thread, NULL, 1, &results);
    if (status != LUA_OK)
        return describe_failure(thread, status, where);
    if (sandbox->idle_count < IDLE_THREADS) {
        sandbox->idle[sandbox->idle_count++] = thread;
    } else {
        lua_pushnil(sandbox->main);
        lua_rawsetp(sandbox->main, LUA_REGISTRYINDEX, thread);
    }
    return NULL;
}
