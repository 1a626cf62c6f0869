#include "model/objects/upstream.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *upstream_traced_words(void) {
    g_autofree const char **names = g_new(const char *, upstream_count() + 1);
    size_t count = 0;
    for (size_t i = 0; i < upstream_count(); i++)
        if (upstream_begin[i].traced)
            names[count++] = upstream_begin[i].name;
    qsort(names, count, sizeof *names, compare_names);
    GString *words = g_string_new("");
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0)
            g_string_append_printf(words, "%s%s", i > 0 ? "|" : "", names[i]);
    return g_string_free(words, FALSE);
}
