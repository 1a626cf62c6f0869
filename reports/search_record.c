#include "reports/search_record.h"

#include <inttypes.h>

#include "analysis/search/inventor.h"
#include "lang/policy_text.h"
#include "lang/schedule.h"
#include "model/objects/field.h"
#include "reports/format/wording.h"

static void begin_item(GString *out, const char *separator) {
    if (out->len > 0)
        g_string_append(out, separator);
}

static void append_invention(GString *out, const Case *c, const Deviation *invention) {
    g_autoptr(Doc) parts = invention_document(c, invention);
    for (guint i = 0; i < parts->count; i++) {
        Doc *part = parts->items[i];
        const Doc *owner =
            move_is_setting(move_of(invention)) && move_of(invention)->object != SETS_SCENARIO
                ? doc_get(setting_place(c->document, invention), "name")
                : NULL;
        begin_item(out, "\n");
        if (doc_get(part, "at") != NULL)
            g_string_append_printf(out, "at %s, ", doc_get(part, "at")->text);
        else
            g_string_append_printf(out, "%s has ", owner != NULL ? owner->text : "the cluster");
        doc_remove(part, "at");
        doc_remove(part, "optional");
        g_autofree char *line = doc_to_line(part);
        g_string_append_len(out, line + 1, (gssize)strlen(line) - 2);
    }
}

// Inventions come first, in order of time.
static gint story_order(gconstpointer first, gconstpointer second) {
    const Deviation *a = first, *b = second;
    Time x = a->kind == DEVIATION_INVENTED ? a->amount : FOREVER;
    Time y = b->kind == DEVIATION_INVENTED ? b->amount : FOREVER;
    return (x > y) - (x < y);
}

static GArray *in_story_order(const Schedule *schedule) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Deviation));
    g_array_sort(g_array_append_vals(list, schedule->deviations, (guint)schedule->count),
                 story_order);
    return list;
}

char *schedule_describe(const Case *c, const Schedule *schedule) {
    GString *out = g_string_new(NULL);
    g_autoptr(GArray) list = in_story_order(schedule);
    g_autoptr(Scenario) story =
        schedule_select(schedule, DEVIATION_INVENTED) != 0 ? story_scenario(c, schedule) : NULL;
    for (guint i = 0; i < list->len; i++) {
        const Deviation *deviation = &g_array_index(list, Deviation, i);
        if (deviation->kind == DEVIATION_INVENTED) {
            append_invention(out, c, deviation);
            continue;
        }
        g_autofree char *line = deviation_describe(story != NULL ? story->cases : c, deviation);
        begin_item(out, "\n");
        g_string_append(out, line);
    }
    return g_string_free(out, FALSE);
}

static char *describe_mechanism(const Deviation *deviation) {
    static const char *const mishaps[MISHAP_COUNT] = {[MISHAP_SLOW] = "a delay in",
                                                      [MISHAP_FAILED] = "a failed request of",
                                                      [MISHAP_UNANSWERED] = "a lost answer to",
                                                      [MISHAP_KILLED] = "a crash of"};
    Site site = deviation->site;
    if (deviation->kind == DEVIATION_INVENTED)
        return g_strndup(move_of(deviation)->text, strcspn(move_of(deviation)->text, ":"));
    if (site.verb == VERB_STEP)
        return g_strdup("the time of a step");
    const char *process = actor_process_name((Actor)site.actor);
    process = *process != '\0' ? process : actor_info[site.actor].name;
    if (site.verb == VERB_WATCH)
        return g_strdup_printf("a late %s cache in %s", kind_info[site.kind].name, process);
    return g_strdup_printf(
        "%s %s", deviation->kind == DEVIATION_PICK ? "a tie in" : mishaps[mishap_of(deviation)],
        process);
}

char *route_describe(const Route *route) {
    GString *out = g_string_new(NULL);
    g_autoptr(GArray) list = in_story_order(&route->schedule);
    for (guint i = 0; i < list->len; i++) {
        g_autofree char *mechanism = describe_mechanism(&g_array_index(list, Deviation, i));
        begin_item(out, i + 1 < list->len ? ", " : " and ");
        g_string_append(out, mechanism);
    }
    return g_string_free(g_string_append(out, route->has_fault ? "" : ", with no fault"), FALSE);
}

static const char *keep(SearchRecord *record, char *text) {
    const char *kept = search_record_intern(record, text);
    g_free(text);
    return kept;
}

static const char *keep_lines(SearchRecord *record, const GPtrArray *lines) {
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        begin_item(out, "\n");
        g_string_append(out, lines->pdata[i]);
    }
    return keep(record, g_string_free(out, FALSE));
}

static void add_finding(SearchRecord *record, Finding *finding) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < finding->routes->len; i++) {
        g_autofree char *route = route_describe(&g_array_index(finding->routes, Route, i));
        if (!g_ptr_array_find_with_equal_func(others, route, g_str_equal, NULL))
            g_ptr_array_add(others, g_steal_pointer(&route));
    }
    g_ptr_array_remove_index(others, 0); // the finding's own
    const Draft *draft = finding->draft;
    FindingRecord added = {
        .check = search_record_intern(record, finding->info.check),
        .cause = search_record_intern(record, finding->info.name),
        .harm = finding->info.of_expectation ? "" : harm_words[finding->info.harm],
        .fix = finding_fix_name(finding),
        .status = finding->status,
        .runs = (int64_t)finding->runs,
        .needs_no_fault = !finding_needs_fault(finding),
        .deviations = keep(record, schedule_describe(draft_case(draft), &draft->schedule)),
        .also_by = keep_lines(record, others),
        .library = keep_lines(record, finding->library),
        .steps_text = search_record_intern(record, finding->steps_text),
        .file = "",
        .steps_file = "",
        .run = g_steal_pointer(&finding->run),
        .violation = finding->violation};
    g_array_append_val(record->findings, added);
}

