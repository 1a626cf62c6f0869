// Workers are processes, not threads: each maps its own task stacks, and a crash in one cannot
// spoil the report. They share a few counters, and send their sightings through a pipe at the end.
#include "config.h"

#include "sim/search/search.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/search/batch.h"

G_DEFINE_QUARK(search - error - quark, search_error)

enum { CACHE_LINE = 64, POLL_MILLISECONDS = 100, RUNS_BETWEEN_ORPHAN_CHECKS = 64 };

// So many runs of a batch earn one more, for finding out which deviations a violation needs.
enum { RUNS_TO_A_SPARE = 16, FIRST_SPARES = 4 };

typedef struct Workers Workers;

struct Worker {
    _Alignas(CACHE_LINE) _Atomic uint64_t runs;
    _Atomic uint64_t violating_runs;
    uint64_t unfinished_batch; // the first that it left undone
    uint64_t rank;             // of its next run
    uint64_t spare_runs;       // in parts of RUNS_TO_A_SPARE
    Schedule running;
    Workers *all;
    Tally *tally;
};

// In memory that all the processes share.
struct Workers {
    _Atomic uint64_t batches_taken;
    _Atomic bool stopping;
    pid_t parent;
    uint32_t size;
    Worker workers[];
};

static void count(_Atomic uint64_t *counter) {
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

// The symptoms that vanish without any one of the deviations, as far as spare runs go. Such a
// schedule may have a cause of its own, even if one of its mechanisms is enough elsewhere.
static uint32_t symptoms_needing_all(const Batch *batch, const Schedule *schedule,
                                     const Outcome *outcome) {
    Worker *worker = batch->worker;
    uint32_t needing = 0;
    for (size_t i = 0; i < outcome->symptom_count; i++)
        needing |= (uint32_t)!outcome_shows(&batch->plain->survey.outcome, outcome->symptoms[i])
                   << i;
    uint64_t deviations = (uint64_t)__builtin_popcount(outcome->hit);
    if (deviations < 2 || worker->spare_runs < deviations * RUNS_TO_A_SPARE)
        return 0;
    for (uint32_t rest = outcome->hit; rest != 0 && needing != 0; rest &= rest - 1) {
        Outcome without;
        schedule_copy(&worker->running, schedule);
        schedule_filter(&worker->running, outcome->hit & ~(rest & -rest));
        subject_try(batch->subject, &worker->running, &without);
        worker->spare_runs -= RUNS_TO_A_SPARE;
        for (size_t i = 0; i < outcome->symptom_count; i++)
            needing &= ~((uint32_t)outcome_shows(&without, outcome->symptoms[i]) << i);
    }
    return needing;
}

bool batch_try(const Batch *batch, const Schedule *schedule, Novelty *novelty, Outcome *outcome) {
    Worker *worker = batch->worker;
    if (worker->rank % RUNS_BETWEEN_ORPHAN_CHECKS == 0 && getppid() != worker->all->parent)
        return false;
    // The plain run is never skipped, however short the time.
    if (worker->all->stopping && worker->rank != 0)
        return false;
    schedule_copy(&worker->running, schedule);
    batch->subject->run(batch->subject, &(Attempt){schedule, NULL, novelty}, outcome);
    count(&worker->runs);
    if (outcome->symptom_count > 0) {
        count(&worker->violating_runs);
        tally_add_run(worker->tally, batch->subject, schedule, outcome,
                      symptoms_needing_all(batch, schedule, outcome), worker->rank);
    }
    worker->rank++;
    worker->spare_runs++;
    return true;
}

static void run_batches(Batch batch) {
    const SearchPlan *plan = batch.plan;
    Worker *worker = batch.worker;
    uint64_t batches = plan->depth == 0 ? random_batch_count(plan)
                                        : GREATER(plan->depth * batch.plain->survey.count, 1);
    do {
        batch.number =
            worker->all->batches_taken++ * GREATER(plan->shards, 1) + GREATER(plan->shard, 1) - 1;
        worker->rank = batch.number << 32;
        worker->spare_runs = (uint64_t)FIRST_SPARES * RUNS_TO_A_SPARE;
        worker->unfinished_batch = batch.number < batches ? batch.number : UINT64_MAX;
    } while (batch.number < batches &&
             (plan->depth == 0 ? random_batch_run(&batch) : exhaustive_batch_run(&batch)));
}

static _Noreturn void work(Batch batch, int channel) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    batch.worker->tally = tally_new();
    run_batches(batch);
    GArray *sightings = tally_list(batch.worker->tally);
    FILE *stream = fdopen(channel, "w");
    bool sent = stream != NULL;
    for (guint i = 0; sent && i < sightings->len; i++)
        sent = fwrite(&g_array_index(sightings, Sighting, i), sizeof(Sighting), 1, stream) == 1;
    _exit(sent && fclose(stream) == 0 ? 0 : 1);
}

// The parent's end of a worker.
typedef struct {
    pid_t pid;
    FILE *stream; // NULL once it has been read
} Child;

