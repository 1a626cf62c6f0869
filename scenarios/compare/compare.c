#include "scenarios/compare/compare.h"

#include "scenarios/compare/bisect.h"
#include "scenarios/compare/dossier.h"
#include "scenarios/compare/measures.h"
#include "scenarios/lang/policy_keys.h"
#include "scenarios/lang/schedule.h"
#include "scenarios/runner/parting.h"

enum {
    // A fresh search has FRESH_RUNS, or as many as `runs` asks for. A long case gets fewer, by a
    // budget that is counted in events so that every machine stops at the same point.
    FRESH_RUNS = 2000,
    LEAST_FRESH_RUNS = 20,
    FRESH_EVENTS = 20000000,
    FRESH_RUNS_A_LIKENESS = 4,

    LEAST_SAMPLES = 100, // for the normal interval to hold
    MOST_SAMPLES = 5000,
};

typedef struct {
    Runner *runner;
    ComparisonRecord *comparison;
    Dossier *dossiers[SIDES];
    guint judged[SIDES];      // how many of each one's flaws the other had the same chance to show
    Differences *differences; // NULL for stored results
    bool bisects;
    SearchPlan first, fresh; // the first may have no runs
    uint64_t likenesses;     // how many schedules like a flaw's own are tried
    GError *error;
} Inquiry;

static const Flaw *flaw_at(const Inquiry *inquiry, Side side, guint index) {
    return inquiry->dossiers[side]->flaws->pdata[index];
}

static Side other_than(Side side) {
    return side == BASE ? WITH : BASE;
}

static void search(Inquiry *inquiry, Dossier *dossier, const SearchPlan *plan) {
    if (plan->runs > 0 && dossier_case(dossier) != NULL && inquiry->error == NULL)
        dossier_search(dossier, plan, plan == &inquiry->first ? SEARCH_COUNTED : SEARCH_UNCOUNTED,
                       &inquiry->error);
}

static void judge_all_flaws(Inquiry *inquiry) {
    for (Side side = BASE; side < SIDES; side++)
        inquiry->judged[side] = inquiry->dossiers[side]->flaws->len;
}

// Tries each of one side's flaws on the other, and returns whether any is still missing there.
static bool cross_examine(Inquiry *inquiry, Side side) {
    Dossier *other = inquiry->dossiers[other_than(side)];
    bool missing = false;
    for (guint i = 0; i < inquiry->judged[side]; i++) {
        const Flaw *flaw = flaw_at(inquiry, side, i);
        if (dossier_find(other, flaw) == NULL)
            dossier_replay(other, inquiry->dossiers[side], flaw, inquiry->likenesses);
        missing |= dossier_find(other, flaw) == NULL;
    }
    return missing;
}

static void gather_flaws(Inquiry *inquiry) {
    for (Side side = BASE; side < SIDES; side++)
        search(inquiry, inquiry->dossiers[side], &inquiry->first);
    judge_all_flaws(inquiry);
    bool lost = cross_examine(inquiry, BASE), gained = cross_examine(inquiry, WITH);
    bool searches_both = inquiry->first.runs > 0 && inquiry->differences != NULL;
    if (lost || (gained && searches_both))
        search(inquiry, inquiry->dossiers[WITH], &inquiry->fresh);
    if (!searches_both || !(lost || gained))
        return;
    search(inquiry, inquiry->dossiers[BASE], &inquiry->fresh);
    judge_all_flaws(inquiry);
    cross_examine(inquiry, BASE);
    cross_examine(inquiry, WITH);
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
static bool is_beyond_search(Inquiry *inquiry, const Flaw *flaw) {
    const Case *base = dossier_case(inquiry->dossiers[BASE]);
    if (!flaw->plain ||
        find_remark(inquiry->comparison->runs[WITH], REMARK_NOT_REPRODUCED, NULL) == NULL)
        return false;
    if (base == NULL)
        return true;
    Case unscheduled = *base;
    unscheduled.schedule.count = 0;
    g_autoptr(Dossier) control =
        dossier_new(inquiry->runner, &unscheduled, inquiry->comparison->runs[WITH]->seed);
    search(inquiry, control, &inquiry->fresh);
    return dossier_find(control, flaw) == NULL;
}

static const Flaw *same_check_otherwise(const Inquiry *inquiry, const Flaw *flaw) {
    for (guint i = 0; i < inquiry->dossiers[WITH]->flaws->len; i++)
        if (g_str_equal(flaw_at(inquiry, WITH, i)->check, flaw->check))
            return flaw_at(inquiry, WITH, i);
    return NULL;
}

static void judge_loss(Inquiry *inquiry, const Flaw *flaw, ComparedCause *cause) {
    ComparisonRecord *comparison = inquiry->comparison;
    const Flaw *relative = same_check_otherwise(inquiry, flaw);
    cause->fate = FATE_UNTESTED;
    if (new_vacuity(comparison) != NULL) {
        cause->evidence = "a part of the story did not take place";
    } else if (dossier_hides(inquiry->dossiers[WITH], flaw)) {
        cause->evidence = "the check now fails without any deviation, which would hide this cause";
    } else if (is_beyond_search(inquiry, flaw)) {
        cause->evidence = "its schedule no longer applies, and a fresh search is not known to find "
                          "it even under the base";
    } else {
        cause->fate = FATE_FIXED;
        cause->evidence = comparison_printf(
            comparison, "not found again in %" G_GUINT64_FORMAT " fresh schedules%s%s",
            inquiry->fresh.runs, relative != NULL ? "; the check can still fail by " : "",
            relative != NULL ? relative->cause : "");
    }
}

static void judge_gain(const Inquiry *inquiry, const Flaw *flaw, ComparedCause *cause) {
    bool hidden = dossier_hides(inquiry->dossiers[BASE], flaw);
    cause->fate = hidden ? FATE_UNTESTED : FATE_NEW;
    if (hidden)
        cause->evidence =
            "the base fails in this very way without any deviation, which would hide this cause";
}

static void add_shrunk_scenario(Inquiry *inquiry, const Flaw *flaw, ComparedCause *cause) {
    g_autoptr(SearchRecord) record = dossier_shrink(inquiry->dossiers[WITH], flaw);
    const FindingRecord *finding = &g_array_index(record->findings, FindingRecord, 0);
    g_autofree char *name = finding_name(record, finding);
    cause->shrunk = comparison_printf(inquiry->comparison, "%s", finding->run->text);
    cause->file = comparison_printf(inquiry->comparison, "%s.yaml", name);
}

static const char *describe_deviations(Inquiry *inquiry, const Flaw *flaw) {
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < flaw->schedule.count; i++) {
        g_autofree char *line = deviation_describe(dossier_case(inquiry->dossiers[WITH]),
                                                   &flaw->schedule.deviations[i]);
        g_string_append_printf(lines, "%s%s", i > 0 ? "\n" : "", line);
    }
    return comparison_printf(inquiry->comparison, "%s", lines->str);
}

