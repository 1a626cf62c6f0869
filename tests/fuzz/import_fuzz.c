// A libFuzzer target: whatever the bytes, they are refused with a message, or they give a scenario
// that loads. tests/fuzz/run builds and starts it.
#include "cluster/import/import.h"
#include "lang/scenario.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_autoptr(GString) dump = g_string_new("");
    // For some, blank lines fill the first block, so that they meet its edge and have their bulk
    // cut.
    if (length % 8 == 0) {
        g_autofree char *filler = g_strnfill((128 << 10) - length / 2, '\n');
        g_string_append(dump, filler);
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
