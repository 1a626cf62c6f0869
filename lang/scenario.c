#include "lang/scenario.h"

#include <string.h>

#include "lang/case_keys.h"
#include "lang/library.h"
#include "lang/script_keys.h"

// Each case is compiled in full, so the limit is on their sum.
enum { MAX_CASES = 256, MAX_NODES_OF_CASES = 500000, MAX_BYTES_OF_CASES = 4 * MAX_FILE_BYTES };

typedef struct {
    Reader reader;
    Scenario *scenario;
    size_t included_bytes;
    bool rewritten; // the document is no longer what the text says
} Loader;

// Of a file that the scenario names.
static char *read_beside(Loader *loader, const Doc *name, const char **path) {
    g_autofree char *folder = g_path_get_dirname(loader->scenario->path);
    g_autofree char *joined = g_path_is_absolute(name->text)
                                  ? g_strdup(name->text)
                                  : g_build_filename(folder, name->text, NULL);
    *path = g_intern_string(joined);
    const char *built_in = library_text(joined);
    if (built_in == NULL && !g_file_test(joined, G_FILE_TEST_IS_REGULAR))
        reader_fail(&loader->reader, name->place,
                    "there is no file '%s'; such a name is relative to the scenario's folder",
                    joined);
    if (!reader_ok(&loader->reader))
        return NULL;
    char *text = built_in != NULL ? g_strdup(built_in) : input_read(joined, &loader->reader.error);
    loader->rewritten = true;
    loader->included_bytes += text != NULL ? strlen(text) : 0;
    if (loader->included_bytes > MAX_FILE_BYTES / 2)
        reader_fail(&loader->reader, name->place,
                    "the files that this scenario names pass the limit of %d MiB together",
                    MAX_FILE_BYTES >> 21);
    return text;
}

static void include_policy(Loader *loader, Doc *map) {
    const Doc *name = doc_get(map, "policy");
    const char *path = NULL;
    if (name == NULL || name->type != DOC_TEXT)
        return;
    size_t profile = FIND_ROW(name->text, profile_info, PROFILE_COUNT);
    if (profile < PROFILE_COUNT)
        reader_fail(&loader->reader, name->place, "name the component too: {%s: %s}",
                    component_names[profile_info[profile].component], name->text);
    g_autofree char *text = read_beside(loader, name, &path);
    Doc *policy = reader_ok(&loader->reader) ? doc_parse(text, path, &loader->reader.error) : NULL;
    if (policy != NULL)
        doc_set(map, "policy", policy);
}

static void include_demand(Loader *loader, Doc *demand) {
    const Doc *name = doc_get(demand, "file");
    const char *path = NULL;
    if (name == NULL || doc_get(demand, "csv") != NULL || !read_is(&loader->reader, name, DOC_TEXT))
        return;
    g_autofree char *text = read_beside(loader, name, &path);
    if (text == NULL)
        return;
    doc_set(demand, "csv", doc_new_text(text))->place = (Place){path, 1, 1};
    doc_remove(demand, "file");
}

// Takes in the files that a scenario or a case names, so that a stored run needs none of them.
static void include_files(Loader *loader, Doc *map) {
    const Doc *workloads = doc_get(map, "workloads");
    include_policy(loader, map);
    loader->rewritten |= scripts_include(&loader->reader, doc_get(map, "policy"));
    for (guint i = 0; workloads != NULL && i < workloads->count; i++)
        include_demand(loader, doc_get(workloads->items[i], "demand"));
}

static void check_root(Reader *reader, const Doc *root) {
    if (root->type == DOC_NULL)
        reader_fail(reader, root->place,
                    "the file is empty; a scenario needs at least 'duration' and 'pools'");
    else if (document_is_policy(root))
        reader_fail(
            reader, root->place,
            "this is a policy, not a scenario; give it to --policy, or add 'duration' and 'pools'");
    else if (doc_get(root, "apiVersion") != NULL || doc_get(root, "kind") != NULL)
        reader_fail(
            reader, root->place,
            "this is a Kubernetes manifest, not a scenario; 'scalerace import' makes one from it");
    read_is(reader, root, DOC_MAP);
}

static const char *optional_text(Reader *reader, const Doc *map, const char *key,
                                 const char *fallback) {
    const Doc *doc = doc_get(map, key);
    return reader_keep(reader,
                       doc != NULL && doc->type != DOC_NULL ? read_text(reader, doc) : fallback);
}

