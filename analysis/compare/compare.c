#include "analysis/compare/compare.h"

#include "analysis/compare/bisect.h"
#include "analysis/compare/cause_set.h"
#include "analysis/compare/measures.h"
#include "lang/policy_text.h"
#include "runner/parting.h"

// A long case gets fewer schedules, by budgets that are counted in events so that every machine
// stops at the same point. A fresh search has at least as many as the first.
enum {
    DEFAULT_RUNS = 5000,
    LEAST_DEFAULT_RUNS = 10,
    DEFAULT_EVENTS = 5000000,
    DEFAULT_RUNS_PER_SAMPLE = 10,

    FRESH_RUNS = 2000,
    LEAST_FRESH_RUNS = 20,
    FRESH_EVENTS = 20000000,
    FRESH_RUNS_PER_SIMILAR = 4,

    // So many in one search and none in two happens by chance once in 81 times.
    LEAST_RUNS_OF_A_FIX = 4,

    LEAST_SAMPLES = 100, // for the normal interval to hold
    MOST_SAMPLES = 5000,
};

typedef struct {
    Runner *runner;
    const ComparePlan *plan;
    ComparisonRecord *comparison;
    CauseSet *sets[SIDES];
    guint judged[SIDES];      // how many of each one's causes the other had the same chance to show
    Differences *differences; // NULL for stored results
    SearchPlan first, fresh;  // the first may have no runs
    uint64_t similar_runs;    // how many schedules like a cause's own are tried
    int64_t samples;          // for the measures; 0 for the case's own run
    GError *error;
} Comparer;

static SeenCause *seen_at(const Comparer *comparer, Side side, guint index) {
    return comparer->sets[side]->items->pdata[index];
}

static void search(Comparer *comparer, CauseSet *set, const SearchPlan *plan) {
    if (plan->runs > 0 && set->subject != NULL && comparer->error == NULL)
        cause_set_search(set, plan, plan == &comparer->first ? SEARCH_COUNTED : SEARCH_UNCOUNTED,
                         &comparer->error);
}

static void judge_all_causes(Comparer *comparer) {
    for (Side side = BASE; side < SIDES; side++)
        comparer->judged[side] = comparer->sets[side]->items->len;
}

// Tries each of one side's causes on the other, and returns whether any is still missing there.
static bool replay_on_other_side(Comparer *comparer, Side side) {
    CauseSet *other = comparer->sets[side == BASE ? WITH : BASE];
    bool missing = false;
    for (guint i = 0; i < comparer->judged[side]; i++) {
        SeenCause *seen = seen_at(comparer, side, i);
        if (cause_set_find(other, seen) == NULL)
            cause_set_replay(other, comparer->sets[side], seen, comparer->similar_runs);
        missing |= cause_set_find(other, seen) == NULL;
    }
    return missing;
}

static void gather_causes(Comparer *comparer) {
    for (Side side = BASE; side < SIDES; side++)
        search(comparer, comparer->sets[side], &comparer->first);
    judge_all_causes(comparer);
    bool lost = replay_on_other_side(comparer, BASE), gained = replay_on_other_side(comparer, WITH);
    bool searches_both = comparer->first.runs > 0 && comparer->differences != NULL;
    if (lost || (gained && searches_both))
        search(comparer, comparer->sets[WITH], &comparer->fresh);
    if (!searches_both || !(lost || gained))
        return;
    search(comparer, comparer->sets[BASE], &comparer->fresh);
    judge_all_causes(comparer);
    replay_on_other_side(comparer, BASE);
    replay_on_other_side(comparer, WITH);
}

// Whether something tested something under the base, and tests nothing now.
static bool has_new_vacuity(const ComparisonRecord *comparison) {
    const GArray *remarks = comparison->runs[WITH]->remarks;
    for (guint i = 0; i < remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(remarks, RecordedRemark, i);
        if (remark->type == REMARK_VACUOUS && remark->fails &&
            comparison_vacuity(comparison, BASE, remark->subject) == NULL)
            return true;
    }
    return false;
}

