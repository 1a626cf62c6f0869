#include "analysis/compare/compare.h"

#include "analysis/compare/bisect.h"
#include "analysis/compare/flaws.h"
#include "analysis/compare/measures.h"
#include "lang/policy_text.h"
#include "lang/schedule.h"
#include "runner/parting.h"

enum {
    // A fresh search has FRESH_RUNS, or as many as `runs` asks for. A long case gets fewer, by a
    // budget that is counted in events so that every machine stops at the same point.
    FRESH_RUNS = 2000,
    LEAST_FRESH_RUNS = 20,
    FRESH_EVENTS = 20000000,
    FRESH_RUNS_PER_SIMILAR = 4,

    LEAST_SAMPLES = 100, // for the normal interval to hold
    MOST_SAMPLES = 5000,
};

typedef struct {
    Runner *runner;
    ComparisonRecord *comparison;
    FlawSet *flaws[SIDES];
    guint judged[SIDES];      // how many of each one's flaws the other had the same chance to show
    Differences *differences; // NULL for stored results
    bool bisects;
    SearchPlan first, fresh; // the first may have no runs
    uint64_t similar_runs;   // how many schedules like a flaw's own are tried
    GError *error;
} Comparer;

static const Flaw *flaw_at(const Comparer *comparer, Side side, guint index) {
    return comparer->flaws[side]->items->pdata[index];
}

static Side other_than(Side side) {
    return side == BASE ? WITH : BASE;
}

static void search(Comparer *comparer, FlawSet *set, const SearchPlan *plan) {
    if (plan->runs > 0 && flaws_case(set) != NULL && comparer->error == NULL)
        flaws_search(set, plan, plan == &comparer->first ? SEARCH_COUNTED : SEARCH_UNCOUNTED,
                     &comparer->error);
}

static void judge_all_flaws(Comparer *comparer) {
    for (Side side = BASE; side < SIDES; side++)
        comparer->judged[side] = comparer->flaws[side]->items->len;
}

// Tries each of one side's flaws on the other, and returns whether any is still missing there.
static bool replay_on_other_side(Comparer *comparer, Side side) {
    FlawSet *other = comparer->flaws[other_than(side)];
    bool missing = false;
    for (guint i = 0; i < comparer->judged[side]; i++) {
        const Flaw *flaw = flaw_at(comparer, side, i);
        if (flaws_find(other, flaw) == NULL)
            flaws_replay(other, comparer->flaws[side], flaw, comparer->similar_runs);
        missing |= flaws_find(other, flaw) == NULL;
    }
    return missing;
}

static void gather_flaws(Comparer *comparer) {
    for (Side side = BASE; side < SIDES; side++)
        search(comparer, comparer->flaws[side], &comparer->first);
    judge_all_flaws(comparer);
    bool lost = replay_on_other_side(comparer, BASE), gained = replay_on_other_side(comparer, WITH);
    bool searches_both = comparer->first.runs > 0 && comparer->differences != NULL;
    if (lost || (gained && searches_both))
        search(comparer, comparer->flaws[WITH], &comparer->fresh);
    if (!searches_both || !(lost || gained))
        return;
    search(comparer, comparer->flaws[BASE], &comparer->fresh);
    judge_all_flaws(comparer);
    replay_on_other_side(comparer, BASE);
    replay_on_other_side(comparer, WITH);
}

static const RecordedRemark *find_remark(const RunRecord *run, RemarkType type,
                                         const char *subject) {
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(run->remarks, RecordedRemark, i);
        if (remark->type == type && remark->fails &&
            (subject == NULL || g_str_equal(remark->subject, subject)))
            return remark;
    }
    return NULL;
}

// What tested something under the base, and tests nothing now; or NULL.
static const RecordedRemark *new_vacuity(const ComparisonRecord *comparison) {
    const GArray *remarks = comparison->runs[WITH]->remarks;
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type == REMARK_VACUOUS && remark->fails &&
            find_remark(comparison->runs[BASE], REMARK_VACUOUS, remark->subject) == NULL)
            return remark;
    }
    return NULL;
}

