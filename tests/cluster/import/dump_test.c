// Reading dumps: their forms, and what is said of bad ones.
#include <string.h>

#include "cluster/manifests/dump.h"
#include "tests/cluster/import/importer.h"

#define NODE(name) "apiVersion: v1\nkind: Node\nmetadata:\n  name: " name "\n"
#define JSON_NODE(name) "{\"kind\":\"Node\",\"metadata\":{\"name\":\"" name "\"}}"
#define TWO_NODES "{name: worker, replicas: 2, machines: [a, b]}"

TEST(lists_documents_and_joined_files_read_alike) {
    static const char *const forms[] = {
        "---\n" NODE("a") "---\n---\n" NODE("b") "---\n",
        NODE("a") NODE("b"),
        "\xEF\xBB\xBF" JSON_NODE("a") JSON_NODE("b"),
        "[" JSON_NODE("a") ",\r\n\t" JSON_NODE("b") "]",
        "\xEF\xBB\xBF" NODE("a") "\xEF\xBB\xBF" NODE("b"),
        "\xEF\xBB\xBF" JSON_NODE("a") "\r\n\xEF\xBB\xBF" JSON_NODE("b"),
        "$ kubectl get nodes -o yaml\r" NODE("a") NODE("b"),
        "// at noon\nWarning: old\nE0101 05:52:30.123456 1 cache.go:1] {\n" JSON_NODE("a")
            JSON_NODE("b"),
        JSON_NODE("a") "\n---\n" NODE("b"),
        "{\"kind\": \"NodeList\", \"items\": [{\"metadata\": {\"name\": \"a\"}}, {\"metadata\": "
        "{\"name\": \"b\"}}]}",
        "{\"x\": \"\\ud83d\\ude00 \\\" }\", \"items\": [" JSON_NODE("a") ", " JSON_NODE("b") "]}",
        "{\"metadata\": {\"name\": \"a\"}, \"status\": {\"allocatable\": {}}}" JSON_NODE("b"),
        "- &a {kind: Node, metadata: {name: a}}\n- {<<: *a, metadata: {name: b}}\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK_TEXT(scenario_value(imported(forms[i]), "pools.worker"), TWO_NODES);
}

TEST(bad_input_gets_its_place_and_a_fix) {
    static const char *const cases[][2] = {
        {"", "dump: this is empty, as after kubectl has failed"},
        {"kind: List\nitems: []\n", "the input has no objects; give"},
        {NODE("a") "Error from server (Forbidden): no\n", "dump:5:1: kubectl failed here"},
        {JSON_NODE("a") "\nError from server: no\n", "dump:2:1: kubectl failed here"},
        {"Warning: a\r\nWarning: b\r\nkind: shoot\r\n", "dump:3:7: Kubernetes has no kind"},
        {"\033[1mkind\033[0m: Node\n", "without a terminal's colours"},
        {NODE("a") "---\n{kind: Pod, metadata: {name: p, namespace: n}, spec: {tolerations: "
                   "[{operator: x}]}}",
         "the pods of n/p: unknown operator 'x'"},
        {"NAME  STATUS\na     Ready\n", "dump:1:1: this is not a Kubernetes object; dump with"},
        {"kind: Node\nmetadata:\n\tname: a\n",
         "dump:3:1: found character that cannot start any token; this line is indented with a tab"},
        {"kind: Node\nx: caf\xE9!\n",
         "dump:2:7: invalid trailing UTF-8 octet; save the file as UTF-8"},
        {"apiVersion: v1\nitems:\n- " JSON_NODE("a") "\n",
         "dump:4:1: the list ends without its 'kind'; was the dump cut short?"},
        {"{\"x\": [1, 2], \"items\": [" JSON_NODE("a"), "the file ends too soon"},
        {"metadata: {name: a}\n", "dump:1:1: this object has no 'kind'"},
        {"kind: shoot\n", "dump:1:7: Kubernetes has no kind 'shoot'; write 'Shoot'"},
        {"kind: Pod.\n", "dump:1:7: 'Pod.' is no kind"},
        {"{\"kind\": \"Node\",\n \"a\" 1}", "dump:2:6: this is not JSON"},
        {"{\"type\": \"ADDED\", \"object\": {}}", "this is a watch stream, not a dump"},
        {"{\"kind\": \"Event\", \"auditID\": \"a\"}", "this is an audit log, not a dump"},
        {"kind: Node\n", "dump:1:1: this Node has no metadata.name"},
        {NODE("a") "kind: Node\n", "dump:5:1: duplicate key 'kind'"},
        {"kind: Node\nmetadata: {{ .Values.x }}\n",
         "dump:2:12: a key must be a plain word; if this is a template"},
        {"{\"x\": \"\xC3\xA9\", \"kind\": \"MachineSet\", \"metadata\": {\"name\": \"a\"}, "
         "\"spec\": {\"replicas\": -1}}",
         "dump:1:83: replicas must be a whole number"},
        {"kind: MachineSet\nmetadata: {name: a}\nspec:\n  template: {spec: {drainTimeout: 5}}\n",
         "dump:4:35: '5' is a duration without a unit"},
        {"kind: MachineSet\nmetadata: {name: a}\nspec: {replicas: 999999}\n", "dump:1:1: "},
        {"[{kind: Machine, metadata: {name: a, namespace: x}},\n {kind: Machine, metadata: {name: "
         "b, namespace: y}}]",
         "dump:2:2: a scenario is one cluster"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(imported(cases[i][0]), cases[i][1]);
}

TEST(a_number_counts_however_it_is_written) {
    static const char *const numbers[] = {"2", "2.0", "\"2\""};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        g_autofree char *dump = g_strdup_printf(
            "{\"kind\": \"MachineDeployment\", \"metadata\": {\"name\": \"w\"}, \"spec\": "
            "{\"replicas\": %s, \"strategy\": {\"rollingUpdate\": {\"maxSurge\": %s}}}}",
            numbers[i], numbers[i]);
        CHECK_TEXT(scenario_value(imported(dump), "pools.w"),
                   "{name: w, replicas: 2, maxSurge: 2}");
    }
}

// Of three files with one blank more each, some have a CR LF across the end of a block.
TEST(line_breaks_count_alike_however_long_the_file) {
    for (gsize blanks = 0; blanks < 3; blanks++) {
        g_autoptr(GString) dump = g_string_new_len("  ", (gssize)blanks);
        for (int line = 0; line < 100000; line++)
            g_string_append(dump, "#\r\n");
        CHECK_CONTAINS(imported(g_string_append(dump, "kind: Node\r\n")->str), "dump:100001:1: ");
    }
}

TEST(input_past_a_limit_is_refused) {
    g_autofree char *deep = g_strnfill(100000, '[');
    CHECK_CONTAINS(imported(deep), "limit of 100 levels");
    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x]\n"), tags = g_string_new("");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    CHECK_CONTAINS(imported(bomb->str), "limit of 250000 keys and values");
    for (int i = 0; i < 5000; i++)
        g_string_append_printf(tags, "%%TAG !t%d! x\n", i);
    CHECK_CONTAINS(imported(tags->str), "%TAG directives");
}

typedef struct {
    DumpSink sink;
    GString *log;
    int shift; // lines before the part that is compared
} Logger;

static void log_places(Logger *logger, const Doc *doc) {
    if (doc->type == DOC_TEXT)
        g_string_append_printf(logger->log, "%s=%s@%d:%d\n", doc->key != NULL ? doc->key : "",
                               doc->text, doc->place.line - logger->shift, doc->place.column);
    for (guint i = 0; i < doc->count; i++)
        log_places(logger, doc->items[i]);
}

static void log_object(DumpSink *sink, RecordSort sort, Doc *object, const char *prefix,
                       GError **error) {
    log_places(CONTAINER_OF(sink, Logger, sink), object);
    doc_free(object);
}

// Every value that is kept of the text, with its place, if so many lines stand before it.
static char *kept_of(size_t blank_lines, const char *text) {
    Logger logger = {{.take = log_object}, g_string_new(""), (int)blank_lines};
    g_autofree char *blanks = g_strnfill(blank_lines, '\n');
    g_autoptr(GError) error = NULL;
    FILE *file = tmpfile();
    CU_ASSERT_FATAL(file != NULL && fprintf(file, "%s%s", blanks, text) > 0 &&
                    fseek(file, 0, SEEK_SET) == 0);
    CHECK_TEXT(dump_read(file, "dump", &logger.sink, &error) ? "" : error->message, "");
    (void)fclose(file);
    return g_string_free(logger.log, FALSE);
}

TEST(the_allow_list_lets_no_secret_into_memory) {
    g_autofree char *dump = fixtures("shoot control target openshift"), *kept = kept_of(0, dump);
    CHECK_CONTAINS(kept, "name=HIDDEN-name@"); // of a Secret, which the inventory then only counts
    CHECK_LACKS(strstr(kept, "HIDDEN-name") + 1, "HIDDEN");
    CU_ASSERT_PTR_EQUAL(strstr(kept, "HIDDEN"), strstr(kept, "HIDDEN-name"));
}

TEST(cutting_the_bulk_of_long_yaml_changes_neither_values_nor_places) {
    static const char awkward[] =
        "kind: Pod\r\nunwanted: |\r\n  kind: Trap\r\n\r\n  - \"\r\n# comment\r\nmetadata:  # here\n"
        "    finalizers:\n    - a\n    -   b: 'c\n\n          name: d'\n    name: \"long\n      "
        "name\"\n"
        "    \"namespace\": quoted\n    uid: &id x\n    labels:\n        a: *id\n"
        "spec:\n  containers:\n    - env:\n        - name: A\n      resources:\n        limits:\n"
        "          cpu: 2\n        requests:\n          cpu: 1\n    -\n      resources: {}\n"
        "  tolerations: [\n    a\n  ]\n  nodeName: n\n";
    g_autofree char *dump = fixtures("control target unsettled");
    const char *texts[] = {dump, awkward};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        g_autofree char *whole = kept_of(0, texts[i]), *cut = kept_of(10000, texts[i]);
        CHECK_TEXT(cut, whole);
    }
}
