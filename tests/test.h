// Declaring CUnit tests. A file's tests form one suite, named by its path.
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stdint.h>

void test_register(const char *file, const char *name, CU_TestFunc body);

// TEST(equal_keys_leave_in_order) { ... }
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) {                               \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

// Unlike CUnit's own, these show both values when they fail.
#define CHECK_INT(actual, expected)                                                                \
    test_check_int((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) test_check_text((actual), (expected), true, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) test_check_text((actual), (part), false, __FILE__, __LINE__)

void test_check_int(int64_t actual, int64_t expected, const char *what, const char *file,
                    unsigned line);
void test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     unsigned line);

#endif
