#include "tests/cluster/import/importer.h"

const char *imported(const char *dump) {
    static char *result;
    g_autoptr(GError) error = NULL;
    g_autoptr(Inventory) inventory = inventory_new();
    FILE *file = tmpfile();
    CU_ASSERT_FATAL(file != NULL && fputs(dump, file) >= 0 && fseek(file, 0, SEEK_SET) == 0);
    bool read = inventory_read(inventory, file, "dump", &error);
    (void)fclose(file);
    g_free(result);
    result = read ? import_scenario(inventory, &error) : NULL;
    if (result == NULL)
        result = g_strconcat("error: ", error->message, NULL);
    return result;
}

char *fixtures(const char *names) {
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    GString *stream = g_string_new("");
    for (char **name = list; *name != NULL; name++) {
        g_autofree char *path =
            g_strconcat(SOURCE_DIR "/tests/cluster/import/data/", *name, ".yaml", NULL);
        g_autofree char *text = input_read(path, NULL);
        g_string_append_printf(stream, "---\n%s", text);
    }
    return g_string_free(stream, FALSE);
}

const char *scenario_value(const char *scenario, const char *path) {
    static char *line;
    g_autoptr(Doc) doc = doc_parse(scenario, "imported", NULL);
    const Doc *found = doc_at_path(doc, path);
    g_free(line);
    return line = found != NULL ? doc_to_line(found) : g_strdup("");
}
