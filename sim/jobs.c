// Each child takes the next piece from a shared counter, and writes its result to a pipe of its
// own.
#include "config.h"

#include "sim/jobs.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

typedef struct {
    size_t index, length;
    bool failed; // then the bytes are the error's domain and its message
    int error_code;
} Header;

typedef struct {
    Header header;
    guint8 bytes[];
} Piece;

typedef struct {
    atomic_size_t next_piece;
    size_t piece_of_job[];
} Shared;

typedef struct {
    Work *work;
    Supervisor *supervisor; // or NULL
    Shared *shared;
    unsigned size;
    pid_t *children;
    struct pollfd *pipes; // the descriptor is -1 once the child has ended
    GHashTable *early;    // pieces that wait for their turn, by index
    size_t collected;
} Jobs;

static bool fail_to_start(GError **error) {
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FORK, "cannot start a job: %s",
                g_strerror(errno));
    return false;
}

void *jobs_share(size_t size, GError **error) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED)
        return memory;
    fail_to_start(error);
    return NULL;
}

void jobs_unshare(void *memory, size_t size) {
    munmap(memory, size);
}

static void append_text(GByteArray *out, const char *text) {
    g_byte_array_append(out, (const guint8 *)text, (guint)strlen(text) + 1);
}

static bool transfer(int pipe_end, void *bytes, size_t length, bool writing) {
    for (size_t done = 0; done < length;) {
        char *rest = (char *)bytes + done;
        ssize_t count =
            writing ? write(pipe_end, rest, length - done) : read(pipe_end, rest, length - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static _Noreturn void serve(Jobs *jobs, int pipe_end) {
    GByteArray *out = g_byte_array_new();
    for (size_t index;
         (index = atomic_fetch_add(&jobs->shared->next_piece, 1)) < jobs->work->count;) {
        jobs->shared->piece_of_job[jobs->size] = index;
        g_autoptr(GError) error = NULL;
        bool failed =
            !jobs->work->produce(jobs->work, index, g_byte_array_set_size(out, 0), &error);
        if (failed) {
            append_text(g_byte_array_set_size(out, 0), g_quark_to_string(error->domain));
            append_text(out, error->message);
        }
        Header header = {index, out->len, failed, failed ? error->code : 0};
        if (!transfer(pipe_end, &header, sizeof header, true) ||
            !transfer(pipe_end, out->data, out->len, true))
            _exit(1);
    }
    _exit(0);
}

static bool start_job(Jobs *jobs, GError **error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail_to_start(error);
    pid_t child = fork();
    if (child == 0) {
        // With no reader left but the parent, a child does not outlive it for long.
        close(ends[0]);
        for (unsigned i = 0; i < jobs->size; i++)
            close(jobs->pipes[i].fd);
        serve(jobs, ends[1]);
    }
    if (child < 0) {
        fail_to_start(error);
        close(ends[0]);
    } else {
        jobs->children[jobs->size] = child;
        jobs->pipes[jobs->size++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    }
    close(ends[1]);
    return child > 0;
}

// Waits for the child, and returns its status.
static int reap_job(Jobs *jobs, unsigned job) {
    int status = 0;
    close(jobs->pipes[job].fd);
    jobs->pipes[job].fd = -1;
    while (waitpid(jobs->children[job], &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool receive(Jobs *jobs, unsigned job, GError **error) {
    Header header;
    if (transfer(jobs->pipes[job].fd, &header, sizeof header, false)) {
        g_autofree Piece *piece = g_malloc(sizeof *piece + header.length);
        piece->header = header;
        if (transfer(jobs->pipes[job].fd, piece->bytes, header.length, false)) {
            g_hash_table_insert(jobs->early, GSIZE_TO_POINTER(header.index),
                                g_steal_pointer(&piece));
            return true;
        }
    }
    int status = reap_job(jobs, job);
    if (status == 0)
        return true;
    if (jobs->supervisor != NULL)
        jobs->supervisor->fatal_piece = jobs->shared->piece_of_job[job];
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "a job died: %s",
                WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it failed");
    return false;
}

static bool collect_in_order(Jobs *jobs, GError **error) {
    for (;; jobs->collected++) {
        gpointer key = GSIZE_TO_POINTER(jobs->collected);
        g_autofree Piece *piece = g_hash_table_lookup(jobs->early, key);
        if (piece == NULL)
            return true;
        g_hash_table_steal(jobs->early, key);
        if (piece->header.failed) {
            const char *domain = (const char *)piece->bytes;
            g_set_error_literal(error, g_quark_from_string(domain), piece->header.error_code,
                                domain + strlen(domain) + 1);
            return false;
        }
        if (!jobs->work->collect(jobs->work, jobs->collected, piece->bytes, piece->header.length,
                                 error))
            return false;
    }
}

static bool collect_all(Jobs *jobs, GError **error) {
    Supervisor *supervisor = jobs->supervisor;
    while (jobs->collected < jobs->work->count) {
        if (supervisor != NULL)
            supervisor->tick(supervisor);
        if (poll(jobs->pipes, jobs->size, supervisor != NULL ? TICK_MILLISECONDS : -1) < 0) {
            if (errno == EINTR)
                continue;
            return fail_to_start(error);
        }
        for (unsigned job = 0; job < jobs->size; job++)
            if (jobs->pipes[job].revents != 0 && !receive(jobs, job, error))
                return false;
        if (!collect_in_order(jobs, error))
            return false;
    }
    return true;
}

static bool run_in_this_process(Work *work, GError **error) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (size_t index = 0; index < work->count; index++)
        if (!work->produce(work, index, g_byte_array_set_size(out, 0), error) ||
            !work->collect(work, index, out->data, out->len, error))
            return false;
    return true;
}

bool jobs_run(Work *work, unsigned job_count, GError **error) {
    return job_count <= 1 || work->count <= 1 ? run_in_this_process(work, error)
                                              : jobs_supervise(work, job_count, NULL, error);
}

bool jobs_supervise(Work *work, unsigned job_count, Supervisor *supervisor, GError **error) {
    job_count = (unsigned)MIN(job_count, work->count);
    size_t size = sizeof(Shared) + job_count * sizeof(size_t);
    Shared *shared = jobs_share(size, error);
    if (shared == NULL)
        return false;
    g_autofree pid_t *children = g_new(pid_t, job_count);
    g_autofree struct pollfd *pipes = g_new(struct pollfd, job_count);
    g_autoptr(GHashTable) early = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Jobs jobs = {.work = work,
                 .supervisor = supervisor,
                 .shared = shared,
                 .children = children,
                 .pipes = pipes,
                 .early = early};

    bool succeeded = true;
    fflush(stdout);
    while (succeeded && jobs.size < job_count)
        succeeded = start_job(&jobs, error);
    succeeded = succeeded && collect_all(&jobs, error);
    for (unsigned job = 0; job < jobs.size; job++) {
        if (pipes[job].fd < 0)
            continue;
        kill(children[job], SIGKILL);
        reap_job(&jobs, job);
    }
    jobs_unshare(shared, size);
    return succeeded;
}