// Which differences make a flaw come or go, or move it into or out of the case's own run?
typedef struct {
    Question question;
    Inquiry *inquiry;
    const Flaw *flaw;
    Side owner;
    bool plain; // the owner's own run shows it, and the other's does not
} FlawQuestion;

static bool flaw_is_like_new(Question *base, const Case *c) {
    FlawQuestion *question = CONTAINER_OF(base, FlawQuestion, question);
    Inquiry *inquiry = question->inquiry;
    g_autoptr(Dossier) dossier =
        dossier_new(inquiry->runner, c, inquiry->comparison->runs[WITH]->seed);
    if (!question->plain && dossier_find(dossier, question->flaw) == NULL)
        dossier_replay(dossier, inquiry->dossiers[question->owner], question->flaw,
                       inquiry->likenesses);
    // As elsewhere, only a search may say that a flaw has gone.
    if (!question->plain && question->owner == BASE &&
        dossier_find(dossier, question->flaw) == NULL)
        search(inquiry, dossier, &inquiry->fresh);
    return (dossier_find(dossier, question->flaw) != NULL) == (question->owner == WITH);
}

static void add_cause(Inquiry *inquiry, const Flaw *base, const Flaw *with) {
    ComparisonRecord *comparison = inquiry->comparison;
    const Flaw *shown = with != NULL ? with : base;
    ComparedCause cause = {.check = comparison_printf(comparison, "%s", shown->check),
                           .cause = comparison_printf(comparison, "%s", shown->cause),
                           .fate = FATE_KEPT,
                           .plain = {base != NULL && base->plain, with != NULL && with->plain},
                           .runs = {base != NULL ? base->runs : 0, with != NULL ? with->runs : 0},
                           .message = comparison_printf(comparison, "%s", shown->message),
                           .deviations = describe_deviations(inquiry, shown),
                           .evidence = "",
                           .culprits.names = "",
                           .shrunk = "",
                           .file = ""};
    if (base == NULL)
        judge_gain(inquiry, with, &cause);
    else if (with == NULL)
        judge_loss(inquiry, base, &cause);
    else if (base->plain != with->plain)
        cause.fate = with->plain ? FATE_WORSE : FATE_RARER;
    Side owner = fate_is_regression(cause.fate) ? WITH : BASE;
    if (owner == WITH)
        add_shrunk_scenario(inquiry, shown, &cause);
    FlawQuestion question = {{flaw_is_like_new},
                             inquiry,
                             owner == WITH ? with : base,
                             owner,
                             cause.plain[owner] && cause.fate != FATE_FIXED};
    if (inquiry->bisects && cause.fate != FATE_KEPT && cause.fate != FATE_UNTESTED)
        cause.culprits = bisect(comparison, inquiry->differences, &question.question);
    g_array_append_val(comparison->causes, cause);
}

// Within a fate, built-in checks come before expectations, since they know their cause.
static int rank_of(const ComparedCause *cause) {
    return (int)cause->fate * 2 + (FIND_ROW(cause->check, check_info, CHECK_COUNT) == CHECK_COUNT);
}

static gint by_fate(gconstpointer a, gconstpointer b) {
    return rank_of(a) - rank_of(b);
}

