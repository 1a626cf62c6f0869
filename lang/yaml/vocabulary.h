// The words that a file may use in some place. They come as a table whose rows start with their
// name, or as one text in which `|` separates them.
#ifndef LANG_YAML_VOCABULARY_H
#define LANG_YAML_VOCABULARY_H

#include <glib.h>

#include "sim/base.h"

// The index of the row with this name; `count` if there is none.
#define FIND_ROW(name, table, count) find_row((name), (table), sizeof *(table), (count))
size_t find_row(const char *name, const void *table, size_t row_size, size_t count);

// A table's names as one text, for the caller to free. Empty names are left out.
#define ROW_WORDS(table, count) row_words((table), sizeof *(table), (count))
char *row_words(const void *table, size_t row_size, size_t count);

// The word at an index of such a text, for the caller to free.
char *words_at(const char *words, uint32_t index);

// The one of `known`, which ends with NULL, that `text` is likely a slip for; or NULL.
const char *nearest_word(const char *text, char *const *known);

// What follows the slash in a key such as example.com/owner.
const char *without_prefix(const char *name);

// Stricter than nearest_word, for places where any word is legal: whether `text` is `word` but for
// case and punctuation, and a slip of the finger or, in a long word, two.
bool is_near_miss(const char *text, const char *word);

#endif
