#include "config.h"

#include "sim/search/batch.h"

#include <unistd.h>

G_DEFINE_QUARK(search - error - quark, search_error)

enum { RUNS_BETWEEN_ORPHAN_CHECKS = 16 };

static void count(_Atomic uint64_t *counter) {
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static bool must_stop(const Batch *batch) {
    if (batch->rank % RUNS_BETWEEN_ORPHAN_CHECKS == 0 && getppid() != batch->crew->parent)
        return true;
    gint64 deadline_us = batch->crew->deadline_us;
    return batch->rank != 0 && deadline_us != G_MAXINT64 && g_get_monotonic_time() >= deadline_us;
}

bool batch_try(Batch *batch, const Schedule *schedule, Novelty *novelty, Outcome *outcome) {
    Worker *worker = batch->worker;
    if (must_stop(batch))
        return false;
    schedule_copy(&worker->running, schedule);
    Attempt attempt = {.schedule = schedule, .novelty = novelty, .is_sample = true};
    batch->subject->run(batch->subject, &attempt, outcome);
    if (outcome->failure != NULL) {
        g_set_error_literal(batch->error, SEARCH_ERROR, SEARCH_ERROR_FAILURE, outcome->failure);
        batch->crew->deadline_us = 0;
        return false;
    }
    count(&worker->runs);
    probe_set_join(&worker->probes, outcome->probes);
    if (outcome->cause_count > 0) {
        count(&worker->violating_runs);
        tally_add_run(batch->tally, batch->subject, schedule, outcome, batch->rank);
        if (batch->crew->deadline_us > batch->early_deadline_us)
            batch->crew->deadline_us = batch->early_deadline_us;
    }
    batch->rank++;
    return true;
}
