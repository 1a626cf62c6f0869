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

static void read_zoom(Reader *reader, const Doc *doc, const Key *key, void *member) {
    const char *text = read_text(reader, doc);
    const char *problem = parse_zoom(text, member);
    if (problem != NULL)
        reader_fail(reader, doc->place, "'%s' is no window: %s", text, problem);
}

static void read_lanes(Reader *reader, const Doc *doc, const Key *key, void *member) {
    const char **lanes = ARENA_ARRAY(reader->arena, const char *, doc_length(doc) + 1);
    for (guint i = 0; i < doc_length(doc); i++)
        lanes[i] = reader_keep(reader, read_text(reader, doc_item(doc, i)));
    *(const char *const **)member = lanes;
}

static const KeyType key_zoom = {read_zoom, SCHEMA_TEXT, NULL};
static const KeyType key_lanes = {read_lanes, SCHEMA_TEXTS, NULL};

// clang-format off
const Key plot_keys[] = {
    KEY("window", key_zoom, PlotSettings, zoom, "Of the zoomed panel: FROM..TO, none, or by default auto, for a violation's cause."),
    KEY("lanes", key_lanes, PlotSettings, lanes, "The machines and nodes that get a lane. A name may hold *."),
    {0},
};
// clang-format on
