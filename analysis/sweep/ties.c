#include "analysis/sweep/ties.h"

#include "lang/schedule.h"

// A tie of two turns round where the first loses and the second does not. So a pair of runs with
// opposite tosses shows a given tie's other side half of the time.
enum { MOST_RUNS = 8, EVENT_BUDGET = 20000 };

typedef struct {
    ChoiceListener listener;
    uint64_t round;
    uint64_t most_broken, broken; // after so many, ties go the ordinary way
    ChoicePoint last;             // that was broken
} Coin;

static void ignore(ChoiceListener *listener, const ChoicePoint *point, const Deviation *taken) {}

// By site and not by time, so that a toss means the same however the run has gone.
static bool toss(ChoiceListener *listener, const ChoicePoint *point) {
    Coin *coin = CONTAINER_OF(listener, Coin, listener);
    const Site site = point->site;
    const uint64_t hash = rng_mix(rng_mix(coin->round / 2 << 32 | site_class(site)) +
                                  ((uint64_t)site.owner << 32 | site.number));
    if (coin->broken == coin->most_broken || (hash + coin->round) % 2 == 0)
        return false;
    coin->broken++;
    coin->last = *point;
    return true;
}

static const Trial *try_coin(Runner *runner, const RunPlan *plan, Coin *coin, uint64_t most) {
    *coin = (Coin){{.offered = ignore, .breaks_tie = toss}, coin->round, .most_broken = most};
    return runner_try(runner,
                      &(RunPlan){.c = plan->c, .seed = plan->seed, .listener = &coin->listener});
}

// Under another order a step may find its target gone, which says nothing of the controllers.
static bool differs(const Trial *trial, const RunRecord *record) {
    return trial->passed != record->passed && !trial->vacuous && trial->status == SIM_OK;
}

static void append_failure(GString *out, const Trial *trial, const Case *c) {
    size_t cursor = 0;
    for (size_t i = 0; i < trial->violation_count; i++) {
        if (!trial->violations[i].allowed) {
            g_string_append_printf(out, "%s is violated", violation_name(c, &trial->violations[i]));
            return;
        }
    }
    g_string_append_printf(out, "%s holds", trial_next_missing(trial, c, &cursor));
}

// Halves its way to a tie that turns the verdict, given those that were broken before it.
static void remark(Runner *runner, const RunPlan *plan, Coin *coin, RunRecord *record) {
    uint64_t same = 0, other = coin->broken;
    while (other - same > 1) {
        const uint64_t middle = (same + other) / 2;
        *(differs(try_coin(runner, plan, coin, middle), record) ? &other : &same) = middle;
    }
    const Trial *trial = try_coin(runner, plan, coin, other);
    g_autoptr(GString) message = g_string_new("the verdict hangs on a tie: in another order, ");
    if (trial->passed)
        g_string_append(message, "the case passes");
    else
        append_failure(message, trial, plan->c);
    g_autofree char *tie =
        deviation_describe(plan->c, &(Deviation){coin->last.site, 1, DEVIATION_PICK, 0});
    g_string_append_printf(message, " (at %s, %s)", duration_text(coin->last.time).text, tie);
    run_record_remark(record, (RecordedRemark){REMARK_TIE, "tie", message->str, .fails = false});
}

void ties_remark(Runner *runner, const RunPlan *plan, RunRecord *record) {
    if (plan_schedule(plan)->count > 0 || plan->c->schedules > 1)
        return;
    for (guint i = 0; i < record->remarks->len; i++)
        if (g_array_index(record->remarks, RecordedRemark, i).type == REMARK_ABORTED)
            return;
    const uint64_t runs = LESSER(MOST_RUNS, EVENT_BUDGET / (record->events_simulated + 1));
    for (Coin coin = {.round = 0}; coin.round < runs; coin.round++) {
        if (differs(try_coin(runner, plan, &coin, UINT64_MAX), record)) {
            remark(runner, plan, &coin, record);
            return;
        }
    }
}
