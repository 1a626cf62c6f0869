// Each child takes the next piece from a shared counter, and writes its result to a pipe of its
// own.
#include "config.h"

#include "cli/jobs.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    size_t index, length;
} Header;

typedef struct {
    Work *work;
    atomic_size_t *next_piece; // shared with the children
    unsigned size;
    pid_t *children;
    struct pollfd *pipes; // the descriptor is -1 once the child has ended
    GHashTable *early;    // results that wait for their turn: index to GBytes
    size_t collected;
    bool ended;
} Crew;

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

static _Noreturn void serve(Crew *crew, int pipe_end) {
    GByteArray *out = g_byte_array_new();
    for (size_t index; (index = atomic_fetch_add(crew->next_piece, 1)) < crew->work->count;) {
        crew->work->produce(crew->work, index, g_byte_array_set_size(out, 0));
        Header header = {index, out->len};
        if (!transfer(pipe_end, &header, sizeof header, true) ||
            !transfer(pipe_end, out->data, out->len, true))
            _exit(1);
    }
    _exit(0);
}

static bool hire(Crew *crew, GError **error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail_environment(error, "cannot start a job: %s", g_strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        // With no reader left but the parent, a child does not outlive it for long.
        close(ends[0]);
        for (unsigned i = 0; i < crew->size; i++)
            close(crew->pipes[i].fd);
        serve(crew, ends[1]);
    }
    if (child < 0) {
        fail_environment(error, "cannot start a job: %s", g_strerror(errno));
        close(ends[0]);
    } else {
        crew->children[crew->size] = child;
        crew->pipes[crew->size++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    }
    close(ends[1]);
    return child > 0;
}

// Waits for the child, and returns its status.
static int dismiss(Crew *crew, unsigned job) {
    int status = 0;
    close(crew->pipes[job].fd);
    crew->pipes[job].fd = -1;
    while (waitpid(crew->children[job], &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static bool receive(Crew *crew, unsigned job, GError **error) {
    Header header;
    if (transfer(crew->pipes[job].fd, &header, sizeof header, false)) {
        g_autofree guint8 *bytes = g_malloc(header.length);
        if (transfer(crew->pipes[job].fd, bytes, header.length, false)) {
            g_hash_table_insert(crew->early, GSIZE_TO_POINTER(header.index),
                                g_bytes_new_take(g_steal_pointer(&bytes), header.length));
            return true;
        }
    }
    int status = dismiss(crew, job);
    return status == 0 ||
           fail_environment(error, "a job died: %s",
                            WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it failed");
}

static void collect_in_order(Crew *crew) {
    while (!crew->ended) {
        gpointer key = GSIZE_TO_POINTER(crew->collected);
        GBytes *result = g_hash_table_lookup(crew->early, key);
        if (result == NULL)
            return;
        crew->ended =
            !crew->work->collect(crew->work, crew->collected, g_bytes_get_data(result, NULL),
                                 g_bytes_get_size(result)) ||
            ++crew->collected == crew->work->count;
        g_hash_table_remove(crew->early, key);
    }
}

static bool supervise(Crew *crew, GError **error) {
    while (!crew->ended) {
        if (poll(crew->pipes, crew->size, -1) < 0) {
            if (errno == EINTR)
                continue;
            return fail_environment(error, "cannot wait for jobs: %s", g_strerror(errno));
        }
        for (unsigned job = 0; job < crew->size; job++)
            if (crew->pipes[job].revents != 0 && !receive(crew, job, error))
                return false;
        collect_in_order(crew);
    }
    return true;
}

static void work_alone(Work *work) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (size_t index = 0; index < work->count; index++) {
        work->produce(work, index, g_byte_array_set_size(out, 0));
        if (!work->collect(work, index, out->data, out->len))
            return;
    }
}

bool jobs_run(Work *work, unsigned jobs, GError **error) {
    jobs = (unsigned)MIN(jobs, work->count);
    if (jobs <= 1) {
        work_alone(work);
        return true;
    }
    atomic_size_t *counter =
        mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counter == MAP_FAILED)
        return fail_environment(error, "cannot start jobs: %s", g_strerror(errno));
    g_autofree pid_t *children = g_new(pid_t, jobs);
    g_autofree struct pollfd *pipes = g_new(struct pollfd, jobs);
    g_autoptr(GHashTable) early =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    Crew crew = {
        .work = work, .next_piece = counter, .children = children, .pipes = pipes, .early = early};

    bool succeeded = true;
    fflush(stdout);
    while (succeeded && crew.size < jobs)
        succeeded = hire(&crew, error);
    succeeded = succeeded && supervise(&crew, error);
    for (unsigned job = 0; job < crew.size; job++) {
        if (pipes[job].fd < 0)
            continue;
        kill(children[job], SIGKILL);
        dismiss(&crew, job);
    }
    munmap(counter, sizeof *counter);
    return succeeded;
}
