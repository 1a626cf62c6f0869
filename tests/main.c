// Runs every test, or those whose suite or name contains the argument.
#include <CUnit/Basic.h>
#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "tests/test.h"

typedef struct {
    const char *suite;
    const char *name;
    CU_TestFunc body;
} Test;

static GArray *tests; // of Test; filled before main

void test_register(const char *file, const char *name, CU_TestFunc body) {
    if (tests == NULL)
        tests = g_array_new(FALSE, FALSE, sizeof(Test));
    Test test = {g_strrstr(file, "tests/"), name, body};
    g_array_append_val(tests, test);
}

void test_check_int(int64_t actual, int64_t expected, const char *what, const char *file,
                    unsigned line) {
    g_autofree char *message =
        actual == expected
            ? NULL
            : g_strdup_printf("%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    CU_assertImplementation(actual == expected, line, message != NULL ? message : what, file, "",
                            CU_FALSE);
}

void test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     unsigned line) {
    bool holds = actual != NULL &&
                 (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    g_autofree char *message =
        g_strdup_printf("\"%s\" %s \"%s\"", actual != NULL ? actual : "(null)",
                        whole ? "is not" : "lacks", expected);
    CU_assertImplementation(holds, line, message, file, "", CU_FALSE);
}

int main(int argc, char **argv) {
    const char *filter = argc > 1 ? argv[1] : "";
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = &g_array_index(tests, Test, i);
        if (strstr(test->suite, filter) == NULL && strstr(test->name, filter) == NULL)
            continue;
        CU_pSuite suite = CU_get_suite(test->suite);
        CU_add_test(suite != NULL ? suite : CU_add_suite(test->suite, NULL, NULL), test->name,
                    test->body);
    }
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failure_records() == 0;
    CU_cleanup_registry();
    return passed ? 0 : 1;
}
