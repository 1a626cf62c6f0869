// Each job is one worker, which takes batches until there are none, and then sends its tally.
#include "config.h"

#include "sim/search/search.h"

#include <signal.h>
#include <unistd.h>

#include "sim/jobs.h"
#include "sim/search/exhaustive.h"
#include "sim/search/random.h"

typedef struct {
    Work work;
    Supervisor supervisor;
    Batch batch; // what all have in common
    Tally *tally;
    bool interrupted;
} Search;

static void run_batches(Batch *batch) {
    const SearchPlan *plan = batch->plan;
    uint64_t batches = plan->depth == 0 ? random_batch_count(batch->subject, plan)
                                        : GREATER(plan->depth * batch->plain->survey.count, 1);
    do {
        batch->number =
            batch->crew->batches_taken++ * GREATER(plan->shards, 1) + GREATER(plan->shard, 1) - 1;
        batch->rank = batch->number << 32;
        batch->worker->unfinished_batch = batch->number < batches ? batch->number : UINT64_MAX;
    } while (batch->number < batches &&
             (plan->depth == 0 ? random_batch_run(batch) : exhaustive_batch_run(batch)));
}

// Signals are the parent's to answer, so that what was found is kept.
static bool work(Work *base, size_t index, GByteArray *out, GError **error) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    g_autoptr(Tally) tally = tally_new();
    Batch batch = CONTAINER_OF(base, Search, work)->batch;
    batch.worker = &batch.crew->workers[index];
    batch.tally = tally;
    batch.error = error;
    run_batches(&batch);
    tally_pack(tally, out);
    return *error == NULL;
}

static bool collect(Work *base, size_t index, const guint8 *bytes, size_t length, GError **error) {
    tally_add_packed(CONTAINER_OF(base, Search, work)->tally, bytes, length);
    return true;
}

static Coverage count_runs(const Search *search) {
    Coverage coverage = {0};
    for (size_t i = 0; i < search->work.count; i++) {
        coverage.runs += search->batch.crew->workers[i].runs;
        coverage.violating_runs += search->batch.crew->workers[i].violating_runs;
    }
    return coverage;
}

static void watch(Supervisor *supervisor) {
    Search *search = CONTAINER_OF(supervisor, Search, supervisor);
    SearchWatcher *watcher = search->batch.plan->watcher;
    Coverage so_far = count_runs(search);
    if (watcher != NULL && !watcher->go_on(watcher, so_far.runs, so_far.violating_runs)) {
        search->interrupted = true;
        search->batch.crew->deadline_us = 0;
    }
}

static Coverage sum_up(const Search *search) {
    const Survey *plain = &search->batch.plain->survey;
    Coverage coverage = count_runs(search);
    uint64_t unfinished = UINT64_MAX;
    for (size_t i = 0; i < search->work.count; i++) {
        const Worker *worker = &search->batch.crew->workers[i];
        unfinished = LESSER(unfinished, worker->unfinished_batch);
        probe_set_join(&coverage.probes, &worker->probes);
    }
    coverage.end = unfinished == UINT64_MAX ? SEARCH_FINISHED
                   : search->interrupted    ? SEARCH_INTERRUPTED
                                            : SEARCH_OUT_OF_TIME;
    coverage.places = plain->places;
    coverage.depth =
        (uint32_t)LESSER(unfinished / GREATER(plain->count, 1), search->batch.plan->depth);
    return coverage;
}

Tally *search_run(Subject *subject, const SearchPlan *plan, Coverage *coverage, Schedule *fatal,
                  GError **error) {
    assert(plan->depth <= MAX_SEARCH_DEPTH && plan->shard <= plan->shards);
    fatal->count = 0;
    gint64 began_us = g_get_monotonic_time();
    size_t jobs = GREATER(plan->jobs, 1), size = sizeof(Crew) + jobs * sizeof(Worker);
    Crew *crew = jobs_share(size, error);
    if (crew == NULL)
        return NULL;
    crew->parent = getpid();
    g_autofree Novelty *novelty = g_new0(Novelty, 1);
    Aim plain = {.is_thrifty = true};
    aim_prepare_noting(&plain, subject, &(Schedule){0}, novelty);

    // A run that is under way is not cut short, so the last must start in good time.
    gint64 run_us = g_get_monotonic_time() - began_us;
    crew->deadline_us = plan->time > 0 ? began_us + plan->time * 1000 - run_us : G_MAXINT64;
    g_autoptr(Tally) tally = tally_new();
    Search search = {.work = {jobs, work, collect},
                     .supervisor = {watch, SIZE_MAX},
                     .batch = {.subject = subject,
                               .plan = plan,
                               .plain = &plain,
                               .plain_novelty = novelty,
                               .early_deadline_us = crew->deadline_us - plan->time_kept * 1000,
                               .crew = crew},
                     .tally = tally};
    bool finished = jobs_supervise(&search.work, (unsigned)jobs, &search.supervisor, error);
    if (finished)
        *coverage = sum_up(&search);
    else if (search.supervisor.fatal_piece != SIZE_MAX)
        *fatal = crew->workers[search.supervisor.fatal_piece].running;
    aim_clear(&plain);
    jobs_unshare(crew, size);
    return finished ? g_steal_pointer(&tally) : NULL;
}