// A saved schedule that misses proves nothing, and neither does a search too short to find the
// cause where it is known to be.
static bool is_beyond_search(Comparer *comparer, const SeenCause *seen) {
    const RunRecord *with = comparer->comparison->runs[WITH];
    bool misses = false;
    for (guint i = 0; i < with->remarks->len; i++)
        misses |= g_array_index(with->remarks, RecordedRemark, i).type == REMARK_NOT_REPRODUCED;
    if (!seen->plain || !misses)
        return false;
    if (comparer->sets[BASE]->subject == NULL)
        return true;
    Case unscheduled = *comparer->sets[BASE]->subject->plan.c;
    unscheduled.schedule.count = 0;
    g_autoptr(CauseSet) control = cause_set_new(comparer->runner, &unscheduled, with->seed);
    search(comparer, control, &comparer->fresh);
    return cause_set_find(control, seen) == NULL;
}

static void judge_loss(Comparer *comparer, const SeenCause *seen, ComparedCause *cause) {
    bool too_rare = !seen->plain && seen->runs < LEAST_RUNS_OF_A_FIX;
    cause->basis = has_new_vacuity(comparer->comparison) ? BASIS_VACUOUS
                   : too_rare                            ? BASIS_TOO_RARE
                   : is_beyond_search(comparer, seen)    ? BASIS_BEYOND_SEARCH
                                                         : BASIS_FRESH_SEARCH;
    cause->fate = cause->basis == BASIS_FRESH_SEARCH ? FATE_FIXED : FATE_UNTESTED;
    for (guint i = comparer->sets[WITH]->items->len; i-- > 0;) {
        const CauseInfo *left = &seen_at(comparer, WITH, i)->info;
        if (g_str_equal(left->check, seen->info.check))
            cause->basis_subject = comparison_printf(comparer->comparison, "%s", left->name);
    }
}

static void judge(Comparer *comparer, const SeenCause *base, SeenCause *with,
                  ComparedCause *cause) {
    CauseSet *const *sets = comparer->sets;
    if (with == NULL) {
        judge_loss(comparer, base, cause);
    } else if (base == NULL) {
        cause->fate = FATE_NEW;
    } else if (base->plain != with->plain) {
        cause->fate = with->plain ? FATE_WORSE : FATE_RARER;
    } else if (cause_set_has_own_route(sets[WITH], sets[BASE], with, comparer->similar_runs)) {
        cause->fate = FATE_WORSE;
        cause->basis = BASIS_NEW_ROUTE;
    }
    const char *accepting = fate_is_regression(cause->fate) && comparer->plan->accepted != NULL
                                ? known_causes_find(comparer->plan->accepted, sets[WITH]->subject,
                                                    &with->info, &(Cures){.tried = false})
                                : NULL;
    if (accepting != NULL) {
        cause->fate = FATE_ACCEPTED;
        cause->basis = BASIS_ACCEPTED;
        cause->basis_subject = comparison_printf(comparer->comparison, "%s", accepting);
    }
}

static void add_shrunk_scenario(Comparer *comparer, const SeenCause *seen, ComparedCause *cause) {
    CaseSubject *subject = comparer->sets[WITH]->subject;
    g_autoptr(Finding) finding = finding_new(subject, seen->info.cause, &seen->schedule);
    cause->shrunk = comparison_printf(comparer->comparison, "%s", finding->run->text);
    cause->file = comparison_printf(comparer->comparison, "%s.yaml", finding->name);
}

// Of one violation.
static const char *message_of(Comparer *comparer, const CauseSet *set, const SeenCause *seen) {
    if (seen->stored != NULL)
        return comparison_printf(comparer->comparison, "%s", seen->stored->message);
    RunPlan plan = set->subject->plan;
    plan.schedule = &seen->schedule;
    guint index = 0;
    g_autoptr(RunRecord) run =
        cause_record(comparer->runner, &plan, seen->info.cause, KEEP_VERDICTS, &index);
    return comparison_printf(comparer->comparison, "%s",
                             g_array_index(run->violations, RecordedViolation, index).message);
}

// Which differences make a cause come or go, or move it into or out of the case's own run?
typedef struct {
    Question question;
    Comparer *comparer;
    SeenCause *seen;
    Side owner;
    bool plain; // the owner's own run shows it, and the other's does not
} CauseQuestion;

static bool cause_is_like_new(Question *base, const Case *c) {
    CauseQuestion *question = CONTAINER_OF(base, CauseQuestion, question);
    Comparer *comparer = question->comparer;
    SeenCause *seen = question->seen;
    g_autoptr(CauseSet) set =
        cause_set_new(comparer->runner, c, comparer->comparison->runs[WITH]->seed);
    if (!question->plain && cause_set_find(set, seen) == NULL)
        cause_set_replay(set, comparer->sets[question->owner], seen, comparer->similar_runs);
    // As elsewhere, only a search may say that a cause has gone.
    if (!question->plain && question->owner == BASE && cause_set_find(set, seen) == NULL)
        search(comparer, set, &comparer->fresh);
    return (cause_set_find(set, seen) != NULL) == (question->owner == WITH);
}

