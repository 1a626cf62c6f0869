#include "tests/lang/script/scripted.h"
#include "tests/test.h"

typedef struct {
    const char *lua, *cause;
} Mistake;

// clang-format off
static const Mistake mistakes[] = {
    {"if then", "unexpected symbol near 'then'"},
    {"while true do end", "does a loop never end?"},
    {"local t = {} for i = 1, 1e12 do t[i] = {i, i, i, i, i, i, i, i} end", "memory limit"},
    {"local s = 'x' while true do s = s .. s end", "memory limit"},
    {"local s = ('x'):rep(1e12)", "memory limit"},
    {"local s = (''):rep(1e15)", "memory limit"},
    {"local s = ('a'):rep(60):find(('a*'):rep(30) .. 'b')", "could backtrack"},
    {"for _ in ('a'):rep(9000):gmatch('.-.-.-b') do end", "could backtrack"},
    {"local function f() return 1 + f() end f()", "recursion is too deep"},
    {"local function f() return (('x'):gsub('x', f)) end f()", "recursion through gsub"},
    {"local t = {} for i = 40, 0, -1 do t[1 << i] = 1 end table.insert(t, 1, 1) error('limit')", "limit"},
    {"io.open('x')", "'io' is not available"},
    {"os.execute('x')", "'os' is not available"},
    {"require('x')", "'require' is not available"},
    {"load('return 1')", "'load' is not available"},
    {"dofile('x')", "'dofile' is not available"},
    {"string.dump(print)", "'dump' is not available"},
    {"local f = ('').dump", "'dump' is not available"},
    {"pcall(error)", "'pcall' is not available"},
    {"setmetatable({}, {})", "'setmetatable' is not available"},
    {"string.format('%5p', {})", "would differ from run to run"},
    {"for _ in pairs({[{}] = 1, [{}] = 2}) do end", "have no order"},
    {"error({})", "raised an error"},
    {"reqeue()", "did you mean 'requeue'?"},
    {"api.updat()", "did you mean 'update'?"},
};
// clang-format on

TEST(a_mistake_gets_its_file_line_and_cause_at_the_top_and_in_a_hook) {
    for (const Mistake *mistake = mistakes; mistake < mistakes + COUNT_OF(mistakes); mistake++) {
        g_autofree char *top = g_strconcat("\n\n", mistake->lua, NULL);
        g_autofree char *hooked =
            g_strconcat("\nbefore('isHealthy', function()\n", mistake->lua, "\nend)", NULL);
        const char *const forms[] = {top, hooked};
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            const char *failure = scripted_failure(forms[i], THREE);
            CHECK_CONTAINS(failure, "fix.lua:3: ");
            CHECK_CONTAINS(failure, mistake->cause);
        }
    }
}

TEST(bytecode_is_refused) {
    g_autofree char *story = g_strdup("{duration: 1m, pools: [{name: a, replicas: 1}], "
                                      "policy: {scripts: [{file: a.lua, text: \"\\eLuaT\"}]}}");
    CHECK_CONTAINS(story_error(story), "attempt to load a binary chunk");
}

TEST(nothing_depends_on_an_address_or_a_hash) {
    CHECK_TEXT(
        scripted_failure(
            "local keys = {}\n"
            "for key in pairs({pear = 1, apple = 1, fig = 1, [10] = 1, [2] = 1, [true] = 1}) do\n"
            "  keys[#keys + 1] = tostring(key)\n"
            "end\n"
            "assert(table.concat(keys, ' ') == 'true 2 10 apple fig pear')\n"
            "assert(next({b = 1, a = 2}) == 'a' and next({b = 1, a = 2}, 'a') == 'b' and not "
            "next({}))\n"
            "assert(tostring({}) .. ('%s'):format(print) == 'tablefunction')\n"
            "local list = {}\n"
            "for i = 1, 300 do list[i] = i end\n"
            "table.sort(list, function(a, b) return a % 2 < b % 2 end)\n"
            "assert(list[1] == 2 and list[150] == 300 and list[151] == 1 and list[300] == 299)\n"
            "assert(('worker-z1-12'):match('^(.-)%-z%d+%-%d+$') == 'worker')",
            THREE),
        "");
}

TEST(random_numbers_follow_the_seed) {
    const char *lua = "every('mcm', '1m', function() error(math.random(1000000)  .. '!') end)";
    g_autofree char *first = g_strdup(scripted_failure(lua, THREE ", seed: 1"));
    CHECK_CONTAINS(first, "!");
    CHECK_TEXT(scripted_failure(lua, THREE ", seed: 1"), first);
    CU_ASSERT_STRING_NOT_EQUAL(scripted_failure(lua, THREE ", seed: 2"), first);
}