static void append_delays(GString *out, Duration longest, bool exhaustive) {
    g_string_append(out, exhaustive ? "delays of " : "delays up to ");
    for (size_t i = 0; exhaustive && i < COUNT_OF(menu_delays) && menu_delays[i] < longest; i++)
        g_string_append_printf(out, "%s, ", duration_text(menu_delays[i]).text);
    g_string_append_printf(out, "%s; ", duration_text(longest).text);
}

static void append_menu(GString *out, const Case *c, bool exhaustive) {
    const ExploreBounds *bounds = &c->explore;
    size_t empty_length = out->len;
    if ((bounds_allow(bounds) & MAY(DELAY)) != 0)
        append_delays(out, bounds->max_delay, exhaustive);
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

static bool has_untried_finding(const Exploration *exploration) {
    for (guint i = 0; i < exploration->findings->len; i++) {
        const Finding *finding = exploration->findings->pdata[i];
        if (!finding->cures.tried && finding->draft->reason != REASON_COUNT)
            return true;
    }
    return false;
}

static char *describe_coverage(const Exploration *exploration) {
    const SearchPlan *plan = &exploration->plan.search;
    const Coverage *coverage = &exploration->coverage;
    const ExploreBounds *bounds = &exploration->c->explore;
    uint32_t most = plan->depth == 0 ? (uint32_t)bounds->max_deviations : coverage->depth;
    GString *out = g_string_new(NULL);
    if (plan->shards > 1)
        g_string_append_printf(out, "Shard %u of %u of ", plan->shard, plan->shards);
    if (exploration->inventor != NULL)
        g_string_append_printf(
            out, "a random sample of stories with up to %d steps and settings of %zu sorts, and",
            bounds->max_steps, inventor_move_count(exploration->inventor));
    else
        g_string_append(out, plan->depth == 0 ? "a random sample of schedules with"
                                              : "every combination of");
    out->str[0] = g_ascii_toupper(out->str[0]);
    g_string_append_printf(out, " up to %u deviation%s (", most, plural(most));
    append_menu(out, exploration->c, plan->depth > 0);
    g_string_append_printf(out, "). The plain run has %" PRIu64 " places to deviate.",
                           coverage->places);
    if (coverage->depth < plan->depth)
        g_string_append_printf(out, " Depth %u was not finished.", coverage->depth + 1);
    if (plan->depth > 0)
        g_string_append(out, " Other amounts and longer combinations were not tried.");
    if (coverage->end == SEARCH_INTERRUPTED)
        g_string_append(out, " The search was interrupted.");
    else if (coverage->end == SEARCH_OUT_OF_TIME && (plan->depth > 0 || plan->runs > 0))
        g_string_append(out, " The time ran out.");
    if (exploration->cut_short)
        g_string_append(out, " There was no time to shrink every finding in full.");
    else if (has_untried_finding(exploration))
        g_string_append(out, " Fixes are tried on a long finding only under --save or --known.");
    return g_string_free(out, FALSE);
}

static gint alphabetically(gconstpointer first, gconstpointer second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static void add_probes_and_vacuities(SearchRecord *record, const Exploration *exploration) {
    g_autoptr(GPtrArray) probes = g_ptr_array_new();
    for (size_t i = 0; i < probe_count(); i++)
        if (probe_set_has(&exploration->coverage.probes, i))
            g_ptr_array_add(probes, (char *)probe_name(i));
    g_ptr_array_sort(probes, alphabetically);
    record->probes = keep_lines(record, probes);

    g_autoptr(GPtrArray) untested = g_ptr_array_new_with_free_func(g_free);
    const GArray *remarks = exploration->own_run->remarks;
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type == REMARK_VACUOUS && remark->fails)
            g_ptr_array_add(untested, g_strdup_printf("%s:%d: %s", record->path, remark->line,
                                                      remark->message));
    }
    record->untested = keep_lines(record, untested);
}

SearchRecord *search_record_of(Exploration *exploration) {
    const Case *c = exploration->c;
    const SearchPlan *plan = &exploration->plan.search;
    const Coverage *coverage = &exploration->coverage;
    SearchRecord *record = search_record_new();
    record->path = search_record_intern(record, c->scenario->path);
    record->scenario = search_record_intern(record, c->scenario->name);
    record->case_name = search_record_intern(record, c->name);
    record->profiles = keep(record, policy_summary(c));
    record->line = c->line;
    record->seed = plan->seed;
    record->shard = GREATER(plan->shard, 1);
    record->shards = GREATER(plan->shards, 1);
    record->depth = plan->depth;
    record->invented = exploration->inventor != NULL;
    record->runs = (int64_t)coverage->runs;
    record->violating_runs = (int64_t)coverage->violating_runs;
    record->complete = coverage->end != SEARCH_INTERRUPTED && coverage->depth == plan->depth;
    record->coverage = keep(record, describe_coverage(exploration));
    record->seconds = exploration->seconds;
    record->cpu_seconds = exploration->cpu_seconds;
    add_probes_and_vacuities(record, exploration);
    for (guint i = 0; i < exploration->findings->len; i++)
        add_finding(record, exploration->findings->pdata[i]);
    return record;
}
