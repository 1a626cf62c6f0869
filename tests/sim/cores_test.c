#include "config.h"

#include "sim/cores.h"

#include <glib/gstdio.h>

#include "tests/test.h"

// `files` has paths and texts in turn, and ends with NULL.
static unsigned cores_with(const char *const *files) {
    g_autofree char *root = g_dir_make_tmp("scalerace-XXXXXX", NULL);
    for (; *files != NULL; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        CU_ASSERT(g_file_set_contents_full(path, files[1], -1, 0, 0600, NULL));
    }
    unsigned cores = cores_usable(root);
    g_spawn_sync(NULL, (char *[]){"rm", "-r", root, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    return cores;
}

#define CORES_WITH(...) cores_with((const char *const[]){"proc/self/cgroup", __VA_ARGS__, NULL})

TEST(a_cpu_quota_bounds_the_cores) {
    unsigned all = CORES_WITH("");
    CU_ASSERT(all >= 1);
    CHECK_INT(CORES_WITH("0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n"), all);
    CHECK_INT(CORES_WITH("0::/\n", "sys/fs/cgroup/cpu.max", "50000 100000\n"), 1);
    CHECK_INT(CORES_WITH("0::/\n", "sys/fs/cgroup/cpu.max", "150000 100000\n"), MIN(all, 2));
    CHECK_INT(CORES_WITH("0::/pod/job\n", "sys/fs/cgroup/pod/cpu.max", "100000 100000\n",
                         "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n"),
              1);
    CHECK_INT(CORES_WITH("3:memory:/a\n2:cpu,cpuacct:/docker/a\n",
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n",
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
              1);
}
