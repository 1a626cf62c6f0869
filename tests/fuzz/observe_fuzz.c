// A libFuzzer target: whatever the bytes, they are refused with a message, or they give a history.
// tests/fuzz/run builds and starts it.
#include "cluster/observe/observe.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Capture) capture = capture_new();
    FILE *file = tmpfile();
    g_assert(file != NULL && fwrite(bytes, 1, length, file) == length &&
             fseek(file, 0, SEEK_SET) == 0);
    bool read = capture_read(capture, file, "capture", &error);
    (void)fclose(file);
    g_autoptr(Observation) seen = read ? observe(capture, &(ObserveSettings){0}, &error) : NULL;
    g_assert((seen == NULL) == (error != NULL));
    return 0;
}
