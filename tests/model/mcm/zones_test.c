// Gardener's extensions/pkg/controller/worker/machines_test.go, at b312835d1.
#include "lang/cluster_keys.h"
#include "tests/lang/story.h"
#include "tests/test.h"

// #DistributeOverZones, all eleven
TEST(earlier_zones_get_the_remainder) {
    static const struct {
        size_t zones;
        int32_t total, shares[3];
    } cases[] = {
        {1, 5, {5}}, {2, 5, {3, 2}}, {2, 6, {3, 3}}, {3, 9, {3, 3, 3}}, {3, 10, {4, 3, 3}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t zone = 0; zone < cases[i].zones; zone++)
            CHECK_INT(zone_share(cases[i].total, zone, cases[i].zones), cases[i].shares[zone]);
}

// #DistributePercentOverZones, all seven, and #DistributePositiveIntOrPercent, 1
TEST(a_percentage_is_weighted_by_the_zones_size) {
    static const struct {
        size_t zones;
        int32_t total, percent, shares[3];
    } cases[] = {
        {2, 8, 10, {10, 10}}, {2, 2, 50, {50, 50}}, {2, 5, 50, {60, 40}}, {3, 5, 75, {90, 90, 45}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t zone = 0; zone < cases[i].zones; zone++)
            CHECK_INT(zone_int_or_percent((IntOrPercent){cases[i].percent, true}, cases[i].total,
                                          zone, cases[i].zones)
                          .value,
                      cases[i].shares[zone]);
}

// #DistributePositiveIntOrPercent, 2
TEST(a_number_is_shared_out_whatever_the_total) {
    CHECK_INT(zone_int_or_percent((IntOrPercent){10, false}, 3, 2, 3).value, 3);
}

TEST(a_pool_is_in_one_zone_or_in_several) {
    g_autoptr(RunRecord) run =
        story_run("{duration: 2m, defaults: binary, pools: [{name: a, replicas: 1, zone: x}, "
                  "{name: b, replicas: 2, zones: [y, x]}],"
                  " steps: [{at: 0s, zone-outage: {zone: x, for: 1h}}]}");
    CHECK_TEXT(story_final(run, "node", "a-1", "ready"), "false");
    CHECK_TEXT(story_final(run, "node", "b-z1-1", "ready"), "true");
    CHECK_TEXT(story_final(run, "node", "b-z2-1", "ready"), "false");
    CHECK_CONTAINS(
        story_error("{duration: 1m, pools: [{name: a, replicas: 1, zone: x, zones: [y]}]}"),
        "either 'zone' or 'zones'");
}
