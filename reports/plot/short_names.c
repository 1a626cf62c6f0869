#include "reports/plot/short_names.h"

#include <string.h>

enum { HANDY_LENGTH = 24, SHORTEST = 5 };

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._"

struct ShortNames {
    GHashTable *texts; // by the full name
};

// Counts each of a name's endings that start after a dash, and the name itself.
static void count_endings(GHashTable *counts, const char *name) {
    for (const char *ending = name; *ending != '\0'; ending++)
        if (ending == name || ending[-1] == '-')
            g_hash_table_insert(
                counts, (gpointer)ending,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, ending)) + 1));
}

// Of a host name, such as ip-10-0-1-7.eu-west-1.compute.internal, the host is what tells it apart.
static char *shorten(GHashTable *counts, const char *name) {
    const char *domain = strchr(name, '.');
    if (domain != NULL) {
        g_autofree char *host = g_strndup(name, (gsize)(domain - name));
        return GPOINTER_TO_UINT(g_hash_table_lookup(counts, host)) == 1
                   ? g_strconcat(host, "…", NULL)
                   : g_strdup(name);
    }
    for (const char *ending = name + strlen(name) - SHORTEST; ending > name; ending--)
        if (ending[-1] == '-' && GPOINTER_TO_UINT(g_hash_table_lookup(counts, ending)) == 1)
            return g_strconcat("…", ending, NULL);
    return g_strdup(name);
}

static void count_names(GHashTable *all, GHashTable *counts, GStringChunk *hosts,
                        const RunRecord *record) {
    for (guint i = 0; i < record->changes->len; i++) {
        const char *name = g_array_index(record->changes, RecordedChange, i).name;
        if (g_hash_table_add(all, (gpointer)name))
            count_endings(counts,
                          g_string_chunk_insert_len(hosts, name, (gssize)strcspn(name, ".")));
    }
}

static void name_after_machines(const ShortNames *names, const RunRecord *record) {
    for (guint i = 0; i < record->places->len; i++) {
        const RecordedPlace *place = &g_array_index(record->places, RecordedPlace, i);
        const char *machine = g_hash_table_lookup(names->texts, place->machine);
        if (machine != NULL)
            g_hash_table_insert(names->texts, g_strdup(place->name), g_strdup(machine));
    }
}

ShortNames *short_names_new(const RunRecord *const *records, size_t count) {
    ShortNames *names = g_new(ShortNames, 1);
    names->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) hosts = g_string_chunk_new(4096);
    for (size_t i = 0; i < count; i++)
        count_names(all, counts, hosts, records[i]);
    GHashTableIter each;
    gpointer name = NULL;
    for (g_hash_table_iter_init(&each, all); g_hash_table_iter_next(&each, &name, NULL);)
        if (strlen(name) > HANDY_LENGTH)
            g_hash_table_insert(names->texts, g_strdup(name), shorten(counts, name));
    for (size_t i = 0; i < count; i++)
        name_after_machines(names, records[i]);
    return names;
}

void short_names_free(ShortNames *names) {
    g_hash_table_unref(names->texts);
    g_free(names);
}

char *short_names_apply(const ShortNames *names, const char *text) {
    GString *out = g_string_new(NULL);
    while (*text != '\0') {
        const size_t length = MAX(strspn(text, NAME_CHARACTERS), 1);
        g_autofree char *word = g_strndup(text, length);
        const char *shorter = g_hash_table_lookup(names->texts, word);
        g_string_append(out, shorter != NULL ? shorter : word);
        text += length;
    }
    return g_string_free(out, FALSE);
}
