#include "sim/search/tally.h"

struct Tally {
    GHashTable *sightings;
};

static guint hash_class(gconstpointer key) {
    const Sighting *sighting = key;
    uint64_t hash = sighting->symptom + sighting->has_fault;
    for (uint32_t i = 0; i < sighting->mechanisms.count; i++)
        hash = rng_mix(hash) + sighting->mechanisms.items[i];
    return (guint)rng_mix(hash);
}

static gboolean same_class(gconstpointer first, gconstpointer second) {
    const Sighting *a = first, *b = second;
    return a->symptom == b->symptom &&
           memcmp(&a->mechanisms, &b->mechanisms, sizeof a->mechanisms) == 0 &&
           a->has_fault == b->has_fault && a->needs_all == b->needs_all;
}

static gint simpler_first(gconstpointer first, gconstpointer second) {
    const Sighting *a = first, *b = second;
    const uint64_t keys[][2] = {{a->example.count, b->example.count},
                                {a->has_fault, b->has_fault},
                                {!a->needs_all, !b->needs_all},
                                {a->rank, b->rank},
                                {a->symptom, b->symptom}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

Tally *tally_new(void) {
    Tally *tally = g_new(Tally, 1);
    tally->sightings = g_hash_table_new_full(hash_class, same_class, g_free, NULL);
    return tally;
}

void tally_free(Tally *tally) {
    g_hash_table_unref(tally->sightings);
    g_free(tally);
}

void tally_add(Tally *tally, const Sighting *sighting) {
    Sighting *known = g_hash_table_lookup(tally->sightings, sighting);
    if (known == NULL) {
        g_hash_table_add(tally->sightings, g_memdup2(sighting, sizeof *sighting));
        return;
    }
    known->runs += sighting->runs;
    if (simpler_first(sighting, known) < 0) {
        known->rank = sighting->rank;
        schedule_copy(&known->example, &sighting->example);
    }
}

void tally_add_run(Tally *tally, const Subject *subject, const Schedule *schedule,
                   const Outcome *outcome, uint32_t needs_all, uint64_t rank) {
    Sighting sighting = {.runs = 1, .rank = rank};
    schedule_copy(&sighting.example, schedule);
    schedule_filter(&sighting.example, outcome->hit);
    sighting.mechanisms = schedule_mechanisms(subject, &sighting.example);
    sighting.has_fault = schedule_has_fault(subject, &sighting.example);
    for (size_t i = 0; i < outcome->symptom_count; i++) {
        sighting.symptom = outcome->symptoms[i];
        sighting.needs_all = (needs_all >> i & 1) != 0;
        tally_add(tally, &sighting);
    }
}

GArray *tally_list(const Tally *tally) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Sighting));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, tally->sightings);
    for (gpointer sighting = NULL; g_hash_table_iter_next(&iterator, &sighting, NULL);)
        g_array_append_vals(list, sighting, 1);
    g_array_sort(list, simpler_first);
    return list;
}

static bool accounts_for(const Sighting *simpler, const Sighting *other) {
    return !other->needs_all && simpler->symptom == other->symptom &&
           mechanisms_include(&other->mechanisms, &simpler->mechanisms) &&
           simpler->has_fault <= other->has_fault;
}

void sightings_fold(GArray *sightings) {
    guint kept = 0;
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = &g_array_index(sightings, Sighting, i);
        Sighting *likeliest = NULL;
        for (guint j = 0; j < kept; j++) {
            Sighting *simpler = &g_array_index(sightings, Sighting, j);
            if (accounts_for(simpler, sighting) &&
                (likeliest == NULL || simpler->runs > likeliest->runs))
                likeliest = simpler;
        }
        if (likeliest != NULL)
            likeliest->runs += sighting->runs;
        else
            g_array_index(sightings, Sighting, kept++) = *sighting;
    }
    g_array_set_size(sightings, kept);
}
