#include "lang/demand.h"

#include <string.h>

#include "lang/cluster_keys.h"

enum { MAX_COLUMNS = 64, MAX_POINTS = 1000000 };

const Key demand_keys[] = {
    KEY("repeat", key_duration, Demand, period, "The period after which it starts again.",
        .least = SECOND),
    {"replicas", NULL, .meaning = "A map from times to replicas, such as {0h: 2, 8h: 20}."},
    {"file", NULL, .meaning = "A CSV file of time and replicas, beside the scenario."},
    {"csv", NULL, .meaning = "The text of such a file."},
    {0},
};

static void add_point(Reader *reader, GArray *points, DemandPoint point, Place place) {
    if (points->len > 0 && point.time <= g_array_index(points, DemandPoint, points->len - 1).time)
        reader_fail(reader, place,
                    "this time is not later than the one before; give each once, in order");
    if (points->len == MAX_POINTS)
        reader_fail(reader, place, "more points of demand than the limit of %d", MAX_POINTS);
    g_array_append_val(points, point);
}

// What the rows so far have told.
typedef struct {
    guint time_column, replicas_column;
    guint columns;     // of the header; 0 without one
    bool has_header;   // that names both
    const char *unit;  // of times that are plain numbers
    GDateTime *origin; // the first of the times that are dates
} Layout;

// Semicolons or tabs separate the cells of a row that has any, since its numbers may have commas.
static GPtrArray *split_row(const char *row) {
    int separator = strchr(row, ';') != NULL ? ';' : strchr(row, '\t') != NULL ? '\t' : ',';
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cell = g_string_new("");
    for (bool quoted = false; cells->len < MAX_COLUMNS; row++) {
        if (*row == '"') {
            quoted = !quoted;
        } else if (*row != '\0' && (*row != separator || quoted)) {
            g_string_append_c(cell, *row);
        } else {
            g_ptr_array_add(cells, g_strstrip(g_strdup(cell->str)));
            g_string_truncate(cell, 0);
            if (*row == '\0')
                break;
        }
    }
    while (cells->len > 0 && *(char *)cells->pdata[cells->len - 1] == '\0')
        g_ptr_array_remove_index(cells, cells->len - 1);
    return cells;
}

static void read_header(const GPtrArray *cells, Layout *layout) {
    static const struct {
        const char *word, *unit;
    } times[] = {{"time", NULL}, {"timestamp", NULL}, {"date", NULL},   {"at", NULL},
                 {"ms", "ms"},   {"s", "s"},          {"seconds", "s"}, {"minutes", "m"},
                 {"hours", "h"}, {"days", "d"}};
    bool has_time = false, has_replicas = false;
    Layout found = {0};
    for (guint column = 0; column < cells->len; column++) {
        g_autofree char *title = g_ascii_strdown(cells->pdata[column], -1);
        g_auto(GStrv) words = g_strsplit_set(title, " _-()[]", MAX_COLUMNS);
        for (char **word = words; *word != NULL; word++) {
            size_t row = FIND_ROW(*word, times, COUNT_OF(times));
            if (row < COUNT_OF(times) && (!has_time || found.time_column == column)) {
                has_time = true;
                found.time_column = column;
                found.unit = times[row].unit != NULL ? times[row].unit : found.unit;
            } else if (strcmp(*word, "replicas") == 0) {
                has_replicas = true;
                found.replicas_column = column;
            }
        }
    }
    if (!has_replicas || found.replicas_column == found.time_column)
        found.replicas_column = found.time_column == 0;
    found.columns = cells->len;
    found.has_header = has_time && has_replicas;
    if (has_time || has_replicas)
        *layout = found;
}

static Time read_date(Reader *reader, const Doc *cell, Layout *layout) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *whole = g_strconcat(cell->text,
                                         strlen(cell->text) == strlen("2000-01-01") ? " 00:00:00"
                                         : strlen(cell->text) == strlen("2000-01-01 00:00") ? ":00"
                                                                                            : "",
                                         NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(whole, utc);
    if (date == NULL) {
        reader_fail(reader, cell->place,
                    "'%s' is not a time; write one like 90m, 13:30 or 2025-01-31T13:30:00Z",
                    cell->text);
        return 0;
    }
    if (layout->origin == NULL)
        layout->origin = g_date_time_ref(date);
    return g_date_time_difference(date, layout->origin) / G_TIME_SPAN_MILLISECOND;
}

