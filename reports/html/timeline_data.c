#include "reports/html/timeline_data.h"

#include <inttypes.h>

#include "reports/format/escape.h"
#include "reports/plot/overview.h"
#include "runner/parting.h"

enum { MOST_LANES = 500, MOST_SPANS = 20000, MOST_SAMPLES = 2000, MOST_MARKS = 2000 };

#define JSON(out, form, ...) ESCAPE_FILL((out), ESCAPE_JSON, (form), __VA_ARGS__)

// Before an array's next item.
static GString *next(GString *out) {
    return out->str[out->len - 1] != '[' ? g_string_append_c(out, ',') : out;
}

void timeline_data_append_states(GString *out) {
    g_string_append(out, "<template id=states>[");
    for (const ShownStateInfo *state = shown_states; state < shown_states + SHOWN_STATES; state++)
        g_string_append_printf(next(out), "[\"%s\",\"#%06x\",\"#%06x\"]", state->words,
                               state->colour, ink_on(state->colour));
    g_string_append(out, "]</template>\n");
}

// Returns how many spans it has.
static guint append_lane(GString *out, const Lane *lane, const ShortNames *names) {
    g_autofree char *short_name = short_names_apply(names, lane->name);
    JSON(next(out), "[\"{}\",\"{}\",\"{}{}{}\",[", short_name, lane->name, lane->pool,
         *lane->zone != '\0' ? ", zone " : "", lane->zone);
    guint count = 0;
    for (Track track = 0; track < TRACKS; track++) {
        const GArray *spans = lane->spans[track];
        if (spans->len == 0)
            continue;
        JSON(next(out), "[\"{}\",[", track_names[track]);
        for (guint i = 0; i < spans->len; i++) {
            const Span *span = &g_array_index(spans, Span, i);
            g_auto(GStrv) wordings = span_wordings(span);
            g_string_append_printf(next(out), "[%" PRId64 ",%" PRId64 ",%u", span->from, span->to,
                                   span->state);
            if (!g_str_equal(wordings[0], shown_states[span->state].words))
                JSON(out, ",\"{}\"", wordings[0]);
            g_string_append_c(out, ']');
        }
        count += spans->len;
        g_string_append(out, "]]");
    }
    g_string_append(out, "]]");
    return count;
}

static void append_lanes(GString *out, const Timeline *timeline, const ShortNames *names,
                         const char *const *chosen) {
    g_autoptr(GPtrArray) lanes = timeline_lanes_named(timeline, chosen);
    g_autoptr(GPtrArray) matter = timeline_lanes_that_matter(timeline);
    const GPtrArray *const lists[] = {timeline->lanes->len > MOST_FULL_LANES ? matter : lanes,
                                      timeline->lanes};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (guint i = 0; i < MIN(lists[list]->len, MOST_LANES); i++)
            timeline_pick_lane(timeline, ((const Lane *)lists[list]->pdata[i])->name, lanes);
    g_string_append_printf(out, ",\"machines\":%u,\"lanes\":[", timeline->lanes->len);
    for (guint i = 0, spans = 0; i < MIN(lanes->len, MOST_LANES) && spans < MOST_SPANS; i++)
        spans += append_lane(out, lanes->pdata[i], names);
    g_string_append_c(out, ']');
}

// Of very many samples, the lowest, the highest and the last of each stretch.
static void append_samples(GString *out, const GArray *samples) {
    const Sample *all = &g_array_index(samples, Sample, 0);
    const guint stride = samples->len / MOST_SAMPLES + 1;
    for (guint first = 0; first < samples->len; first += stride) {
        const guint end = MIN(first + stride, samples->len);
        guint low = first, high = first;
        for (guint i = first; i < end; i++) {
            low = all[i].value < all[low].value ? i : low;
            high = all[i].value > all[high].value ? i : high;
        }
        for (guint i = first; i < end; i++)
            if (i == low || i == high || i == end - 1)
                g_string_append_printf(next(out), "[%" PRId64 ",%" PRId64 "]", all[i].time,
                                       all[i].value);
    }
}

static void append_gauges(GString *out, const Timeline *timeline) {
    static const char *const names[GAUGES] = {
        "wanted machines", "existing machines", "running machines", "ready pods",
        "pending pods",    "cordoned nodes",    "draining nodes",   "preserved machines"};
    g_string_append(out, ",\"gauges\":[");
    for (Gauge gauge = 0; gauge < GAUGES; gauge++) {
        if (timeline->gauges[gauge]->len == 0 ||
            (gauge >= GAUGE_CORDONED && timeline->lanes->len <= MOST_FULL_LANES))
            continue;
        JSON(next(out), "[\"{}\",[", names[gauge]);
        append_samples(out, timeline->gauges[gauge]);
        g_string_append(out, "]]");
    }
    g_string_append_c(out, ']');
}

static void append_mark(GString *out, const ShortNames *names, Time time, Duration lasts,
                        const char *type, const char *text) {
    g_string_append_printf(next(out), "[%" PRId64 ",%" PRId64, time, lasts);
    g_autofree char *shorter = short_names_apply(names, text);
    JSON(out, ",\"{}\",\"{}\"]", type, shorter);
}

static void append_marks(GString *out, const Timeline *timeline, const ShortNames *names) {
    static const char *const types[MARK_TYPES] = {"step", "fault", "gap", "violation"};
    guint counts[MARK_TYPES] = {0};
    for (guint i = 0; i < timeline->marks->len; i++) {
        const Mark *mark = &g_array_index(timeline->marks, Mark, i);
        g_autofree char *text = g_strconcat(
            mark->text, mark->type == MARK_VIOLATION && *mark->object != '\0' ? ": " : NULL,
            mark->object, NULL);
        if (++counts[mark->type] <= MOST_MARKS)
            append_mark(out, names, mark->time, mark->lasts, types[mark->type],
                        counts[mark->type] < MOST_MARKS ? text
                                                        : "later ones like this are left out");
    }
    const Time duration = timeline->record->duration;
    if (timeline->end > duration)
        append_mark(out, names, duration, timeline->end - duration, "gap", "overtime");
}

void timeline_data_append(GString *out, const RunRecord *const *runs, size_t count,
                          const char *const *lanes) {
    g_autoptr(ShortNames) names = short_names_new(runs, count);
    Parting parting;
    const bool part = count > 1 && runs_part(runs[0], runs[1], &parting);
    g_string_append_printf(out,
                           "<div class=timeline><script type=application/json>{\"origin\":%" PRId64
                           ",\"end\":%" PRId64 ",\"runs\":[",
                           runs[0]->origin,
                           MAX(run_record_end(runs[0]), run_record_end(runs[count - 1])));
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Timeline) timeline = timeline_new(runs[i], NULL);
        JSON(next(out), "{\"title\":\"{} {}\",\"marks\":[",
             count == 1 ? "" : overview_name_of(runs[i], runs[0]),
             count == 1 ? "" : runs[i]->profiles);
        append_marks(out, timeline, names);
        if (part) {
            g_autofree char *state = parting_describe(&parting, i);
            g_autofree char *text = g_strconcat("the runs diverge: ", state, NULL);
            append_mark(out, names, parting.time, 0, "parting", text);
        }
        g_string_append_c(out, ']');
        append_lanes(out, timeline, names, lanes);
        append_gauges(out, timeline);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "]}</script></div>\n");
}
