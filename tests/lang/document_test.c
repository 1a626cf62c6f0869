#include "lang/yaml/document.h"

#include <glib/gstdio.h>
#include <string.h>

#include "sim/rng.h"
#include "tests/test.h"

// The document on one line, or the error.
static const char *parsed(const char *text) {
    static char result[500];
    g_autoptr(GError) error = NULL;
    g_autoptr(Doc) doc = doc_parse(text, "f.yaml", &error);
    g_autofree char *line = doc != NULL ? doc_to_line(doc) : NULL;
    g_strlcpy(result, doc != NULL ? line : error->message, sizeof result);
    return result;
}

TEST(anchors_and_merge_keys_expand) {
    CHECK_TEXT(parsed("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: *x"),
               "{a: {p: 1, q: 2}, b: {q: 3, p: 1}, c: {p: 1, q: 2}}");
    CHECK_TEXT(parsed("<<: [{a: 1}, {a: 2, b: 2}]"), "{a: 1, b: 2}");
}

TEST(stray_document_markers_do_not_count) {
    CHECK_TEXT(parsed("---\na: 1\n---\n# nothing\n"), "{a: 1}");
    CHECK_CONTAINS(parsed("a: 1\n---\nb: 2\n"), "f.yaml:3:1: a second document");
}

TEST(json_may_escape_surrogate_pairs) {
    CHECK_TEXT(parsed("{\"a\": [\"x\\ud83d\\ude00\", 1, null]}"),
               parsed("a: [\"x\U0001F600\", 1, ~]"));
}

TEST(common_slips_are_named) {
    CHECK_CONTAINS(parsed("a: 1\nb: 2\na: 3"),
                   "f.yaml:3:1: duplicate key 'a', first given on line 1");
    CHECK_CONTAINS(parsed("a:\n\tb: 1"), "indented with a tab");
    CHECK_CONTAINS(parsed("a:\n  - b: 1\n\t- c: 2"), "indented with a tab");
    CHECK_CONTAINS(parsed("a:\u00A01\nb: 2"), "no-break space");
    CHECK_CONTAINS(parsed("a: {node: *}"), "needs quotes");
    CHECK_CONTAINS(parsed("ready: >= 2"), "needs quotes");
    CHECK_CONTAINS(parsed("a: {ready: >= 2}"), "needs quotes");
    CHECK_CONTAINS(parsed("priority: != 1"), "put the value in quotes");
    CHECK_CONTAINS(parsed("a: [1, 2\nb: 3"), "from line 1");
    CHECK_CONTAINS(parsed("a: \"x\\0y\""), "null character");
    CHECK_CONTAINS(parsed("a: &x [*x]"), "no anchor &x");
}

TEST(nesting_and_alias_expansion_have_limits) {
    g_autofree char *deep = g_strnfill(100000, '[');
    CHECK_CONTAINS(parsed(deep), "nested deeper than the limit");
    g_autoptr(GString) laughs = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 25; i++)
        g_string_append_printf(laughs, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    CHECK_CONTAINS(parsed(laughs->str), "with aliases expanded");
}

static char *read_back(const char *bytes, size_t length) {
    g_autofree char *path = NULL;
    g_autoptr(GError) error = NULL;
    g_close(g_file_open_tmp("scalerace é XXXXXX", &path, NULL), NULL);
    g_file_set_contents(path, bytes, (gssize)length, NULL);
    char *text = input_read(path, &error);
    g_unlink(path);
    return text != NULL ? text : g_strdup(error->message);
}

#define CHECK_READS(bytes, part)                                                                   \
    do {                                                                                           \
        g_autofree char *text = read_back((bytes), sizeof(bytes) - 1);                             \
        CHECK_CONTAINS(text, part);                                                                \
    } while (0)

TEST(files_are_utf8_or_utf16) {
    g_autofree char *marked = read_back("\xEF\xBB\xBFz: 1", 7);
    CHECK_TEXT(marked, "z: 1");
    CHECK_READS("\xFF\xFEz\0:\0 \0\xE9\0", "z: é");
    CHECK_READS("\xFE\xFF\0z\0:\0 \0\xE9", "z: é");
    CHECK_READS("a: 1\nz: \xE9t", ":2:4: this is not text in UTF-8");
    CHECK_READS("z\0:\0", "this is not text in UTF-8");
}

