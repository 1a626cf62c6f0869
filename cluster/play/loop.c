#include "config.h"

#include "cluster/play/loop.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static char *read_back(FILE *file) {
    GString *text = g_string_new("");
    char piece[4096];
    rewind(file);
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;)
        g_string_append_len(text, piece, (gssize)length);
    return g_strstrip(g_string_free(text, FALSE));
}

static void reap(Child *child, int options) {
    int status = 0;
    if (child->pid == 0 || waitpid(child->pid, &status, options) != child->pid)
        return;
    child->pid = 0;
    child->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    child->output = read_back(child->files[0]);
    child->complaint = read_back(child->files[1]);
}

static void take_signal(evutil_socket_t number, short what, void *data) {
    Loop *loop = data;
    if (number == SIGCHLD)
        for (guint i = 0; i < loop->children->len; i++)
            reap(loop->children->pdata[i], WNOHANG);
    else if (number != SIGPIPE)
        loop_fail(loop, "interrupted");
}

static void free_event(void *event) {
    event_free(event);
}

Loop *loop_new(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD};
    struct event_config *config = event_config_new();
    event_config_set_flag(config, EVENT_BASE_FLAG_PRECISE_TIMER);
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.base = event_base_new_with_config(config),
                   .children = g_ptr_array_new(),
                   .signals = g_ptr_array_new_with_free_func(free_event)};
    event_config_free(config);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        g_ptr_array_add(loop->signals, evsignal_new(loop->base, signals[i], take_signal, loop));
        event_add(loop->signals->pdata[i], NULL);
    }
    return loop;
}

void loop_free(Loop *loop) {
    while (loop->children->len > 0)
        child_free(loop->children->pdata[0]);
    g_ptr_array_unref(loop->children);
    g_ptr_array_unref(loop->signals);
    event_base_free(loop->base);
    g_clear_error(&loop->failure);
    g_free(loop);
}

bool loop_serve(Loop *loop, Duration length) {
    struct timeval limit = timeval_of(length);
    event_base_loopexit(loop->base, &limit);
    event_base_dispatch(loop->base);
    return loop->failure == NULL;
}

bool loop_fail(Loop *loop, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (loop->failure == NULL)
        loop->failure = g_error_new_valist(G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

static void lead_own_group(void *data) {
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); // should play itself be killed
#endif
}

Child *child_start(Loop *loop, char *const *argv) {
    g_autoptr(Child) child = g_new(Child, 1);
    g_autoptr(GError) error = NULL;
    *child = (Child){.loop = loop, .files = {tmpfile(), tmpfile()}};
    g_ptr_array_add(loop->children, child);
    if (child->files[0] == NULL || child->files[1] == NULL)
        loop_fail(loop, "cannot make a temporary file: %s", g_strerror(errno));
    else if (g_spawn_async_with_fds(NULL, (char **)argv, NULL,
                                    G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, lead_own_group,
                                    NULL, &child->pid, -1, fileno(child->files[0]),
                                    fileno(child->files[1]), &error))
        return g_steal_pointer(&child);
    else
        loop_fail(loop, "%s", error->message);
    child->pid = 0;
    return NULL;
}

static void end(Child *child) {
    enum { POLLS = 100, POLL_MICROSECONDS = 20000 };
    kill(-child->pid, SIGTERM);
    for (int i = 0; i < POLLS && child->pid != 0; i++) {
        g_usleep(POLL_MICROSECONDS);
        reap(child, WNOHANG);
    }
    if (child->pid != 0)
        kill(-child->pid, SIGKILL);
    reap(child, 0);
}

void child_free(Child *child) {
    if (child->pid != 0)
        end(child);
    g_ptr_array_remove(child->loop->children, child);
    for (size_t i = 0; i < COUNT_OF(child->files); i++)
        if (child->files[i] != NULL)
            fclose(child->files[i]);
    g_free(child->output);
    g_free(child->complaint);
    g_free(child);
}
