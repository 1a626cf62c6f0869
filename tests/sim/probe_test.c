#include "sim/probe.h"

#include <glib.h>

#include "sim/sim.h"
#include "tests/test.h"

static bool has_reached(const Sim *sim, const char *name) {
    for (size_t i = 0; i < probe_count(); i++)
        if (g_str_equal(probe_name(i), name))
            return probe_set_has(&sim->probes, i);
    CU_FAIL("the probe is not listed");
    return false;
}

TEST(a_probe_is_listed_before_it_is_reached_and_forgotten_with_its_run) {
    Sim *sim = sim_new();
    CU_ASSERT_FALSE(has_reached(sim, "test/reached"));
    PROBE(sim, "test/reached");
    CU_ASSERT_TRUE(has_reached(sim, "test/reached"));
    sim_reset(sim, (SimOptions){0});
    CU_ASSERT_FALSE(has_reached(sim, "test/reached"));
    sim_free(sim);
}

TEST(every_probe_has_a_name_of_its_own) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < probe_count(); i++) {
        const char *name = probe_name(i);
        bool fits = g_regex_match_simple("^[a-z]+/[a-z0-9-]+$", name, 0, 0) &&
                    g_hash_table_add(names, (char *)name);
        CHECK_TEXT(fits ? name : "a new name like mcm/drain-times-out", name);
    }
}
