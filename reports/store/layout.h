// How a struct maps to a row of the database. The schema, saving, loading and merging all come from
// these descriptions.
#ifndef REPORTS_STORE_LAYOUT_H
#define REPORTS_STORE_LAYOUT_H

#include "runner/record.h"

typedef enum {
    COLUMN_TEXT,
    COLUMN_ENUM, // stored as its word
    COLUMN_BOOLEAN,
    COLUMN_INT,
    COLUMN_UINT32,
    COLUMN_INT64,
    COLUMN_RUN_ID, // an int64_t that names a stored run, or is 0; merging renumbers it
    COLUMN_REAL,   // NAN is stored as NULL
} ColumnType;

typedef struct {
    const char *name;
    size_t offset;
    ColumnType type;
    const char *const *words; // of an enum
    unsigned word_count;
} Column;

// clang-format off
#define COLUMN(Type, member, column_name)                                                          \
    {.name = (column_name), .offset = offsetof(Type, member),                                      \
     .type = _Generic(((Type *)NULL)->member, const char *: COLUMN_TEXT, bool: COLUMN_BOOLEAN,     \
                      int: COLUMN_INT, uint32_t: COLUMN_UINT32, int64_t: COLUMN_INT64,             \
                      uint64_t: COLUMN_INT64, double: COLUMN_REAL)}
#define ENUM_COLUMN(Type, member, column_name, enum_words)                                         \
    {(column_name), offsetof(Type, member), COLUMN_ENUM, (enum_words), COUNT_OF(enum_words)}
#define RUN_ID_COLUMN(Type, member, column_name)                                                   \
    {.name = (column_name), .offset = offsetof(Type, member), .type = COLUMN_RUN_ID}
// clang-format on

// A row's key is its owner's id and `seq`, which counts from 1 within that owner.
typedef enum { OWNER_INVOCATION, OWNER_RUN } RowOwner;

typedef struct {
    const char *name;
    RowOwner owner;
    size_t row_size;
    const Column *columns;
    size_t column_count;
    size_t array_offset; // of a run's rows: where RunRecord has their GArray

    // A run's long tables hold numbers from its `words` instead of texts. They are stored under
    // this name, and `name` is a view that spells them out.
    const char *interned_name;
} Layout;

#define INVOCATION_LAYOUT(table, Type, its_columns)                                                \
    {                                                                                              \
        .name = (table), .row_size = sizeof(Type), .columns = (its_columns),                       \
        .column_count = COUNT_OF(its_columns)                                                      \
    }

extern const Layout run_layout; // of RunRecord

extern const Layout *const layouts_of_run[]; // ends with NULL

// A file that did not load.
typedef struct {
    const char *path;
    int line; // or 0
    const char *message;
} BadFile;

extern const Layout bad_file_layout;

// A row of `words`, whose `seq` is the number that stands for the text.
typedef struct {
    const char *text;
} Word;

extern const Layout word_layout;

// Replaces each of the row's texts by a copy in `strings`.
void layout_copy_texts(const Layout *layout, void *row, GStringChunk *strings);

// Appends ", name" for each column.
void layout_append_names(const Layout *layout, GString *sql);

static inline const char *layout_table(const Layout *layout) {
    return layout->interned_name != NULL ? layout->interned_name : layout->name;
}

static inline const char *layout_owner_column(const Layout *layout) {
    return layout->owner == OWNER_RUN ? "run_id" : "invocation_id";
}

static inline bool column_has_words(const Column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_ENUM;
}

static inline void *column_in(const Column *column, const void *row) {
    return (char *)row + column->offset;
}

// A text that was left out counts as empty.
static inline const char *column_text(const Column *column, const void *row) {
    const char *text = *(const char *const *)column_in(column, row);
    return text != NULL ? text : "";
}

static inline GArray *layout_rows_of(const Layout *layout, const RunRecord *record) {
    return *(GArray *const *)(const void *)((const char *)record + layout->array_offset);
}

#endif
