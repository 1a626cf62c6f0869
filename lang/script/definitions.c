#include "lang/script/definitions.h"

#include <string.h>

#include "lang/script/actions.h"
#include "lang/script/declarations.h"
#include "lang/script/points.h"
#include "lang/yaml/vocabulary.h"
#include "model/objects/words.h"

const Builtin *const builtin_tables[] = {declaration_builtins, action_builtins, NULL};

// Splits at the commas that no parenthesis holds.
static char **split_list(const char *text, size_t length) {
    g_autofree char *part = g_strndup(text, length);
    return g_regex_split_simple(", (?![^(]*\\))", g_strstrip(part), 0, 0);
}

static char **parameters_of(const Builtin *builtin) {
    const char *signature = builtin->signature != NULL
                                ? builtin->signature
                                : "hook: string, condition?: table, body?: function ->";
    return split_list(signature, (size_t)(strstr(signature, "->") - signature));
}

char *builtin_call_text(const Builtin *builtin) {
    g_auto(GStrv) parameters = parameters_of(builtin);
    for (char **parameter = parameters; *parameter != NULL; parameter++)
        (*parameter)[strcspn(*parameter, "?:")] = '\0';
    g_autofree char *names = g_strjoinv(", ", parameters);
    return g_strdup_printf("%s(%s)", builtin->name, names);
}

static void append_parameter(GString *out, const char *name, const char *type) {
    g_string_append_printf(out, "%s%s%s%s", out->len > 0 ? ", " : "", name,
                           type != NULL ? ": " : "", type != NULL ? type : "");
}

static char *parameters_text(HookInfo info, bool typed) {
    GString *out = g_string_new("");
    Kind kinds[] = {info.subject, info.with != 0 ? (Kind)__builtin_ctz(info.with) : KIND_COUNT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i] != KIND_COUNT)
            append_parameter(out, kind_info[kinds[i]].name,
                             typed ? kind_info[kinds[i]].name : NULL);
    if (info.number != NULL)
        append_parameter(out, info.number, typed ? "integer" : NULL);
    return g_string_free(out, FALSE);
}

char *hook_parameters_text(HookInfo info) {
    return parameters_text(info, false);
}

static const struct {
    const char *word, *given, *taken; // the last two as LuaLS's types
} answers[] = {
    [ANSWER_NOTHING] = {"nothing", "nil", "\"OK\""},
    [ANSWER_BOOLEAN] = {"boolean", "boolean", "boolean"},
    [ANSWER_COUNT] = {"count", "integer", "integer"},
    [ANSWER_DURATION] = {"duration", "number", "Duration"},
    [ANSWER_WORD] = {NULL, "string", "string"},
    [ANSWER_ERROR] = {"error", "Error?", "Error|\"OK\"|Object"},
    [ANSWER_RETRY] = {"retry", "number|false", "Duration|Error|\"OK\"|false"},
    [ANSWER_PODS] = {"pods", "pod[]?", "pod[]|Error"},
};

char *hook_answer_text(HookInfo info) {
    return g_strdup(info.words != NULL ? info.words : answers[info.answer].word);
}

static void append_words(GString *out, const char *const *words, size_t first, size_t count) {
    for (size_t i = first; i < count; i++)
        g_string_append_printf(out, "%s\"%s\"", i > first ? "|" : "", words[i]);
}

static void append_field(GString *out, const Field *field) {
    static const char *const types[] = {[VALUE_BOOLEAN] = "boolean",
                                        [VALUE_COUNT] = "integer",
                                        [VALUE_ACTOR] = "string",
                                        [VALUE_PRESERVE] = "string",
                                        [VALUE_STAMP] = "number?",
                                        [VALUE_NAME] = "string?",
                                        [VALUE_TAINTS] = "table<string, true>",
                                        [VALUE_CONDITIONS] = "table<string, true>",
                                        [VALUE_DELETIONS] = "table<string, true>"};
    g_autofree char *name = g_strdelimit(g_strdup(field->name), "-", '_');
    g_string_append_printf(out, "---@field %s ", name);
    if (field->type == VALUE_WORD)
        append_words(out, field->words, 0, field->word_count);
    else
        g_string_append(out, types[field->type]);
    g_string_append_printf(out, " # %s%s\n", field->meaning,
                           field->size != 0 ? " Can be set." : "");
}