// A saved schedule that misses proves nothing, and neither does a search too short to find the
// flaw where it is known to be.
static bool is_beyond_search(Comparer *comparer, const Flaw *flaw) {
    const Case *base = flaws_case(comparer->flaws[BASE]);
    if (!flaw->plain ||
        find_remark(comparer->comparison->runs[WITH], REMARK_NOT_REPRODUCED, NULL) == NULL)
        return false;
    if (base == NULL)
        return true;
    Case unscheduled = *base;
    unscheduled.schedule.count = 0;
    g_autoptr(FlawSet) control =
        flaws_new(comparer->runner, &unscheduled, comparer->comparison->runs[WITH]->seed);
    search(comparer, control, &comparer->fresh);
    return flaws_find(control, flaw) == NULL;
}

static const Flaw *same_check_otherwise(const Comparer *comparer, const Flaw *flaw) {
    for (guint i = 0; i < comparer->flaws[WITH]->items->len; i++)
        if (g_str_equal(flaw_at(comparer, WITH, i)->check, flaw->check))
            return flaw_at(comparer, WITH, i);
    return NULL;
}

static void judge_loss(Comparer *comparer, const Flaw *flaw, ComparedCause *cause) {
    ComparisonRecord *comparison = comparer->comparison;
    const Flaw *relative = same_check_otherwise(comparer, flaw);
    cause->fate = FATE_UNTESTED;
    if (new_vacuity(comparison) != NULL) {
        cause->evidence = "a part of the story did not take place";
    } else if (flaws_hides(comparer->flaws[WITH], flaw)) {
        cause->evidence = "the check now fails without any deviation, which would hide this cause";
    } else if (is_beyond_search(comparer, flaw)) {
        cause->evidence = "its schedule no longer applies, and a fresh search is not known to find "
                          "it even under the base";
    } else {
        cause->fate = FATE_FIXED;
        cause->evidence = comparison_printf(
            comparison, "not found again in %" G_GUINT64_FORMAT " fresh schedules%s%s",
            comparer->fresh.runs, relative != NULL ? "; the check can still fail by " : "",
            relative != NULL ? relative->cause : "");
    }
}

static void judge_gain(const Comparer *comparer, const Flaw *flaw, ComparedCause *cause) {
    bool hidden = flaws_hides(comparer->flaws[BASE], flaw);
    cause->fate = hidden ? FATE_UNTESTED : FATE_NEW;
    if (hidden)
        cause->evidence =
            "the base fails in this very way without any deviation, which would hide this cause";
}

static void add_shrunk_scenario(Comparer *comparer, const Flaw *flaw, ComparedCause *cause) {
    g_autoptr(SearchRecord) record = flaws_shrink(comparer->flaws[WITH], flaw);
    const FindingRecord *finding = &g_array_index(record->findings, FindingRecord, 0);
    g_autofree char *name = finding_name(record, finding);
    cause->shrunk = comparison_printf(comparer->comparison, "%s", finding->run->text);
    cause->file = comparison_printf(comparer->comparison, "%s.yaml", name);
}

static const char *describe_deviations(Comparer *comparer, const Flaw *flaw) {
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < flaw->schedule.count; i++) {
        g_autofree char *line =
            deviation_describe(flaws_case(comparer->flaws[WITH]), &flaw->schedule.deviations[i]);
        g_string_append_printf(lines, "%s%s", i > 0 ? "\n" : "", line);
    }
    return comparison_printf(comparer->comparison, "%s", lines->str);
}

// Which differences make a flaw come or go, or move it into or out of the case's own run?
typedef struct {
    Question question;
    Comparer *comparer;
    const Flaw *flaw;
    Side owner;
    bool plain; // the owner's own run shows it, and the other's does not
} FlawQuestion;

static bool flaw_is_like_new(Question *base, const Case *c) {
    FlawQuestion *question = CONTAINER_OF(base, FlawQuestion, question);
    Comparer *comparer = question->comparer;
    g_autoptr(FlawSet) set = flaws_new(comparer->runner, c, comparer->comparison->runs[WITH]->seed);
    if (!question->plain && flaws_find(set, question->flaw) == NULL)
        flaws_replay(set, comparer->flaws[question->owner], question->flaw, comparer->similar_runs);
    // As elsewhere, only a search may say that a flaw has gone.
    if (!question->plain && question->owner == BASE && flaws_find(set, question->flaw) == NULL)
        search(comparer, set, &comparer->fresh);
    return (flaws_find(set, question->flaw) != NULL) == (question->owner == WITH);
}

