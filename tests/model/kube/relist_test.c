#include "model/kube/relist.h"
#include "tests/test.h"

// The real provider, with its eight informers, was at work again after 183 to 224 s in 40 runs,
// with a median of 214 s.
TEST(the_slowest_informer_decides_when_a_process_is_back) {
    Faults faults = {.outage_until = {167 * SECOND, 167 * SECOND}};
    Time eight = relist_typical_end(&faults, (uint8_t[]){3, 5}, 93 * SECOND);
    CU_ASSERT(208 * SECOND < eight && eight < 220 * SECOND);
    Time one = relist_typical_end(&faults, (uint8_t[]){0, 1}, 93 * SECOND);
    CU_ASSERT(167 * SECOND <= one && one < eight - 10 * SECOND);
}

TEST(an_outage_of_the_other_cluster_holds_no_informer_up) {
    Faults faults = {.outage_until = {[CLUSTER_CONTROL] = HOUR}};
    CHECK_INT(relist_typical_end(&faults, (uint8_t[]){0, 5}, MINUTE), MINUTE);
}