static bool start_child(Child *child, Batch batch, GError **error) {
    int ends[2];
    if (pipe(ends) == 0) {
        child->pid = fork();
        if (child->pid == 0) {
            close(ends[0]);
            work(batch, ends[1]);
        }
        close(ends[1]);
        child->stream = child->pid > 0 ? fdopen(ends[0], "r") : NULL;
        if (child->stream != NULL)
            return true;
        close(ends[0]);
    }
    g_set_error(error, SEARCH_ERROR, 0, "cannot start a search process: %s", g_strerror(errno));
    return false;
}

static bool collect_child(Child *child, Tally *tally) {
    for (Sighting sighting; fread(&sighting, sizeof sighting, 1, child->stream) == 1;)
        tally_add(tally, &sighting);
    fclose(child->stream);
    child->stream = NULL;
    int status = 0;
    return waitpid(child->pid, &status, 0) < 0 || status == 0;
}

static void add_up(const Workers *all, SearchResult *result) {
    result->runs = 0;
    result->violating_runs = 0;
    for (uint32_t i = 0; i < all->size; i++) {
        result->runs += all->workers[i].runs;
        result->violating_runs += all->workers[i].violating_runs;
    }
}

// Waits until the child has something to say, and stops all workers when the plan says so.
static void await(Workers *all, const Child *child, const SearchPlan *plan, gint64 deadline_us,
                  SearchResult *result) {
    struct pollfd channel = {.fd = fileno(child->stream), .events = POLLIN};
    for (int wait = 0; poll(&channel, 1, wait) <= 0;) {
        gint64 left = (deadline_us - g_get_monotonic_time()) / 1000;
        add_up(all, result);
        if (plan->watcher != NULL &&
            !plan->watcher->go_on(plan->watcher, result->runs, result->violating_runs))
            result->end = SEARCH_INTERRUPTED;
        else if (left <= 0)
            result->end = SEARCH_OUT_OF_TIME;
        if (result->end != SEARCH_FINISHED)
            all->stopping = true;
        wait = left > 0 ? (int)LESSER(left, POLL_MILLISECONDS) : POLL_MILLISECONDS;
    }
}

static bool run_workers(Workers *all, Batch batch, Tally *tally, SearchResult *result,
                        Schedule *fatal, GError **error) {
    const SearchPlan *plan = batch.plan;
    gint64 deadline_us = g_get_monotonic_time() + (plan->time > 0 ? plan->time : FOREVER) * 1000;
    g_autofree Child *children = g_new0(Child, all->size);
    bool ok = true;
    for (uint32_t i = 0; ok && i < all->size; i++) {
        batch.worker = &all->workers[i];
        batch.worker->all = all;
        ok = start_child(&children[i], batch, error);
    }
    for (uint32_t i = 0; i < all->size && children[i].stream != NULL; i++) {
        if (!ok)
            all->stopping = true;
        await(all, &children[i], plan, deadline_us, result);
        if (!collect_child(&children[i], tally) && ok) {
            ok = false;
            *fatal = all->workers[i].running;
            g_set_error(error, SEARCH_ERROR, 0, "a search process died");
        }
    }
    return ok;
}

static void sum_up(const Workers *all, const SearchPlan *plan, const Survey *plain,
                   SearchResult *result) {
    add_up(all, result);
    for (size_t i = 0; i < plain->count; i++)
        result->targets += plain->targets[i].traits.allowed != 0;
    uint64_t unfinished = UINT64_MAX;
    for (uint32_t i = 0; i < all->size; i++)
        unfinished = LESSER(unfinished, all->workers[i].unfinished_batch);
    if (unfinished == UINT64_MAX)
        result->end = SEARCH_FINISHED;
    result->depth_covered = (uint32_t)LESSER(unfinished / GREATER(plain->count, 1), plan->depth);
}

bool search_run(Subject *subject, const SearchPlan *plan, SearchResult *result, Schedule *fatal,
                GError **error) {
    assert(plan->depth <= MAX_SEARCH_DEPTH && plan->shard <= plan->shards);
    *result = (SearchResult){0};
    fatal->count = 0;
    uint32_t jobs = CLAMP(plan->jobs, 1, MAX_SEARCH_JOBS);
    size_t size = sizeof(Workers) + jobs * sizeof(Worker);
    Workers *all = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) {
        g_set_error(error, SEARCH_ERROR, 0, "cannot start a search: %s", g_strerror(errno));
        return false;
    }
    all->parent = getpid();
    all->size = jobs;
    Aim plain = {0};
    aim_prepare(&plain, subject, &(Schedule){0});
    Tally *tally = tally_new();
    bool ok = run_workers(all, (Batch){.subject = subject, .plan = plan, .plain = &plain}, tally,
                          result, fatal, error);
    if (ok) {
        sum_up(all, plan, &plain.survey, result);
        result->sightings = tally_list(tally);
        sightings_fold(result->sightings);
    }
    tally_free(tally);
    aim_clear(&plain);
    munmap(all, size);
    return ok;
}
