// A struct goes as its bytes, followed by its texts. Forked processes agree on all but pointers.
#include "reports/store/pack.h"

#include <string.h>

void pack_row(GByteArray *out, const Layout *layout, const void *row) {
    g_byte_array_append(out, row, (guint)layout->row_size);
    for (size_t i = 0; i < layout->column_count; i++) {
        if (layout->columns[i].type != COLUMN_TEXT)
            continue;
        const char *text = column_text(&layout->columns[i], row);
        g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
    }
}

void pack_record(GByteArray *out, const RunRecord *record) {
    pack_row(out, &run_layout, record);
    for (const Layout *const *layout = layouts_of_run; *layout != NULL; layout++) {
        const GArray *rows = layout_rows_of(*layout, record);
        g_byte_array_append(out, (const guint8 *)&rows->len, sizeof rows->len);
        for (guint i = 0; i < rows->len; i++)
            pack_row(out, *layout, rows->data + i * (*layout)->row_size);
    }
}

void unpack_bytes(const guint8 **at, void *to, size_t size) {
    memcpy(to, *at, size);
    *at += size;
}

void unpack_row(const guint8 **at, const Layout *layout, void *row) {
    unpack_bytes(at, row, layout->row_size);
    for (size_t i = 0; i < layout->column_count; i++) {
        if (layout->columns[i].type != COLUMN_TEXT)
            continue;
        const char *text = (const char *)*at;
        *(const char **)column_in(&layout->columns[i], row) = text;
        *at += strlen(text) + 1;
    }
}

RunRecord *unpack_record(const guint8 **at) {
    RunRecord *record = run_record_new();
    RunRecord head;
    unpack_row(at, &run_layout, &head);
    layout_copy_texts(&run_layout, &head, record->strings);
    head.strings = record->strings;
    for (const Layout *const *layout = layouts_of_run; *layout != NULL; layout++) {
        GArray *rows = layout_rows_of(*layout, record);
        memcpy((char *)&head + (*layout)->array_offset, &rows, sizeof(GArray *));
        guint count;
        unpack_bytes(at, &count, sizeof count);
        g_array_set_size(rows, count);
        for (guint i = 0; i < count; i++) {
            void *row = rows->data + i * (*layout)->row_size;
            unpack_row(at, *layout, row);
            layout_copy_texts(*layout, row, record->strings);
        }
    }
    *record = head;
    return record;
}
