#include "config.h"

#include "analysis/search/explore.h"

#include <sys/resource.h>

#include "analysis/search/findings.h"
#include "lang/schedule.h"
#include "model/objects/field.h"

// Of this process and its finished children.
static double cpu_seconds(void) {
    const int parts[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct rusage usage = {0};
        getrusage(parts[i], &usage);
        seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    }
    return seconds;
}

static void describe_delays(GString *out, Duration longest, bool exhaustive) {
    g_string_append(out, exhaustive ? "delays of " : "delays up to ");
    for (size_t i = 0; exhaustive && i < COUNT_OF(menu_delays) && menu_delays[i] < longest; i++)
        g_string_append_printf(out, "%s, ", duration_text(menu_delays[i]).text);
    g_string_append_printf(out, "%s; ", duration_text(longest).text);
}

static void describe_menu(GString *out, const Case *c, bool exhaustive) {
    const ExploreBounds *bounds = &c->explore;
    size_t empty_length = out->len;
    if ((bounds_allow(bounds) & MAY(DELAY)) != 0)
        describe_delays(out, bounds->max_delay, exhaustive);
    if ((bounds_allow(bounds) & MAY(FAIL_BEFORE)) != 0)
        g_string_append(out, "failed and unanswered requests; ");
    if ((bounds_allow(bounds) & MAY(KILL)) != 0)
        g_string_append_printf(out, "crashes of %s %s; ", exhaustive ? "0s or" : "up to",
                               duration_text(bounds->max_down).text);
    if ((bounds_allow(bounds) & MAY(PICK)) != 0)
        g_string_append(out, "ties; ");
    bool has_window = false;
    for (size_t i = 0; i < c->step_count; i++)
        has_window |= c->steps[i].at.length > 0;
    if (has_window && exhaustive)
        g_string_append_printf(out, "step windows at %d times; ", MENU_WINDOW_PARTS + 1);
    else if (has_window)
        g_string_append(out, "step windows; ");
    if (out->len == empty_length)
        g_string_append(out, "none allowed");
    else
        g_string_truncate(out, out->len - strlen("; "));
}

static char *describe_coverage(const Case *c, const SearchPlan *plan, const SearchResult *result) {
    GString *out = g_string_new(NULL);
    if (plan->shards > 1)
        g_string_append_printf(out, "Shard %u of %u of ", plan->shard, plan->shards);
    if (plan->depth == 0)
        g_string_append_printf(out, "a random sample of schedules with up to %d",
                               c->explore.max_deviations);
    else
        g_string_append_printf(out, "every combination of up to %u", result->depth_covered);
    out->str[0] = g_ascii_toupper(out->str[0]);
    bool one =
        (plan->depth == 0 ? (uint32_t)c->explore.max_deviations : result->depth_covered) == 1;
    g_string_append_printf(out, " deviation%s (", one ? "" : "s");
    describe_menu(out, c, plan->depth > 0);
    g_string_append_printf(out, "). The plain run has %" G_GUINT64_FORMAT " places to deviate.",
                           result->targets);
    if (result->depth_covered < plan->depth)
        g_string_append_printf(out, " Depth %u was not finished.", result->depth_covered + 1);
    if (plan->depth > 0)
        g_string_append(out, " Other amounts and longer combinations were not tried.");
    if (result->end == SEARCH_INTERRUPTED)
        g_string_append(out, " The search was interrupted.");
    else if (result->end == SEARCH_OUT_OF_TIME && (plan->depth > 0 || plan->runs > 0))
        g_string_append(out, " The time ran out.");
    return g_string_free(out, FALSE);
}

static SearchRecord *record_of(const Case *c, const SearchPlan *plan, const SearchResult *result) {
    g_autofree char *coverage = describe_coverage(c, plan, result);
    SearchRecord *record = search_record_of_case(c);
    record->coverage = search_record_intern(record, coverage);

    record->seed = plan->seed;
    record->shard = GREATER(plan->shard, 1);
    record->shards = GREATER(plan->shards, 1);
    record->depth = plan->depth;
    record->runs = (int64_t)result->runs;
    record->violating_runs = (int64_t)result->violating_runs;
    record->complete = result->end != SEARCH_INTERRUPTED && result->depth_covered == plan->depth;
    return record;
}

SearchRecord *explore_case(Runner *runner, const Case *c, const SearchPlan *plan, GHashTable *known,
                           GError **error) {
    gint64 began_us = g_get_monotonic_time();
    double cpu_before = cpu_seconds();
    CaseSubject subject;
    case_subject_init(&subject, runner, c);
    SearchResult result;
    Schedule fatal;
    if (!search_run(&subject.subject, plan, &result, &fatal, error)) {
        g_autoptr(Doc) schedule = schedule_to_document(c, &fatal);
        g_autofree char *line = doc_to_line(schedule);
        if (fatal.count > 0)
            g_prefix_error(error, "with `schedule: %s`, ", line);
        g_prefix_error(error, "%s: ", c->scenario->path);
        return NULL;
    }
    SearchRecord *record = record_of(c, plan, &result);
    findings_add(record, &subject, result.sightings, known);
    g_array_unref(result.sightings);
    record->seconds = (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
    record->cpu_seconds = cpu_seconds() - cpu_before;
    return record;
}
