#include "lang/yaml/vocabulary.h"

#include <string.h>

enum { LONGEST_SUGGESTION = 96 };

static const char *row_name(const void *table, size_t row_size, size_t index) {
    const char *name = NULL;
    memcpy(&name, (const char *)table + index * row_size, sizeof name);
    return name != NULL ? name : "";
}

size_t find_row(const char *name, const void *table, size_t row_size, size_t count) {
    size_t index = *name != '\0' ? 0 : count;
    while (index < count && strcmp(name, row_name(table, row_size, index)) != 0)
        index++;
    return index;
}

char *words_at(const char *words, uint32_t index) {
    g_auto(GStrv) all = g_strsplit(words, "|", -1);
    return g_strdup(all[index]);
}

char *row_words(const void *table, size_t row_size, size_t count) {
    GString *words = g_string_new("");
    for (size_t i = 0; i < count; i++)
        if (*row_name(table, row_size, i) != '\0')
            g_string_append_printf(words, "%s%s", words->len > 0 ? "|" : "",
                                   row_name(table, row_size, i));
    return g_string_free(words, FALSE);
}

// Edits between two words, where a swap of neighbours is one and case does not count.
static size_t distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_SUGGESTION || columns > LONGEST_SUGGESTION)
        return SIZE_MAX;
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t change = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
                best = MIN(cost[i - 1][j - 1] + change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *text, char *const *known) {
    const char *best = NULL, *containing = NULL;
    size_t least = strlen(text) / 3 + 2, containers = 0;
    for (; *known != NULL; known++) {
        size_t edits = distance(text, *known);
        if (edits < least && edits < strlen(text)) {
            best = *known;
            least = edits;
        }
        if (strlen(text) > 3 && strstr(*known, text) != NULL) {
            containing = *known;
            containers++;
        }
    }
    return containers == 1 && least > 1 ? containing : best;
}

const char *without_prefix(const char *name) {
    const char *slash = strchr(name, '/');
    return slash != NULL ? slash + 1 : name;
}

static char *letters_and_digits(const char *text) {
    GString *kept = g_string_new("");
    for (; *text != '\0'; text++)
        if (!g_ascii_ispunct(*text) && !g_ascii_isspace(*text))
            g_string_append_c(kept, g_ascii_tolower(*text));
    return g_string_free(kept, FALSE);
}

bool is_near_miss(const char *text, const char *word) {
    enum { ONE_SLIP_FROM = 5, TWO_SLIPS_FROM = 8 };
    g_autofree char *given = letters_and_digits(text), *known = letters_and_digits(word);
    size_t slips = (strlen(known) >= ONE_SLIP_FROM) + (size_t)(strlen(known) >= TWO_SLIPS_FROM);
    // Problem1 is no slip for Problem2.
    const char *number = strpbrk(known, "0123456789");
    return distance(given, known) <= slips &&
           (number == NULL || g_strcmp0(strpbrk(given, "0123456789"), number) == 0);
}