static void add_cause(Comparer *comparer, const Flaw *base, const Flaw *with) {
    ComparisonRecord *comparison = comparer->comparison;
    const Flaw *shown = with != NULL ? with : base;
    ComparedCause cause = {.check = comparison_printf(comparison, "%s", shown->check),
                           .cause = comparison_printf(comparison, "%s", shown->cause),
                           .fate = FATE_KEPT,
                           .plain = {base != NULL && base->plain, with != NULL && with->plain},
                           .runs = {base != NULL ? base->runs : 0, with != NULL ? with->runs : 0},
                           .message = comparison_printf(comparison, "%s", shown->message),
                           .deviations = describe_deviations(comparer, shown),
                           .evidence = "",
                           .culprits.names = "",
                           .shrunk = "",
                           .file = ""};
    if (base == NULL)
        judge_gain(comparer, with, &cause);
    else if (with == NULL)
        judge_loss(comparer, base, &cause);
    else if (base->plain != with->plain)
        cause.fate = with->plain ? FATE_WORSE : FATE_RARER;
    Side owner = fate_is_regression(cause.fate) ? WITH : BASE;
    if (owner == WITH)
        add_shrunk_scenario(comparer, shown, &cause);
    FlawQuestion question = {{flaw_is_like_new},
                             comparer,
                             owner == WITH ? with : base,
                             owner,
                             cause.plain[owner] && cause.fate != FATE_FIXED};
    if (comparer->bisects && cause.fate != FATE_KEPT && cause.fate != FATE_UNTESTED)
        cause.culprits = bisect(comparison, comparer->differences, &question.question);
    g_array_append_val(comparison->causes, cause);
}

// Within a fate, built-in checks come before expectations, since they know their cause.
static int rank_of(const ComparedCause *cause) {
    return (int)cause->fate * 2 + (FIND_ROW(cause->check, check_info, CHECK_COUNT) == CHECK_COUNT);
}

static gint by_fate(gconstpointer a, gconstpointer b) {
    return rank_of(a) - rank_of(b);
}

static void add_causes(Comparer *comparer) {
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    for (guint i = 0; i < comparer->judged[BASE]; i++) {
        const Flaw *with = flaws_find(comparer->flaws[WITH], flaw_at(comparer, BASE, i));
        add_cause(comparer, flaw_at(comparer, BASE, i), with);
        g_ptr_array_add(matched, (gpointer)with);
    }
    for (guint i = 0; i < comparer->judged[WITH]; i++) {
        const Flaw *with = flaw_at(comparer, WITH, i);
        if (!g_ptr_array_find(matched, with, NULL))
            add_cause(comparer, flaws_find(comparer->flaws[BASE], with), with);
    }
    g_array_sort(comparer->comparison->causes, by_fate);
}

// Which differences make the runs part where they do?
typedef struct {
    Question question;
    Comparer *comparer;
    Parting parting;
} PartingQuestion;

static bool parts_like_new(Question *base, const Case *c) {
    PartingQuestion *question = CONTAINER_OF(base, PartingQuestion, question);
    const RunRecord *with = question->comparer->comparison->runs[WITH];
    g_autoptr(RunRecord) run = runner_record(question->comparer->runner,
                                             &(RunPlan){.c = c, .seed = with->seed}, KEEP_CHANGES);
    Parting parting;
    return !runs_part(run, with, &parting) ||
           parting.time > question->parting.time + HARMLESS_DELAY;
}

static void add_parting(Comparer *comparer) {
    ComparisonRecord *comparison = comparer->comparison;
    PartingQuestion question = {.question = {parts_like_new}, .comparer = comparer};
    if (!runs_part(comparison->runs[BASE], comparison->runs[WITH], &question.parting))
        return;
    comparison->parted_at = question.parting.time;
    for (Side side = BASE; side < SIDES; side++) {
        g_autofree char *text = parting_describe(&question.parting, side);
        comparison->parted[side] = comparison_printf(comparison, "%s", text);
    }
    if (comparer->bisects)
        comparison->culprits = bisect(comparison, comparer->differences, &question.question);
}

static Shift shift_of(const ComparisonRecord *comparison) {
    bool fixed = false, unfixed = false, changed = comparison->parted_at >= 0;
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *cause = comparison_cause(comparison, i);
        if (fate_is_regression(cause->fate))
            return SHIFT_REGRESSED;
        fixed |= cause->fate == FATE_FIXED;
        unfixed |= cause->fate != FATE_FIXED && cause->plain[BASE];
        changed |= cause->fate != FATE_KEPT;
    }
    for (guint i = 0; i < comparison->measures->len; i++)
        changed |= comparison->searched > 0 &&
                   measure_differs(&g_array_index(comparison->measures, Measure, i));
    return fixed && !unfixed ? SHIFT_FIXED : changed ? SHIFT_CHANGED : SHIFT_SAME;
}

