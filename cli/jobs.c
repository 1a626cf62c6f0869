// Each child takes the next piece from a shared counter, and writes its result to a pipe of its
// own.
#include "config.h"

#include "cli/jobs.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    size_t index, length;
    bool failed; // then the bytes are the error's message
    ReportError error_code;
} Header;

typedef struct {
    Header header;
    guint8 bytes[];
} Piece;

typedef struct {
    Work *work;
    atomic_size_t *next_piece; // shared with the children
    unsigned size;
    pid_t *children;
    struct pollfd *pipes; // the descriptor is -1 once the child has ended
    GHashTable *early;    // pieces that wait for their turn, by index
    size_t collected;
} Jobs;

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
    for (size_t index; (index = atomic_fetch_add(jobs->next_piece, 1)) < jobs->work->count;) {
        g_autoptr(GError) error = NULL;
        bool failed =
            !jobs->work->produce(jobs->work, index, g_byte_array_set_size(out, 0), &error);
        if (failed)
            g_byte_array_append(g_byte_array_set_size(out, 0), (const guint8 *)error->message,
                                (guint)strlen(error->message) + 1);
        Header header = {index, out->len, failed, failed ? (ReportError)error->code : 0};
        if (!transfer(pipe_end, &header, sizeof header, true) ||
            !transfer(pipe_end, out->data, out->len, true))
            _exit(1);
    }
    _exit(0);
}

static bool start_job(Jobs *jobs, GError **error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail_environment(error, "cannot start a job: %s", g_strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        // With no reader left but the parent, a child does not outlive it for long.
        close(ends[0]);
        for (unsigned i = 0; i < jobs->size; i++)
            close(jobs->pipes[i].fd);
        serve(jobs, ends[1]);
    }
    if (child < 0) {
        fail_environment(error, "cannot start a job: %s", g_strerror(errno));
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
    return status == 0 ||
           fail_environment(error, "a job died: %s",
                            WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it failed");
}

static bool collect_in_order(Jobs *jobs, GError **error) {
    for (;; jobs->collected++) {
        gpointer key = GSIZE_TO_POINTER(jobs->collected);
        g_autofree Piece *piece = g_hash_table_lookup(jobs->early, key);
        if (piece == NULL)
            return true;
        g_hash_table_steal(jobs->early, key);
        if (piece->header.failed) {
            g_set_error_literal(error, REPORT_ERROR, (int)piece->header.error_code,
                                (const char *)piece->bytes);
            return false;
        }
        if (!jobs->work->collect(jobs->work, jobs->collected, piece->bytes, piece->header.length,
                                 error))
            return false;
    }
}

static bool collect_all(Jobs *jobs, GError **error) {
    while (jobs->collected < jobs->work->count) {
        if (poll(jobs->pipes, jobs->size, -1) < 0) {
            if (errno == EINTR)
                continue;
            return fail_environment(error, "cannot wait for jobs: %s", g_strerror(errno));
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
    job_count = (unsigned)MIN(job_count, work->count);
    if (job_count <= 1)
        return run_in_this_process(work, error);
    atomic_size_t *counter =
        mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counter == MAP_FAILED)
        return fail_environment(error, "cannot start jobs: %s", g_strerror(errno));
    g_autofree pid_t *children = g_new(pid_t, job_count);
    g_autofree struct pollfd *pipes = g_new(struct pollfd, job_count);
    g_autoptr(GHashTable) early = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Jobs jobs = {
        .work = work, .next_piece = counter, .children = children, .pipes = pipes, .early = early};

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
    munmap(counter, sizeof *counter);
    return succeeded;
}
