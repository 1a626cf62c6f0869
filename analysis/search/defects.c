// The mildest route makes a finding, and its fix is turned on. Routes that still show the cause are
// of another defect, so the mildest of those makes the next.
#include "analysis/search/defects.h"

#include "sim/search/shrink.h"

// Moves the routes that the fix cures to `taken`, which may be NULL. For a defect without a fix,
// they are those that nothing cures.
static void take_routes(const CaseSubject *subject, Switch fix, CauseTally *tally, GArray *taken) {
    g_autoptr(Draft) cured = tally->route_count > 0 ? cure_apply(subject, fix, tally->cause) : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < tally->route_count; i++) {
        const Route *route = &tally->routes[i];
        if (cured != NULL && schedule_shows(&cured->subject->subject, &route->schedule,
                                            tally->cause) != (fix == ALL_CURES))
            tally->routes[kept++] = *route;
        else if (taken != NULL)
            g_array_append_val(taken, *route);
    }
    tally->route_count = kept;
}

// Takes the fix's routes out of the tally. Of several, it is the one that leaves the fewest:
// another may only cure one schedule by chance.
static Switch take_best_fix(const CaseSubject *subject, const Cures *cures, CauseTally *tally) {
    g_autofree CauseTally *all = g_memdup2(tally, sizeof *tally);
    Switch best = cures->count > 0 ? cures->items[0] : ALL_CURES;
    take_routes(subject, best, tally, NULL);
    for (size_t i = 1; i < cures->count && tally->route_count > 0; i++) {
        g_autofree CauseTally *left = g_memdup2(all, sizeof *all);
        take_routes(subject, cures->items[i], left, NULL);
        if (left->route_count < tally->route_count) {
            best = cures->items[i];
            *tally = *left;
        }
    }
    return best;
}

static bool is_repeat(const GPtrArray *findings, const Draft *draft) {
    for (guint i = 0; i < findings->len; i++)
        if (cures_fit(&((const Finding *)findings->pdata[i])->cures, draft))
            return true;
    return false;
}

static void refill(CauseTally *tally, const GArray *routes, guint first) {
    tally->route_count = routes->len - first;
    memcpy(tally->routes, routes->data + first * sizeof(Route), tally->route_count * sizeof(Route));
}

// Shrinking may turn a route into one of a defect that has its finding already.
static GArray *shrink_other_routes(CaseSubject *subject, const CauseTally *pending,
                                   const GPtrArray *findings, size_t most) {
    GArray *routes = routes_shrink(&subject->subject, pending, most);
    g_autofree CauseTally *shrunk = g_memdup2(pending, sizeof *pending);
    refill(shrunk, routes, 0);
    for (guint i = 0; i < findings->len; i++)
        take_routes(subject, ((const Finding *)findings->pdata[i])->fix, shrunk, NULL);
    g_array_append_vals(g_array_set_size(routes, 0), shrunk->routes, (guint)shrunk->route_count);
    routes_sort(routes);
    return routes;
}

// Takes the routes of its defect out of `pending`. Returns NULL if there is no further defect.
static Finding *next_defect(CaseSubject *subject, CauseTally *pending, const GPtrArray *findings,
                            DefectBounds most) {
    g_autoptr(GArray) routes = shrink_other_routes(subject, pending, findings, most.routes);
    g_autoptr(Draft) draft = NULL;
    while (routes->len > 0) {
        draft = draft_new(subject, &g_array_index(routes, Route, 0).schedule, pending->cause);
        draft_shrink(draft);
        if (!is_repeat(findings, draft))
            break;
        g_clear_pointer(&draft, draft_free);
        g_array_remove_index(routes, 0);
    }
    if (draft == NULL)
        return NULL;
    Cures cures = draft->events <= most.events || findings->len > 0 ? cures_find(draft)
                                                                    : (Cures){.tried = false};
    if (!cures.tried && findings->len > 0)
        return NULL;
    Switch fix = ALL_CURES;
    if (cures.tried) {
        fix = take_best_fix(subject, &cures, pending);
        g_autofree CauseTally *others = g_memdup2(pending, sizeof *pending);
        refill(others, routes, 1);
        take_routes(subject, fix, others, g_array_set_size(routes, 1));
    } else {
        pending->route_count = 0;
    }
    return finding_of_draft(subject, g_steal_pointer(&draft), g_steal_pointer(&routes), &cures,
                            fix);
}

GPtrArray *defects_of_cause(CaseSubject *subject, const CauseTally *tally, DefectBounds most) {
    GPtrArray *findings = g_ptr_array_new();
    g_autofree CauseTally *pending = g_memdup2(tally, sizeof *tally);
    for (Finding *finding; pending->route_count > 0 &&
                           (finding = next_defect(subject, pending, findings, most)) != NULL;) {
        finding->runs = tally->runs;
        g_ptr_array_add(findings, finding);
    }
    return findings;
}

void defects_sort(GPtrArray *findings) {
    g_ptr_array_sort(findings, findings_compare);
    for (guint i = 0; i < findings->len; i++) {
        Switch fix = ((const Finding *)findings->pdata[i])->fix;
        for (guint j = i + 1; fix != ALL_CURES && j < findings->len; j++)
            if (((const Finding *)findings->pdata[j])->fix == fix)
                g_ptr_array_insert(findings, (gint)++i, g_ptr_array_steal_index(findings, j));
    }
}