static void append_types(GString *out) {
    g_auto(GStrv) processes = g_strsplit(SCRIPTED_PROCESS_WORDS, "|", -1);
    g_string_append(out, "---@alias Duration number|string # Seconds, or a text such as "
                         "\"5m\".\n---@alias Process ");
    append_words(out, (const char *const *)processes, 0, g_strv_length(processes));
    append_words(g_string_append(out, "\n---@alias Error "), api_error_words, 1, API_ERROR_COUNT);
    append_words(g_string_append(out, "\n---@alias CloudCode \"OK\"|"), cloud_code_words, 1,
                 CLOUD_CODE_COUNT);
    g_string_append(out, "\n\n---@class Object\n---@field name string\n");
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        Fields fields = fields_of(kind);
        g_string_append_printf(out, "\n---@class %s: Object\n", kind_info[kind].name);
        for (size_t i = 0; i < fields.count; i++)
            if (!fields.items[i].truth_only)
                append_field(out, &fields.items[i]);
    }
}

// LuaLS takes `(T)?` for a result that is required, hence `|nil`.
static void append_overloads(GString *out, bool after) {
    for (HookPoint point = 0; point < PERIODIC_POINT; point++) {
        HookInfo info = point_info(point);
        g_autofree char *parameters = parameters_text(info, true);
        g_autofree char *first = after ? g_strconcat("answer: ", answers[info.answer].given,
                                                     *parameters != '\0' ? ", " : "", NULL)
                                       : g_strdup("");
        for (int filtered = 0; filtered <= 1 && *point_name(point).text != '\0'; filtered++)
            g_string_append_printf(
                out, "---@overload fun(hook: \"%s\", %sbody: fun(%s%s): (%s|nil, Error|nil))\n",
                point_name(point).text, filtered ? "condition: table, " : "", first, parameters,
                answers[info.answer].taken);
    }
}

static void append_builtin(GString *out, const Builtin *builtin) {
    g_auto(GStrv) parameters = parameters_of(builtin);
    g_autofree char *call = builtin_call_text(builtin);
    g_string_append_printf(out, "\n---%s\n", builtin->meaning);
    if (builtin->signature == NULL) {
        append_overloads(out, strcmp(builtin->name, "after") == 0);
    } else {
        const char *results = strstr(builtin->signature, "->") + strlen("->");
        if (strchr(builtin->signature, '`') != NULL)
            g_string_append(out, "---@generic Kind: Object\n");
        for (char **parameter = parameters; *parameter != NULL; parameter++)
            g_string_append_printf(out, "---@param %.*s%s\n", (int)strcspn(*parameter, ":"),
                                   *parameter, strchr(*parameter, ':') + 1);
        if (*results != '\0')
            g_string_append_printf(out, "---@return%s\n", results);
    }
    g_string_append_printf(out, "function %s end\n", call);
}

char *script_definitions(void) {
    GString *out = g_string_new("---@meta\n-- What scalerace's policy scripts can use. `scalerace "
                                "init` writes this file.\n\n");
    append_types(out);
    g_string_append(out, "\napi, cache, cloud = {}, {}, {}\n");
    for (const Builtin *const *table = builtin_tables; *table != NULL; table++)
        for (const Builtin *builtin = *table; builtin->name != NULL; builtin++)
            if (!g_str_has_prefix(builtin->name, "math.")) // which LuaLS knows
                append_builtin(out, builtin);
    return g_string_free(out, FALSE);
}