static void add_cause(Comparer *comparer, SeenCause *base, SeenCause *with) {
    ComparisonRecord *comparison = comparer->comparison;
    SeenCause *shown = with != NULL ? with : base;
    CauseSet *shown_set = comparer->sets[with != NULL ? WITH : BASE];
    ComparedCause cause = {.check = comparison_printf(comparison, "%s", shown->info.check),
                           .cause = comparison_printf(comparison, "%s", shown->info.name),
                           .fate = FATE_KEPT,
                           .plain = {base != NULL && base->plain, with != NULL && with->plain},
                           .runs = {base != NULL ? base->runs : 0, with != NULL ? with->runs : 0},
                           .culprits.names = "",
                           .shrunk = "",
                           .file = "",
                           .basis_subject = ""};
    judge(comparer, base, with, &cause);
    cause.schedule = *cause_set_example(shown_set, shown);
    cause.message = message_of(comparer, shown_set, shown);
    if (fate_is_regression(cause.fate))
        add_shrunk_scenario(comparer, shown, &cause);
    Side owner = fate_is_regression(cause.fate) || cause.fate == FATE_ACCEPTED ? WITH : BASE;
    CauseQuestion question = {{cause_is_like_new},
                              comparer,
                              owner == WITH ? with : base,
                              owner,
                              cause.plain[owner] && cause.fate != FATE_FIXED};
    if (comparer->plan->bisect && cause.fate != FATE_KEPT && cause.fate != FATE_UNTESTED)
        cause.culprits = bisect(comparison, comparer->differences, &question.question);
    g_array_append_val(comparison->causes, cause);
}

static bool is_of_check(const ComparedCause *cause) {
    return FIND_ROW(cause->check, check_info, CHECK_COUNT) < CHECK_COUNT;
}

// Within a fate, built-in checks come before expectations, since they know their cause.
static int rank_of(const ComparedCause *cause) {
    return (int)cause->fate * 2 + !is_of_check(cause);
}

static gint by_fate(gconstpointer first, gconstpointer second) {
    const ComparedCause *a = first, *b = second;
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b) : strcmp(a->cause, b->cause);
}

