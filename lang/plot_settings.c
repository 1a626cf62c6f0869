#include "lang/plot_settings.h"

#include "lang/yaml/schema.h"
#include "lang/yaml/syntax.h"

const char *parse_zoom(const char *text, Zoom *zoom) {
    *zoom = (Zoom){.mode = g_str_equal(text, "none") ? ZOOM_NONE : ZOOM_ON_CAUSE};
    if (zoom->mode == ZOOM_NONE || g_str_equal(text, "auto"))
        return NULL;
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    if (g_strv_length(ends) != 2)
        return "write two times, as in 59s..1m5s, or else auto or none";
    zoom->mode = ZOOM_ON_WINDOW;
    const char *problem = parse_duration(g_strstrip(ends[0]), &zoom->from);
    if (problem == NULL)
        problem = parse_duration(g_strstrip(ends[1]), &zoom->to);
    if (problem == NULL && (zoom->from < 0 || zoom->to <= zoom->from))
        problem = "it must start at 0s or later, and end after it starts";
    return problem;
}

const char *parse_plot_size(const char *text, PlotSize *size) {
    *size = g_str_equal(text, "slide") ? (PlotSize){1280, 720} : (PlotSize){0};
    if (size->width > 0 || g_str_equal(text, "page"))
        return NULL;
    g_auto(GStrv) sides = g_strsplit(text, "x", 0);
    guint64 width = 0, height = 0;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, 200, 8000, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, 200, 8000, &height, NULL))
        return "write slide, page, or a width and a height from 200 to 8000 pixels, as in "
               "1920x1080";
    *size = (PlotSize){(int)width, (int)height};
    return NULL;
}

const char *parse_panel(const char *text, Panels *panels) {
    static const char *const words[] = {"lanes", "replicas", "pods", "cause"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (g_str_equal(words[i], text)) {
            *panels |= 1U << i;
            return NULL;
        }
    }
    return "the panels are lanes, replicas, pods and cause";
}

const char *parse_grouping(const char *text, Grouping *grouping) {
    *grouping = g_str_equal(text, "zone") ? GROUP_BY_ZONE : GROUP_BY_POOL;
    return *grouping == GROUP_BY_ZONE || g_str_equal(text, "pool") ? NULL : "write pool or zone";
}

static void complain_of(Reader *reader, const Doc *doc, const char *what, const char *problem) {
    if (problem != NULL)
        reader_fail(reader, doc->place, "'%s' is no %s: %s", read_text(reader, doc), what, problem);
}

static void read_zoom(Reader *reader, const Doc *doc, const Key *key, void *member) {
    complain_of(reader, doc, "window", parse_zoom(read_text(reader, doc), member));
}

static void read_size(Reader *reader, const Doc *doc, const Key *key, void *member) {
    complain_of(reader, doc, "size", parse_plot_size(read_text(reader, doc), member));
}

static void read_grouping(Reader *reader, const Doc *doc, const Key *key, void *member) {
    complain_of(reader, doc, "group", parse_grouping(read_text(reader, doc), member));
}

static void read_panels(Reader *reader, const Doc *doc, const Key *key, void *member) {
    for (guint i = 0; i < doc_length(doc); i++)
        complain_of(reader, doc_item(doc, i), "panel",
                    parse_panel(read_text(reader, doc_item(doc, i)), member));
}

static void read_lanes(Reader *reader, const Doc *doc, const Key *key, void *member) {
    const char **lanes = ARENA_ARRAY(reader->arena, const char *, doc_length(doc) + 1);
    for (guint i = 0; i < doc_length(doc); i++)
        lanes[i] = reader_keep(reader, read_text(reader, doc_item(doc, i)));
    *(const char *const **)member = lanes;
}

static const KeyType key_zoom = {read_zoom, SCHEMA_TEXT, NULL};
static const KeyType key_lanes = {read_lanes, SCHEMA_TEXTS, NULL};
static const KeyType key_size = {read_size, SCHEMA_TEXT, NULL};
static const KeyType key_panels = {read_panels, SCHEMA_TEXTS, NULL};
static const KeyType key_grouping = {read_grouping, SCHEMA_TEXT, NULL};

// clang-format off
const Key plot_keys[] = {
    KEY("window", key_zoom, PlotSettings, zoom, "Of the zoomed panel: FROM..TO, none, or by default auto, for a violation's cause."),
    KEY("lanes", key_lanes, PlotSettings, lanes, "The machines and nodes that get a lane. A name may hold *."),
    KEY("title", key_text, PlotSettings, title, "In place of the scenario's name."),
    KEY("size", key_size, PlotSettings, size, "slide, WIDTHxHEIGHT in pixels, or by default page."),
    KEY("panels", key_panels, PlotSettings, panels, "Any of lanes, replicas, pods and cause."),
    KEY("group", key_grouping, PlotSettings, grouping, "What lanes are grouped by: pool or zone."),
    {0},
};
// clang-format on