static void add_case(Loader *loader, const Doc *entry, const Overrides *overrides) {
    Reader *reader = &loader->reader;
    Scenario *scenario = loader->scenario;
    Doc *whole = case_document(reader, scenario->document, entry);
    overrides_lay_over(overrides, whole);
    Case c = {.scenario = scenario,
              .name = optional_text(reader, entry, "name", ""),
              .line = entry != NULL ? entry->place.line : 1,
              .document = whole};
    if (entry != NULL && *c.name == '\0')
        reader_fail(reader, entry->place, "'name' is missing here; each case needs one");
    else if (entry != NULL && scenario_find_case(scenario, c.name) != NULL)
        reader_fail(reader, entry->place, "there is a case named '%s' already", c.name);
    scenario->cases[scenario->case_count++] = c;
    read_case(reader, &scenario->cases[scenario->case_count - 1]);
}

static void add_cases(Loader *loader, const Overrides *overrides) {
    Reader *reader = &loader->reader;
    Scenario *scenario = loader->scenario;
    const Doc *cases = doc_get(scenario->document, "cases");
    if (cases != NULL && read_is_list(reader, cases, MAX_CASES) && cases->count == 0)
        reader_fail(reader, cases->place,
                    "'cases' is empty, so nothing would run; add a case or remove the key");
    if (!reader_ok(reader))
        return;
    size_t count = cases != NULL ? cases->count : 1;
    DocSize all = doc_size(scenario->document),
            own = cases != NULL ? doc_size(cases) : (DocSize){0};
    if (cases != NULL && ((all.nodes - own.nodes) * count > MAX_NODES_OF_CASES ||
                          (all.bytes - own.bytes) * count > MAX_BYTES_OF_CASES))
        reader_fail(reader, cases->place,
                    "the scenario, once for each case, passes the limit of %d values or %d MiB; "
                    "split the file",
                    MAX_NODES_OF_CASES, MAX_BYTES_OF_CASES >> 20);
    scenario->cases = ARENA_ARRAY(reader->arena, Case, count);
    for (size_t i = 0; i < count && reader_ok(reader); i++)
        add_case(loader, cases != NULL ? cases->items[i] : NULL, overrides);
}

static void read_heading(Loader *loader, const char *text) {
    Reader *reader = &loader->reader;
    Scenario *scenario = loader->scenario;
    g_autofree char *stem = g_filename_display_basename(scenario->path);
    g_autofree char *printed =
        text == NULL || loader->rewritten ? doc_to_yaml(scenario->document) : NULL;
    if (strrchr(stem, '.') != NULL && strrchr(stem, '.') != stem)
        *strrchr(stem, '.') = '\0';
    scenario->name = optional_text(reader, scenario->document, "name", stem);
    scenario->description =
        g_strchomp((char *)optional_text(reader, scenario->document, "description", ""));
    scenario->text = reader_keep(reader, printed != NULL ? printed : text);
}

// Takes ownership of `root`. `text` is what it was parsed from, or NULL.
static Scenario *compile(Doc *root, const char *text, const char *path, const Overrides *overrides,
                         GError **error) {
    g_autoptr(Scenario) scenario = g_new0(Scenario, 1);
    Loader loader = {.reader = {.arena = &scenario->arena}, .scenario = scenario};
    scenario->path = reader_keep(&loader.reader, path);
    scenario->document = root;
    check_root(&loader.reader, root);
    if (reader_ok(&loader.reader)) {
        const Doc *cases = doc_get(root, "cases");
        include_files(&loader, root);
        for (guint i = 0; cases != NULL && i < cases->count; i++)
            include_files(&loader, cases->items[i]);
        add_cases(&loader, overrides);
    }
    if (reader_ok(&loader.reader))
        read_heading(&loader, text);
    if (reader_ok(&loader.reader))
        return g_steal_pointer(&scenario);
    g_propagate_error(error, loader.reader.error);
    return NULL;
}

Scenario *scenario_parse(const char *text, const char *path, const Overrides *overrides,
                         GError **error) {
    Doc *root = doc_parse(text, path, error);
    return root != NULL ? compile(root, text, path, overrides, error) : NULL;
}

Scenario *scenario_load(const char *path, const Overrides *overrides, GError **error) {
    g_autofree char *text = input_read(path, error);
    return text != NULL ? scenario_parse(text, path, overrides, error) : NULL;
}

Scenario *scenario_from_document(const Doc *document, const char *path, const Overrides *overrides,
                                 GError **error) {
    return compile(doc_copy(document), NULL, path, overrides, error);
}

void scenario_free(Scenario *scenario) {
    if (scenario == NULL)
        return;
    for (size_t i = 0; i < scenario->case_count; i++) {
        scripts_release(&scenario->cases[i].policy);
        doc_free((Doc *)scenario->cases[i].document);
    }
    doc_free(scenario->document);
    arena_destroy(&scenario->arena);
    g_free(scenario);
}

const Case *scenario_find_case(const Scenario *scenario, const char *name) {
    for (size_t i = 0; i < scenario->case_count; i++)
        if (strcmp(scenario->cases[i].name, name) == 0)
            return &scenario->cases[i];
    return NULL;
}
