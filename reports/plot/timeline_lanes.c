// Choosing among a timeline's lanes, and the words of their spans.
#include <string.h>

#include "reports/plot/timeline.h"

// A name may also be the end of a real one, as pictures show it.
static bool is_named(const char *pattern, const char *name) {
    pattern += g_str_has_prefix(pattern, "…") ? strlen("…") : 0;
    g_autofree char *ending = g_strconcat("*-", pattern, NULL);
    return g_pattern_match_simple(pattern, name) ||
           (strchr(pattern, '-') == NULL && g_pattern_match_simple(ending, name));
}

GPtrArray *timeline_lanes_named(const Timeline *timeline, const char *const *names) {
    GPtrArray *lanes = g_ptr_array_new();
    for (guint i = 0; names != NULL && i < timeline->lanes->len; i++) {
        Lane *lane = timeline->lanes->pdata[i];
        const char *const *name = names;
        while (*name != NULL && g_hash_table_lookup(timeline->by_name, *name) != lane &&
               !is_named(*name, lane->name))
            name++;
        if (*name != NULL)
            g_ptr_array_add(lanes, lane);
    }
    return lanes;
}

void timeline_pick_lane(const Timeline *timeline, const char *name, GPtrArray *lanes) {
    Lane *lane = g_hash_table_lookup(timeline->by_name, name);
    if (lane != NULL && !g_ptr_array_find(lanes, lane, NULL))
        g_ptr_array_add(lanes, lane);
}

static bool had_trouble(const Lane *lane) {
    for (guint i = 0; i < lane->spans[TRACK_MACHINE]->len; i++) {
        const ShownState state = g_array_index(lane->spans[TRACK_MACHINE], Span, i).state;
        if (state >= SHOWS_IN_PLACE_FAILED && state <= SHOWS_CRASH_LOOP)
            return true;
    }
    return lane->spans[TRACK_PRESERVE]->len > 0;
}

GPtrArray *timeline_lanes_that_matter(const Timeline *timeline) {
    GPtrArray *lanes = g_ptr_array_new();
    for (MarkType type = MARK_TYPES; type-- > 0;) {
        for (guint i = 0; i < timeline->marks->len; i++) {
            const Mark *mark = &g_array_index(timeline->marks, Mark, i);
            if (mark->type == type) {
                timeline_pick_lane(timeline, mark->object, lanes);
                timeline_pick_lane(timeline, mark->other, lanes);
            }
        }
    }
    for (guint i = 0; i < timeline->lanes->len; i++)
        if (had_trouble(timeline->lanes->pdata[i]))
            timeline_pick_lane(timeline, ((Lane *)timeline->lanes->pdata[i])->name, lanes);
    return lanes;
}

GStrv span_wordings(const Span *span) {
    const char *words = shown_states[span->state].words, *detail = span->detail;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *full = NULL;
    const char *pods = g_str_equal(detail, "1") ? "pod" : "pods";
    if (span->state == SHOWS_BUSY) {
        full = g_strdup_printf("%s %s", detail, pods);
        words = detail;
    } else if (span->state == SHOWS_EMPTY) {
        full = g_strdup("Ready, no pods");
        words = "no pods";
    } else if (span->state == SHOWS_OLD_RUNNING) {
        full = g_strdup(words);
        words = shown_states[SHOWS_RUNNING].words;
    } else if (*detail == '\0') {
        full = g_strdup(words);
    } else if (shown_states[span->state].track == TRACK_NODE) {
        full = g_strdup_printf("%s, with %s %s", words, detail, pods);
    } else {
        full =
            g_strdup_printf(span->state == SHOWS_CORDONED ? "%s by %s" : "%s: %s", words, detail);
    }
    g_strv_builder_add(builder, full);
    g_strv_builder_add(builder, words);
    return g_strv_builder_end(builder);
}
