// Crashes, a full disk and many writers lose no finished run, and leave no partial one.
#include "config.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reports/output.h"
#include "tests/reports/sample.h"
#include "tests/test.h"

enum { ROWS = 150, WRITERS = 8 };
typedef enum { WRITER_DONE, WRITER_OUT_OF_ROOM, WRITER_BROKEN } WriterExit;

// Saves runs, and writes a byte to `receipts` after each.
static _Noreturn void write_runs(const char *path, int runs, int receipts) {
    GError *error = NULL;
    Results *results = results_open(path, RESULTS_WRITE, &error);
    RunRecord *run = sample_run(1, ROWS);
    bool succeeded = results != NULL && results_start(results, "test", "", &error);
    for (int i = 0; succeeded && i < runs; i++)
        succeeded = results_save(results, run, &error) && write(receipts, "", 1) == 1;
    if (results != NULL)
        results_close(results);
    _exit(succeeded                                                        ? WRITER_DONE
          : g_error_matches(error, REPORT_ERROR, REPORT_ERROR_ENVIRONMENT) ? WRITER_OUT_OF_ROOM
                                                                           : WRITER_BROKEN);
}

static int count_receipts(int ends[2]) {
    int count = 0;
    close(ends[1]);
    for (char byte; read(ends[0], &byte, 1) == 1;)
        count++;
    close(ends[0]);
    return count;
}

static int exit_status_of(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// Returns the number of runs.
static int64_t check_all_whole(const char *path) {
    g_autoptr(Results) results = scratch_open(path);
    g_autoptr(RunRecord) expected = sample_run(1, ROWS);
    int64_t count = scratch_query(path, "SELECT count(*) FROM runs");
    for (int64_t id = 1; id <= count; id++) {
        g_autoptr(RunRecord) loaded = results_load(results, id, KEEP_TRACE, NULL);
        CU_ASSERT(loaded != NULL && runs_are_equal(loaded, expected));
    }
    CHECK_INT(scratch_query(path, "SELECT count(*) FROM change_rows"), count * ROWS);
    CHECK_INT(scratch_query(path, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    return count;
}

TEST(a_writer_may_be_killed_at_any_moment) {
    for (gulong delay_us = 50; delay_us < 40000; delay_us += delay_us / 3) {
        g_auto(Scratch) scratch = scratch_new();
        int receipts[2];
        CU_ASSERT_FATAL(pipe(receipts) == 0);
        pid_t child = fork();
        CU_ASSERT_FATAL(child >= 0);
        if (child == 0)
            write_runs(scratch.db, 50, receipts[1]);
        g_usleep(delay_us);
        kill(child, SIGKILL);
        exit_status_of(child);
        int finished = count_receipts(receipts);
        int64_t stored = check_all_whole(scratch.db);
        CU_ASSERT(stored == finished || stored == finished + 1);
    }
}

static void limit_file_size(rlim_t bytes) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
}

TEST(the_disk_may_fill_at_any_size) {
    int finished = 0;
    for (rlim_t room = 1000; room < 600000; room *= 2) {
        g_auto(Scratch) scratch = scratch_new();
        int receipts[2];
        CU_ASSERT_FATAL(pipe(receipts) == 0);
        pid_t child = fork();
        if (child == 0) {
            limit_file_size(room);
            write_runs(scratch.db, 1000, receipts[1]);
        }
        CHECK_INT(exit_status_of(child), WRITER_OUT_OF_ROOM);
        finished = count_receipts(receipts);
        CHECK_INT(check_all_whole(scratch.db), finished);
    }
    CU_ASSERT(finished > 0);
}

TEST(eight_writers_may_share_a_new_database) {
    g_auto(Scratch) scratch = scratch_new();
    int receipts[2];
    pid_t children[WRITERS];
    CU_ASSERT_FATAL(pipe(receipts) == 0);
    for (int i = 0; i < WRITERS; i++) {
        children[i] = fork();
        if (children[i] == 0)
            write_runs(scratch.db, 5, receipts[1]);
    }
    for (int i = 0; i < WRITERS; i++)
        CHECK_INT(exit_status_of(children[i]), WRITER_DONE);
    CHECK_INT(count_receipts(receipts), 5 * WRITERS);
    CHECK_INT(check_all_whole(scratch.db), 5 * WRITERS);
}

TEST(an_output_that_does_not_fit_leaves_the_old_one) {
    g_auto(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch.folder, "junit.xml", NULL);
    g_autofree char *text = NULL;
    CU_ASSERT(output_write(path, "old", -1, NULL));
    pid_t child = fork();
    if (child == 0) {
        limit_file_size(5);
        _exit(output_write(path, "new and too long", -1, NULL) ? WRITER_DONE : WRITER_OUT_OF_ROOM);
    }
    CHECK_INT(exit_status_of(child), WRITER_OUT_OF_ROOM);
    g_file_get_contents(path, &text, NULL, NULL);
    CHECK_TEXT(text, "old");
}
