#include "config.h"

#include "sim/cores.h"

#include <glib.h>
#include <limits.h>
#include <sched.h>

#include "sim/base.h"

static unsigned cores_allowed(void) {
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return (unsigned)CPU_COUNT(&set);
#endif
    return g_get_num_processors();
}

static char *read_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No quota is "max" or -1.
static unsigned cores_paid_for(const char *group) {
    g_autofree char *both = read_file(group, "cpu.max");
    g_autofree char *first = read_file(group, "cpu.cfs_quota_us");
    g_autofree char *second = read_file(group, "cpu.cfs_period_us");
    g_autofree char *text = g_strconcat(both, first, second, NULL);
    char *rest = NULL;
    gint64 quota = g_ascii_strtoll(text, &rest, 10);
    gint64 period = g_ascii_strtoll(rest, NULL, 10);
    return quota > 0 && period > 0 ? (unsigned)LESSER((quota - 1) / period + 1, UINT_MAX)
                                   : UINT_MAX;
}

// A container may see its own group as the root, so a folder that is missing is passed over.
static unsigned cores_paid_along(const char *root, const char *controllers, const char *path) {
    GString *group = g_string_new(NULL);
    g_string_printf(group, "%s/sys/fs/cgroup/%s", root, controllers);
    unsigned cores = cores_paid_for(group->str);
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part != NULL; part++) {
        g_string_append_printf(group, "/%s", *part);
        unsigned paid = cores_paid_for(group->str);
        cores = LESSER(cores, paid);
    }
    g_string_free(group, TRUE);
    return cores;
}

unsigned cores_usable(const char *root) {
    unsigned cores = cores_allowed();
    g_autofree char *groups = read_file(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(groups, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); // number, controllers, path
        if (g_strv_length(fields) < 3 || (*fields[1] != '\0' && strstr(fields[1], "cpu") == NULL))
            continue;
        unsigned paid = cores_paid_along(root, fields[1], fields[2]);
        cores = LESSER(cores, paid);
    }
    return cores;
}