static void add_causes(Comparer *comparer) {
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    for (guint i = 0; i < comparer->judged[BASE]; i++) {
        SeenCause *with = cause_set_find(comparer->sets[WITH], seen_at(comparer, BASE, i));
        add_cause(comparer, seen_at(comparer, BASE, i), with);
        g_ptr_array_add(matched, with);
    }
    for (guint i = 0; i < comparer->judged[WITH]; i++) {
        SeenCause *with = seen_at(comparer, WITH, i);
        if (!g_ptr_array_find(matched, with, NULL))
            add_cause(comparer, cause_set_find(comparer->sets[BASE], with), with);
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
    if (comparer->plan->bisect)
        comparison->culprits = bisect(comparison, comparer->differences, &question.question);
}

// An expectation does not know its cause. So where a fix has taken it out of the case's own run
// along with a check, search is taken to have broken it in another way.
static Shift shift_of(const ComparisonRecord *comparison, bool sampled) {
    bool fixed = false, unfixed = false,
         changed = comparison->parted_at >= 0 || comparison_vacuity(comparison, BASE, NULL) != NULL;
    bool explained = false; // by a check's cause, which the order of fates puts first
    for (guint i = 0; i < comparison->causes->len; i++) {
        const ComparedCause *cause = comparison_cause(comparison, i);
        if (fate_is_regression(cause->fate))
            return SHIFT_REGRESSED;
        explained |= cause->fate == FATE_FIXED && cause->plain[BASE] && is_of_check(cause);
        fixed |= cause->fate == FATE_FIXED;
        unfixed |= cause->fate == FATE_ACCEPTED;
        unfixed |= cause->fate != FATE_FIXED && cause->plain[BASE] &&
                   !(explained && cause->fate == FATE_RARER && !is_of_check(cause));
        changed |= cause->fate != FATE_KEPT;
    }
    for (guint i = 0; i < comparison->measures->len; i++)
        changed |= sampled && measure_differs(&g_array_index(comparison->measures, Measure, i));
    if (comparison_vacuity(comparison, WITH, NULL) != NULL)
        return SHIFT_VACUOUS;
    return fixed && !unfixed ? SHIFT_FIXED : changed ? SHIFT_CHANGED : SHIFT_SAME;
}

static void plan_searches(Comparer *comparer, const SearchRecord *stored) {
    const ComparePlan *plan = comparer->plan;
    ComparisonRecord *comparison = comparer->comparison;
    uint64_t events = MAX(comparison->runs[WITH]->events_simulated, 1), runs = plan->runs;
    comparer->samples = (int64_t)CLAMP(runs, LEAST_SAMPLES, MOST_SAMPLES);
    if (runs == AFFORDABLE_RUNS) {
        runs = CLAMP(DEFAULT_EVENTS / events, LEAST_DEFAULT_RUNS, DEFAULT_RUNS);
        comparer->samples = (int64_t)runs / DEFAULT_RUNS_PER_SAMPLE;
    }
    if (comparer->differences == NULL || comparison->same_policies)
        runs = 0;
    if (runs == 0 || comparer->samples < LEAST_SAMPLES)
        comparer->samples = 0;
    comparer->first = (SearchPlan){.seed = stored != NULL ? stored->seed : plan->seed,
                                   .runs = stored != NULL ? (uint64_t)stored->runs : runs,
                                   .jobs = plan->jobs};
    comparer->fresh =
        (SearchPlan){.seed = ~comparer->first.seed,
                     .runs = MAX(comparer->first.runs,
                                 CLAMP(FRESH_EVENTS / events, LEAST_FRESH_RUNS, FRESH_RUNS)),
                     .jobs = plan->jobs};
    comparer->similar_runs = MIN(comparer->fresh.runs, FRESH_RUNS) / FRESH_RUNS_PER_SIMILAR;
    comparison->seed = comparer->first.seed;
    comparison->searched = (int64_t)comparer->first.runs;
    comparison->fresh_runs = comparer->fresh.runs;
}

// NULL if a script of the policy fails.
static RunRecord *own_run(Runner *runner, const Case *c, uint64_t seed, GError **error) {
    g_autoptr(RunRecord) run =
        runner_record(runner, &(RunPlan){.c = c, .seed = seed}, KEEP_CHANGES);
    const Sim *sim = runner_sim(runner);
    if (sim->status != SIM_SCRIPT_FAILED)
        return g_steal_pointer(&run);
    g_set_error_literal(error, SEARCH_ERROR, SEARCH_ERROR_FAILURE, sim->failure);
    return NULL;
}

ComparisonRecord *compare_case(Runner *runner, Pairing *pairing, const ComparePlan *plan,
                               GError **error) {
    const Case *base = pairing->cases[BASE], *with = pairing->cases[WITH];
    assert(base != NULL || !plan->bisect);
    uint64_t seed = base != NULL ? plan->seed : pairing->stored_run->seed;
    g_autoptr(ComparisonRecord) comparison = comparison_new();
    RunRecord **runs = comparison->runs;
    runs[BASE] =
        base != NULL ? own_run(runner, base, seed, error) : g_steal_pointer(&pairing->stored_run);
    runs[WITH] = runs[BASE] != NULL ? own_run(runner, with, seed, error) : NULL;
    if (runs[WITH] == NULL)
        return NULL;
    const SearchRecord *stored_search = plan->runs != 0 ? pairing->stored_search : NULL;
    g_autoptr(CauseSet) before = base != NULL ? cause_set_new(runner, base, seed)
                                              : cause_set_restore(runs[BASE], stored_search);
    g_autoptr(CauseSet) after = cause_set_new(runner, with, seed);
    g_autoptr(Differences) differences = base != NULL ? differences_new(base, with) : NULL;
    comparison->same_policies = base != NULL && differences->list->len == 0;
    comparison->text_changed = base == NULL && !g_str_equal(runs[BASE]->text, runs[WITH]->text);
    Comparer comparer = {.runner = runner,
                         .plan = plan,
                         .comparison = comparison,
                         .sets = {before, after},
                         .differences = differences};
    plan_searches(&comparer, stored_search);
    gather_causes(&comparer);
    add_causes(&comparer);
    add_parting(&comparer);
    if (comparer.samples > 0)
        measures_add_sampled(comparison, runner, pairing->cases, comparer.samples);
    else
        measures_add_plain(comparison);
    comparison->shift = shift_of(comparison, comparer.samples > 0);
    if (comparer.error == NULL)
        return g_steal_pointer(&comparison);
    g_propagate_error(error, comparer.error);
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
