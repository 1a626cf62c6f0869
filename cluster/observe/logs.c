#include "cluster/observe/logs.h"

#include <string.h>

#include "cluster/manifests/command_line.h"

static void clear_start(void *start) {
    doc_free(((ProcessStart *)start)->flags);
}

static void clear_drain(void *drain) {
    g_free(((ForcedDrain *)drain)->machine);
}

Logs logs_new(void) {
    Logs logs = {.starts = g_array_new(FALSE, FALSE, sizeof(ProcessStart)),
                 .forced_drains = g_array_new(FALSE, FALSE, sizeof(ForcedDrain))};
    g_array_set_clear_func(logs.starts, clear_start);
    g_array_set_clear_func(logs.forced_drains, clear_drain);
    return logs;
}

void logs_clear(Logs *logs) {
    g_array_unref(logs->starts);
    g_array_unref(logs->forced_drains);
}

void logs_begin_file(Logs *logs) {
    logs->previous = 0;
    logs->in_flags = false;
}

static bool has_form(const char *text, const char *form) {
    for (; *form != '\0'; text++, form++)
        if (*form == '9' ? !g_ascii_isdigit(*text) : *form != *text)
            return false;
    return true;
}

// "I0101 05:47:09.369170", which a log collector may have put something before. 0 without one.
static LogTime find_header(const char *line, const char **message) {
    const char *at = line;
    while ((at = strpbrk(at, "IWEF")) != NULL && !has_form(++at, "9999 99:99:99.999"))
        continue;
    if (at == NULL || (*message = strstr(at, "] ")) == NULL)
        return 0;
    *message += strlen("] ");
    char text[sizeof "2000-01-01T00:00:00.000Z"];
    g_snprintf(text, sizeof text, "2000-%.2s-%.2sT%.12sZ", at, at + 2, at + 5);
    return wall_time_of(text);
}

static void take_flag(Logs *logs, LogTime time, const char *argument) {
    enum { LONGEST_BURST = 2 * SECOND };
    GArray *starts = logs->starts;
    if (!logs->in_flags || time - logs->previous > LONGEST_BURST) {
        ProcessStart start = {PROCESS_NONE, time, logs->previous, doc_new(DOC_MAP)};
        g_array_append_val(starts, start);
    }
    ProcessStart *start = &g_array_index(starts, ProcessStart, starts->len - 1);
    if (g_str_has_prefix(argument, "--safety-up="))
        start->process = PROCESS_MCM;
    else if (g_str_has_prefix(argument, "--machine-drain-timeout="))
        start->process = PROCESS_PROVIDER;
    else if (g_str_has_prefix(argument, "--scan-interval="))
        start->process = PROCESS_AUTOSCALER;
    (void)command_line_take(start->flags, argument);
}

static void take_forced_drain(Logs *logs, LogTime time, const char *message) {
    static const char *const signs[][2] = {
        {"NotReady for over 5min", "its node had not been Ready for 5m"},
        {"ReadonlyFilesystem for over 5min", "its file system had been read-only for 5m"},
        {"due to Label:true", "it had the label for that"},
        {"timeout:true", "the drain timeout was over"}};
    const char *name = strstr(message, "machine \"");
    name = name != NULL ? name : strstr(message, "machine: \"");
    for (size_t i = 0; name != NULL && i < COUNT_OF(signs); i++) {
        if (strstr(message, signs[i][0]) == NULL)
            continue;
        name = strchr(name, '"') + 1;
        ForcedDrain drain = {time, signs[i][1], g_strndup(name, strcspn(name, "\""))};
        g_array_append_val(logs->forced_drains, drain);
        return;
    }
}

bool logs_take(Logs *logs, const char *line) {
    const char *message = NULL;
    LogTime time = find_header(line, &message);
    if (time == 0)
        return false;
    bool is_flag = g_str_has_prefix(message, "FLAG: ");
    if (is_flag)
        take_flag(logs, time, message + strlen("FLAG: "));
    else if (g_str_has_prefix(message, "Setting force") || g_str_has_prefix(message, "Force "))
        take_forced_drain(logs, time, message);
    logs->in_flags = is_flag;
    logs->first = logs->first != 0 ? MIN(logs->first, time) : time;
    logs->last = MAX(logs->last, time);
    logs->previous = time;
    return true;
}

// In the year that brings it nearest.
static WallTime near_to(LogTime time, WallTime anchor) {
    g_autoptr(GDateTime) logged = g_date_time_new_from_unix_utc(time / SECOND),
                         around = g_date_time_new_from_unix_utc(anchor / SECOND);
    WallTime best = 0;
    for (int step = -1; around != NULL && step <= 1; step++) {
        g_autoptr(GDateTime) moved =
            g_date_time_add_years(logged, g_date_time_get_year(around) - 2000 + step);
        WallTime wall = moved != NULL ? g_date_time_to_unix(moved) * SECOND + time % SECOND : 0;
        best = ABS(wall - anchor) < ABS(best - anchor) ? wall : best;
    }
    return best;
}

// Pods log in UTC. A process on somebody's own machine does not, and then its log misses the
// history by whole quarters of an hour.
WallTime logs_wall_time(const Logs *logs, LogTime time, WallTime from, WallTime to) {
    const Duration quarter = 15 * MINUTE, widest = 14 * HOUR;
    WallTime first = near_to(logs->first, from), last = near_to(logs->last, from);
    Duration miss = first > to || last < from ? to - last : 0;
    Duration zone = (miss + (miss < 0 ? -quarter : quarter) / 2) / quarter * quarter;
    return near_to(time, from) + (ABS(zone) <= widest ? zone : 0);
}
