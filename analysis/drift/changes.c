#include "config.h"

#include "analysis/drift/changes.h"

#include <string.h>
#include <sys/wait.h>

#include "lang/yaml/input.h"

// Returns what git prints. It may end with a status up to `tolerated`.
static char *ask_git(const char *checkout, const char *const *arguments, int tolerated,
                     GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    // A checkout's own configuration may name programs, which reading it should not start.
    const char *const first[] = {
        "git", "-C", checkout, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", NULL};
    for (const char *const *word = first; *word != NULL; word++)
        g_strv_builder_add(builder, *word);
    for (; *arguments != NULL; arguments++)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *out = NULL, *complaint = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint,
                      &status, error))
        return NULL;
    if (WIFEXITED(status) && WEXITSTATUS(status) <= tolerated)
        return g_utf8_make_valid(out, -1);
    input_error(error, INPUT_ERROR_INVALID, (Place){.file = checkout}, "git says: %.*s",
                (int)strcspn(complaint, "\n"), complaint);
    return NULL;
}

char *checkout_module(const char *checkout, GError **error) {
    g_autofree char *lines =
        ask_git(checkout,
                (const char *[]){"grep", "--no-color", "-h", "^module ", "--", ":/go.mod",
                                 ":/cluster-autoscaler/go.mod", NULL},
                1, error);
    if (lines == NULL)
        return NULL;
    const char *module = strstr(lines, "module ");
    module = module != NULL ? module + strlen("module ") : "";
    return g_strndup(module, strcspn(module, " \r\n"));
}

static void clear_change(void *item) {
    ChangedFunction *change = item;
    g_free(change->file);
    g_free(change->receiver);
    g_free(change->name);
}

// The old and the new text of a file are followed apart, since git pairs their lines at will.
typedef struct {
    GArray *changes;
    guint first_of_file;
    GRegex *heading;
    char *file;
    char *receiver[2], *name[2];
    bool in_imports[2];
} DiffReader;

static void enter(DiffReader *reader, size_t side, char *receiver, char *name) {
    g_free(reader->receiver[side]);
    g_free(reader->name[side]);
    reader->receiver[side] = receiver;
    reader->name[side] = name;
}

static void note_change(DiffReader *reader, size_t side) {
    const char *receiver = reader->receiver[side] != NULL ? reader->receiver[side] : "";
    const char *name = reader->name[side] != NULL ? reader->name[side] : "";
    for (guint i = reader->first_of_file; i < reader->changes->len; i++) {
        const ChangedFunction *known = &g_array_index(reader->changes, ChangedFunction, i);
        if (strcmp(known->name, name) == 0 && strcmp(known->receiver, receiver) == 0)
            return;
    }
    ChangedFunction change = {g_strdup(reader->file), g_strdup(receiver), g_strdup(name)};
    g_array_append_val(reader->changes, change);
}

// gofmt starts a function in the first column, and ends it there or on its own line.
static void read_line(DiffReader *reader, size_t side, const char *code, bool changed) {
    g_autoptr(GMatchInfo) match = NULL;
    bool opens = g_str_has_prefix(code, "func ") && g_regex_match(reader->heading, code, 0, &match);
    if (opens)
        enter(reader, side, g_match_info_fetch(match, 1), g_match_info_fetch(match, 2));
    reader->in_imports[side] |= g_str_has_prefix(code, "import (");
    const char *text = code + strspn(code, " \t");
    if (changed && *text != '\0' && !g_str_has_prefix(text, "//") && !reader->in_imports[side] &&
        !g_str_has_prefix(code, "import ") && !g_str_has_prefix(code, "package "))
        note_change(reader, side);
    reader->in_imports[side] &= *code != ')';
    if (strcmp(code, "}") == 0 || (opens && g_str_has_suffix(code, "}")))
        enter(reader, side, NULL, NULL);
}

static void read_diff(DiffReader *reader, char *diff) {
    bool in_heading = false;
    for (char *line; (line = strsep(&diff, "\n")) != NULL;) {
        char mark = *line;
        g_strchomp(line);
        if (g_str_has_prefix(line, "diff ")) {
            in_heading = true;
            reader->first_of_file = reader->changes->len;
            enter(reader, 0, NULL, NULL);
            enter(reader, 1, NULL, NULL);
        } else if (in_heading) {
            in_heading = mark != '@';
            if (g_str_has_prefix(line, "--- a/") || g_str_has_prefix(line, "+++ b/"))
                reader->file = line + strlen("+++ b/");
        } else if (*line != '\0' && reader->file != NULL) {
            if (mark == ' ' || mark == '-')
                read_line(reader, 0, line + 1, mark == '-');
            if (mark == ' ' || mark == '+')
                read_line(reader, 1, line + 1, mark == '+');
        }
    }
}

GArray *checkout_changes(const char *checkout, const char *base, GError **error) {
    g_autofree char *diff = ask_git(checkout,
                                    (const char *[]){"diff",
                                                     "--no-ext-diff",
                                                     "--no-textconv",
                                                     "--no-color",
                                                     "--no-relative",
                                                     "--find-renames",
                                                     "--ignore-all-space",
                                                     "--unified=1000000",
                                                     "--src-prefix=a/",
                                                     "--dst-prefix=b/",
                                                     "--end-of-options",
                                                     base,
                                                     "--",
                                                     ":(top)*.go",
                                                     ":(top,exclude)*_test.go",
                                                     ":(top,exclude)*vendor/*",
                                                     ":(top,exclude)*_generated*",
                                                     ":(top,glob,exclude)**/test/**",
                                                     ":(top,glob,exclude)**/fake*/**",
                                                     NULL},
                                    0, error);
    if (diff == NULL)
        return NULL;
    g_autoptr(GRegex) heading =
        g_regex_new("^func (?:\\((?:\\w+ )?\\*?(\\w+)[^)]*\\) )?(\\w+)", 0, 0, NULL);
    DiffReader reader = {g_array_new(FALSE, FALSE, sizeof(ChangedFunction)), .heading = heading};
    g_array_set_clear_func(reader.changes, clear_change);
    read_diff(&reader, diff);
    enter(&reader, 0, NULL, NULL);
    enter(&reader, 1, NULL, NULL);
    return reader.changes;
}