static void plan_searches(Comparer *comparer, const Pairing *pairing, const ComparePlan *plan) {
    ComparisonRecord *comparison = comparer->comparison;
    const SearchRecord *stored = pairing->stored_search;
    bool idle = comparer->differences != NULL && comparer->differences->list->len == 0;
    comparer->first = (SearchPlan){.seed = stored != NULL ? stored->seed : plan->seed,
                                   .runs = stored != NULL ? (uint64_t)stored->runs
                                           : idle         ? 0
                                                          : plan->runs,
                                   .jobs = plan->jobs};
    uint64_t affordable = FRESH_EVENTS / MAX(comparison->runs[WITH]->events_simulated, 1);
    comparer->fresh = (SearchPlan){
        .seed = ~comparer->first.seed,
        .runs = MAX(comparer->first.runs, CLAMP(affordable, LEAST_FRESH_RUNS, FRESH_RUNS)),
        .jobs = plan->jobs};
    comparer->similar_runs = MIN(comparer->fresh.runs, FRESH_RUNS) / FRESH_RUNS_PER_SIMILAR;
    comparison->seed = comparer->first.seed;
    comparison->searched = (int64_t)comparer->first.runs;
    if (new_vacuity(comparison) != NULL)
        comparison->note = comparison_printf(comparison, "the story no longer plays out: %s",
                                             new_vacuity(comparison)->message);
    else if (idle)
        comparison->note = "the two policies do not differ in this scenario";
    else if (pairing->cases[BASE] == NULL &&
             !g_str_equal(comparison->runs[BASE]->text, comparison->runs[WITH]->text))
        comparison->note = "the scenario's text has changed since the base was stored";
}

ComparisonRecord *compare_case(Runner *runner, Pairing *pairing, const ComparePlan *plan,
                               GError **error) {
    const Case *base = pairing->cases[BASE], *with = pairing->cases[WITH];
    uint64_t seed = base != NULL ? plan->seed : pairing->stored_run->seed;
    g_autoptr(ComparisonRecord) comparison = comparison_new();
    comparison->runs[BASE] =
        base != NULL ? runner_record(runner, &(RunPlan){.c = base, .seed = seed}, KEEP_CHANGES)
                     : g_steal_pointer(&pairing->stored_run);
    comparison->runs[WITH] =
        runner_record(runner, &(RunPlan){.c = with, .seed = seed}, KEEP_CHANGES);
    g_autoptr(FlawSet) before = base != NULL
                                    ? flaws_new(runner, base, seed)
                                    : flaws_restore(comparison->runs[BASE], pairing->stored_search);
    g_autoptr(FlawSet) after = flaws_new(runner, with, seed);
    g_autoptr(Differences) differences = base != NULL ? differences_new(base, with) : NULL;
    Comparer comparer = {.runner = runner,
                         .comparison = comparison,
                         .flaws = {before, after},
                         .differences = differences,
                         .bisects = plan->bisect && base != NULL};
    plan_searches(&comparer, pairing, plan);
    gather_flaws(&comparer);
    add_causes(&comparer);
    add_parting(&comparer);
    if (comparison->searched > 0 && base != NULL)
        measures_add_sampled(comparison, runner, pairing->cases,
                             CLAMP(comparison->searched, LEAST_SAMPLES, MOST_SAMPLES));
    else
        measures_add_plain(comparison);
    comparison->shift = shift_of(comparison);
    if (comparer.error == NULL)
        return g_steal_pointer(&comparison);
    g_propagate_prefixed_error(error, comparer.error, "%s: ", with->scenario->path);
    return NULL;
}

char *pairing_identity(const Pairing *pairing) {
    static const char *const ignored[] = {"description", "policy",    "flags", "violates",
                                          "may-violate", "schedules", "plot"};
    g_autoptr(Doc) story = doc_copy(pairing->cases[WITH]->document);
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        doc_remove(story, ignored[i]);
    for (Side side = BASE; side < SIDES; side++)
        doc_set(story, side_words[side], policy_to_document(pairing->cases[side]));
    return doc_to_line(story);
}