static void add_causes(Inquiry *inquiry) {
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    for (guint i = 0; i < inquiry->judged[BASE]; i++) {
        const Flaw *with = dossier_find(inquiry->dossiers[WITH], flaw_at(inquiry, BASE, i));
        add_cause(inquiry, flaw_at(inquiry, BASE, i), with);
        g_ptr_array_add(matched, (gpointer)with);
    }
    for (guint i = 0; i < inquiry->judged[WITH]; i++) {
        const Flaw *with = flaw_at(inquiry, WITH, i);
        if (!g_ptr_array_find(matched, with, NULL))
            add_cause(inquiry, dossier_find(inquiry->dossiers[BASE], with), with);
    }
    g_array_sort(inquiry->comparison->causes, by_fate);
}

// Which differences make the runs part where they do?
typedef struct {
    Question question;
    Inquiry *inquiry;
    Parting parting;
} PartingQuestion;

static bool parts_like_new(Question *base, const Case *c) {
    PartingQuestion *question = CONTAINER_OF(base, PartingQuestion, question);
    const RunRecord *with = question->inquiry->comparison->runs[WITH];
    g_autoptr(RunRecord) run = runner_record(question->inquiry->runner,
                                             &(RunPlan){.c = c, .seed = with->seed}, KEEP_CHANGES);
    Parting parting;
    return !runs_part(run, with, &parting) ||
           parting.time > question->parting.time + HARMLESS_DELAY;
}

static void add_parting(Inquiry *inquiry) {
    ComparisonRecord *comparison = inquiry->comparison;
    PartingQuestion question = {.question = {parts_like_new}, .inquiry = inquiry};
    if (!runs_part(comparison->runs[BASE], comparison->runs[WITH], &question.parting))
        return;
    comparison->parted_at = question.parting.time;
    for (Side side = BASE; side < SIDES; side++) {
        g_autofree char *text = parting_describe(&question.parting, side);
        comparison->parted[side] = comparison_printf(comparison, "%s", text);
    }
    if (inquiry->bisects)
        comparison->culprits = bisect(comparison, inquiry->differences, &question.question);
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

static void plan_searches(Inquiry *inquiry, const Pairing *pairing, const ComparePlan *plan) {
    ComparisonRecord *comparison = inquiry->comparison;
    const SearchRecord *stored = pairing->stored_search;
    bool idle = inquiry->differences != NULL && inquiry->differences->list->len == 0;
    inquiry->first = (SearchPlan){.seed = stored != NULL ? stored->seed : plan->seed,
                                  .runs = stored != NULL ? (uint64_t)stored->runs
                                          : idle         ? 0
                                                         : plan->runs,
                                  .jobs = plan->jobs};
    uint64_t affordable = FRESH_EVENTS / MAX(comparison->runs[WITH]->events_simulated, 1);
    inquiry->fresh = (SearchPlan){
        .seed = ~inquiry->first.seed,
        .runs = MAX(inquiry->first.runs, CLAMP(affordable, LEAST_FRESH_RUNS, FRESH_RUNS)),
        .jobs = plan->jobs};
    inquiry->likenesses = MIN(inquiry->fresh.runs, FRESH_RUNS) / FRESH_RUNS_A_LIKENESS;
    comparison->seed = inquiry->first.seed;
    comparison->searched = (int64_t)inquiry->first.runs;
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
    g_autoptr(Dossier) before =
        base != NULL ? dossier_new(runner, base, seed)
                     : dossier_restore(comparison->runs[BASE], pairing->stored_search);
    g_autoptr(Dossier) after = dossier_new(runner, with, seed);
    g_autoptr(Differences) differences = base != NULL ? differences_new(base, with) : NULL;
    Inquiry inquiry = {.runner = runner,
                       .comparison = comparison,
                       .dossiers = {before, after},
                       .differences = differences,
                       .bisects = plan->bisect && base != NULL};
    plan_searches(&inquiry, pairing, plan);
    gather_flaws(&inquiry);
    add_causes(&inquiry);
    add_parting(&inquiry);
    if (comparison->searched > 0 && base != NULL)
        measures_add_sampled(comparison, runner, pairing->cases,
                             CLAMP(comparison->searched, LEAST_SAMPLES, MOST_SAMPLES));
    else
        measures_add_plain(comparison);
    comparison->shift = shift_of(comparison);
    if (inquiry.error == NULL)
        return g_steal_pointer(&comparison);
    g_propagate_prefixed_error(error, inquiry.error, "%s: ", with->scenario->path);
    return NULL;
}

char *pairing_identity(const Pairing *pairing) {
    static const char *const ignored[] = {"description", "policy",    "flags", "violates",
                                          "may-violate", "schedules", "plot"};
    g_autoptr(Doc) story = doc_copy(pairing->cases[WITH]->document);
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        doc_remove(story, ignored[i]);
    for (Side side = BASE; side < SIDES; side++)
        doc_set(story, side_words[side],
                policy_to_document(pairing->cases[side], &pairing->cases[side]->policy));
    return doc_to_line(story);
}