static Time read_time(Reader *reader, const Doc *cell, Layout *layout) {
    const char *text = cell->text;
    if (strpbrk(text, "-/") != NULL && *text != '-')
        return read_date(reader, cell, layout);
    g_auto(GStrv) clock = g_strsplit(text, ":", 3);
    g_autofree char *spelt = NULL;
    if (g_strv_length(clock) > 1)
        spelt = g_strdup_printf("%sh%sm%ss", clock[0], clock[1], clock[2] != NULL ? clock[2] : "0");
    else if (text[strspn(text, "0123456789.")] != '\0' || strcmp(text, "0") == 0 ||
             layout->unit != NULL)
        spelt = g_strconcat(text, text[strspn(text, "0123456789.")] == '\0' ? layout->unit : NULL,
                            NULL);
    else
        reader_fail(reader, cell->place,
                    "'%s' is a time without a unit; write 90s, or name the unit in a header such "
                    "as 'seconds,replicas'",
                    text);
    Doc duration = doc_excerpt(spelt != NULL ? spelt : "0", cell->place);
    return read_duration(reader, &duration);
}

// Spreadsheets write twelve as 12.0, 12,00 or 1.2E+01. But 12.000 may be thousands.
static int32_t read_replicas(Reader *reader, const char *cell, Place place) {
    const char *point = strpbrk(cell, ".,");
    g_autofree char *text = g_strdelimit(g_strdup(cell), ",", '.');
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    bool ambiguous = point != NULL && strlen(point) == strlen(".000");
    if (!ambiguous && g_ascii_isdigit(*text) && *end == '\0' && number <= MAX_PODS &&
        number == (int32_t)number)
        return (int32_t)number;
    Doc doc = doc_excerpt(cell, place);
    doc.key = "replicas";
    return (int32_t)read_integer(reader, &doc, 0, MAX_PODS);
}

static void read_row_of(Reader *reader, const GPtrArray *cells, Place place, Layout *layout,
                        GArray *points) {
    if (cells->len <= MAX(layout->time_column, layout->replicas_column) ||
        (cells->len > 2 && !layout->has_header)) {
        reader_fail(reader, place,
                    "a row is a time and a number of replicas, as in '90m,12'; other columns need "
                    "a header that names 'time' and 'replicas'");
        return;
    }
    if (layout->has_header && cells->len > layout->columns)
        reader_fail(reader, place,
                    "this row has more cells than the header; write numbers without commas");
    Doc time = doc_excerpt(cells->pdata[layout->time_column], place);
    Time at = read_time(reader, &time, layout);
    add_point(
        reader, points,
        (DemandPoint){at, read_replicas(reader, cells->pdata[layout->replicas_column], place)},
        place);
}

static bool has_number(const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++)
        if (g_ascii_isdigit(*(const char *)cells->pdata[i]))
            return true;
    return false;
}

static void read_csv(Reader *reader, const Doc *doc, GArray *points) {
    Layout layout = {.replicas_column = 1};
    Place place = doc->place;
    for (const char *at = read_text(reader, doc); *at != '\0' && reader_ok(reader); place.line++) {
        size_t length = strcspn(at, "\r\n");
        g_autofree char *row = g_strndup(at, *at == '#' ? 0 : length);
        at += length + (at[length] == '\r');
        at += *at == '\n';
        if (*row == '\0')
            continue;
        g_autoptr(GPtrArray) cells = split_row(row);
        if (points->len == 0 && !has_number(cells))
            read_header(cells, &layout);
        else if (cells->len > 0)
            read_row_of(reader, cells, place, &layout, points);
    }
    g_clear_pointer(&layout.origin, g_date_time_unref);
}

static void read_pattern(Reader *reader, const Doc *doc, GArray *points) {
    for (guint i = 0; read_is(reader, doc, DOC_MAP) && i < doc->count; i++) {
        Doc time = doc_key(doc->items[i]);
        Time at = read_duration(reader, &time);
        add_point(reader, points,
                  (DemandPoint){at, (int32_t)read_integer(reader, doc->items[i], 0, MAX_PODS)},
                  time.place);
    }
}

Demand *read_demand(Reader *reader, const Doc *doc) {
    Demand *demand = ARENA_NEW(reader->arena, Demand);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(DemandPoint));
    const Doc *pattern = doc_get(doc, "replicas"), *csv = doc_get(doc, "csv");
    read_keys(reader, doc, demand_keys, demand);
    if ((pattern == NULL) == (csv == NULL) || doc_get(doc, "file") != NULL)
        reader_fail(reader, doc->place,
                    "a demand has one of 'replicas', 'file' and 'csv', as in {repeat: 24h, "
                    "replicas: {0h: 2, 8h: 20}}");
    else if (pattern != NULL)
        read_pattern(reader, pattern, points);
    else
        read_csv(reader, csv, points);
    if (points->len == 0) {
        reader_fail(reader, (csv != NULL ? csv : doc)->place,
                    "this demand is empty; give at least one time and its replicas");
        return demand;
    }
    demand->count = points->len;
    demand->points = memcpy(ARENA_ARRAY(reader->arena, DemandPoint, points->len), points->data,
                            points->len * sizeof(DemandPoint));
    if (demand->period != 0 && demand->points[demand->count - 1].time >= demand->period)
        reader_fail(reader, doc_get(doc, "repeat")->place,
                    "'repeat' must be longer than the last time, %s",
                    duration_text(demand->points[demand->count - 1].time).text);
    return demand;
}
