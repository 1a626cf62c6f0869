// A libFuzzer target: whatever the bytes, they are refused with a message, or they give a scenario
// that loads. tests/fuzz/run builds and starts it.
#include "cluster/import/import.h"
#include "cluster/manifests/tape.h"
#include "lang/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_autoptr(GString) dump = g_string_new("");
    // For some, an unwanted field fills the first window, so that they meet the prefilter and a
    // window's edge.
    if (length % 8 == 0) {
        g_autofree char *filler = g_strnfill(TAPE_WINDOW - length / 2, 'x');
        g_string_append_printf(dump, "x: %s\n", filler);
    }
    g_string_append_len(dump, (const char *)bytes, (gssize)length);
    g_autoptr(GError) error = NULL;
    g_autoptr(Inventory) inventory = inventory_new();
    FILE *file = tmpfile();
    g_assert(file != NULL && fwrite(dump->str, 1, dump->len, file) == dump->len &&
             fseek(file, 0, SEEK_SET) == 0);
    bool read = inventory_read(inventory, file, "dump", &error);
    (void)fclose(file);
    g_autofree char *text = read ? import_scenario(inventory, &error) : NULL;
    g_assert((text == NULL) == (error != NULL));
    if (text == NULL)
        return 0;
    g_autoptr(Scenario) scenario = scenario_parse(text, "imported.yaml", NULL, &error);
    g_assert_no_error(error);
    g_assert_nonnull(scenario);
    return 0;
}