TEST(paths_reach_items_by_id_name_or_position) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Doc) doc =
        doc_parse("{steps: [{id: up, at: 1s}, {at: 2s}], pools: [{name: a}]}", "f", NULL);
    CU_ASSERT(doc_set_path(doc, "steps.up.at", doc_new_text("5s"), NULL));
    CU_ASSERT(doc_set_path(doc, "steps.2.at", doc_new_text("6s"), NULL));
    CU_ASSERT(doc_set_path(doc, "pools.a.capacity.cpu", doc_new_text("4"), NULL));
    g_autofree char *line = doc_to_line(doc);
    CHECK_TEXT(line,
               "{steps: [{id: up, at: 5s}, {at: 6s}], pools: [{name: a, capacity: {cpu: 4}}]}");
    CHECK_TEXT(doc_at_path(doc, "steps.1.at")->text, "5s");
    CU_ASSERT_FALSE(doc_set_path(doc, "steps.down.at", doc_new_text("5s"), &error));
    CHECK_CONTAINS(error->message, "no item with the id, name or position 'down'");
}

static char *random_text(Rng *rng) {
    static const char *const pieces[] = {"a",
                                         "worker-1",
                                         " ",
                                         ":",
                                         "#",
                                         ",",
                                         "-",
                                         "*",
                                         "&",
                                         "!",
                                         "\"",
                                         "'",
                                         "\\",
                                         "\n",
                                         "\r",
                                         "\t",
                                         "{",
                                         "]",
                                         "null",
                                         "~",
                                         "é",
                                         "日本",
                                         "\xE2\x80\xA8",
                                         "\xC2\xA0",
                                         "\x1B",
                                         "%",
                                         "$",
                                         "---",
                                         "1",
                                         "<"};
    GString *text = g_string_new("");
    for (uint64_t count = rng_below(rng, 5); count > 0; count--)
        g_string_append(text, pieces[rng_below(rng, COUNT_OF(pieces))]);
    return g_string_free(text, FALSE);
}

static Doc *random_doc(Rng *rng, int depth) {
    DocType type = (DocType)rng_below(rng, depth < 4 ? 4 : 2);
    g_autofree char *text = random_text(rng);
    Doc *doc = type == DOC_TEXT ? doc_new_text(text) : doc_new(type);
    for (uint64_t count = type >= DOC_LIST ? rng_below(rng, 7) : 0; count > 0; count--) {
        g_autofree char *part = random_text(rng), *key = g_strconcat(part, "k", NULL);
        if (type == DOC_LIST)
            doc_append(doc, random_doc(rng, depth + 1));
        else
            doc_set(doc, key, random_doc(rng, depth + 1));
    }
    return doc;
}

static bool same(const Doc *a, const Doc *b) {
    bool equal = b != NULL && a->type == b->type && a->count == b->count &&
                 strcmp(a->text, b->text) == 0 && g_strcmp0(a->key, b->key) == 0;
    for (guint i = 0; equal && i < a->count; i++)
        equal = same(a->items[i], b->items[i]);
    return equal;
}

TEST(any_tree_prints_and_parses_back) {
    Rng rng = {7};
    int wrong = 0;
    for (int round = 0; round < 1500; round++) {
        g_autoptr(Doc) doc = random_doc(&rng, 0);
        g_autofree char *yaml = doc_to_yaml(doc), *line = doc_to_line(doc);
        g_autoptr(Doc) from_yaml = doc_parse(yaml, "f", NULL);
        g_autoptr(Doc) from_line = doc_parse(line, "f", NULL);
        wrong += !same(doc, from_yaml) + !same(doc, from_line);
    }
    CHECK_INT(wrong, 0);
}

TEST(a_scenario_prints_as_people_write_it) {
    const char *text = "name: a\npolicy: {mcm: v0.61.2}\n\nsteps:\n  - {at: 1s, label: {machine: "
                       "a-1, force-deletion: \"True\"}}\n";
    g_autoptr(Doc) doc = doc_parse(text, "f", NULL);
    g_autofree char *yaml = doc_to_yaml(doc);
    CHECK_TEXT(yaml, text);
}
