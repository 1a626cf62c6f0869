#include "sim/search/tally.h"

struct Tally {
    GPtrArray *causes; // of CauseTally
};

Tally *tally_new(void) {
    Tally *tally = g_new(Tally, 1);
    tally->causes = g_ptr_array_new_with_free_func(g_free);
    return tally;
}

void tally_free(Tally *tally) {
    g_ptr_array_unref(tally->causes);
    g_free(tally);
}

size_t tally_count(const Tally *tally) {
    return tally->causes->len;
}

const CauseTally *tally_at(const Tally *tally, size_t index) {
    return tally->causes->pdata[index];
}

static CauseTally *entry_for(Tally *tally, Cause cause) {
    size_t first = 0;
    for (size_t end = tally_count(tally); first < end;) {
        size_t middle = first + (end - first) / 2;
        if (tally_at(tally, middle)->cause < cause)
            first = middle + 1;
        else
            end = middle;
    }
    if (first == tally_count(tally) || tally_at(tally, first)->cause != cause) {
        CauseTally *entry = g_new0(CauseTally, 1);
        entry->cause = cause;
        g_ptr_array_insert(tally->causes, (gint)first, entry);
    }
    return tally->causes->pdata[first];
}

Route route_of(const Subject *subject, const Schedule *schedule) {
    return (Route){.mechanisms = schedule_mechanisms(subject, schedule),
                   .has_fault = schedule_has_fault(subject, schedule),
                   .schedule = *schedule};
}

bool route_accounts_for(const Route *simpler, const Route *other) {
    return simpler->has_fault <= other->has_fault &&
           mechanisms_include(&other->mechanisms, &simpler->mechanisms);
}

static bool is_simpler(const Route *a, const Route *b) {
    if (a->schedule.count != b->schedule.count)
        return a->schedule.count < b->schedule.count;
    return a->has_fault != b->has_fault ? b->has_fault : a->rank < b->rank;
}

static bool is_same_way(const Route *a, const Route *b) {
    return a->mechanisms.count == b->mechanisms.count && a->has_fault == b->has_fault &&
           mechanisms_include(&a->mechanisms, &b->mechanisms);
}

static void add_route(CauseTally *entry, const Route *route) {
    size_t place = 0;
    for (; place < entry->route_count && !is_simpler(route, &entry->routes[place]); place++)
        if (is_same_way(route, &entry->routes[place]))
            return;
    if (place == MAX_ROUTES)
        return;
    size_t replaced = place;
    while (replaced < entry->route_count && !is_same_way(route, &entry->routes[replaced]))
        replaced++;
    replaced = LESSER(replaced, MAX_ROUTES - 1);
    entry->route_count = GREATER(entry->route_count, replaced + 1);
    memmove(&entry->routes[place + 1], &entry->routes[place], (replaced - place) * sizeof *route);
    entry->routes[place] = *route;
}

void tally_add_run(Tally *tally, const Subject *subject, const Schedule *schedule,
                   const Outcome *outcome, uint64_t rank) {
    Schedule effective;
    schedule_copy(&effective, schedule);
    schedule_filter(&effective, outcome->hit);
    Route route = route_of(subject, &effective);
    route.rank = rank;
    for (size_t i = 0; i < outcome->cause_count; i++) {
        CauseTally *entry = entry_for(tally, outcome->causes[i]);
        entry->runs++;
        add_route(entry, &route);
    }
}

static size_t used_size(const CauseTally *entry) {
    return offsetof(CauseTally, routes) + entry->route_count * sizeof(Route);
}

void tally_pack(const Tally *tally, GByteArray *out) {
    for (size_t i = 0; i < tally_count(tally); i++)
        g_byte_array_append(out, tally->causes->pdata[i], (guint)used_size(tally_at(tally, i)));
}

void tally_add_packed(Tally *tally, const guint8 *bytes, size_t length) {
    g_autofree CauseTally *other = g_new(CauseTally, 1);
    for (size_t at = 0; at < length; at += used_size(other)) {
        memcpy(other, bytes + at, offsetof(CauseTally, routes));
        memcpy(other, bytes + at, used_size(other));
        CauseTally *entry = entry_for(tally, other->cause);
        entry->runs += other->runs;
        for (size_t i = 0; i < other->route_count; i++)
            add_route(entry, &other->routes[i]);
    }
}
