// What the tables and views of the results database hold, for `scalerace list database`.
#ifndef REPORTS_STORE_COLUMNS_H
#define REPORTS_STORE_COLUMNS_H

typedef struct {
    const char *table;
    const char *columns; // separated by commas; empty if the meaning is the whole table's
    const char *meaning;
} ColumnMeaning;

extern const ColumnMeaning column_meanings[]; // ends with a NULL table

#endif
