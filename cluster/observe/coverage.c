#include "cluster/observe/coverage.h"

// Sources that were started together begin within this time of each other.
#define TOGETHER (10 * SECOND)

// A kubelet writes its node's status at least this often.
#define HEARTBEAT (5 * MINUTE + 20 * SECOND)

static const Evidence evidence_of[API_KIND_COUNT] = {[API_MACHINE_DEPLOYMENT] = EVIDENCE_POOLS,
                                                     [API_MACHINE_SET] = EVIDENCE_POOLS,
                                                     [API_CONFIG_POOL] = EVIDENCE_POOLS,
                                                     [API_MACHINE] = EVIDENCE_MACHINES,
                                                     [API_NODE] = EVIDENCE_NODES,
                                                     [API_BUDGET] = EVIDENCE_BUDGETS,
                                                     [API_POD] = EVIDENCE_PODS};

static void widen(Period *period, WallTime from, WallTime to) {
    *period = (Period){period->from != 0 ? MIN(period->from, from) : from, MAX(period->to, to)};
}

// In a raw watch, the ADDED of an object that is new looks like that of one that was there.
static bool is_change(const Entry *entry) {
    return !entry->is_listed && (entry->version != 0 || entry->timing != TIMED_BY_STAMP);
}

// When the next heartbeat was overdue, had the capture gone on.
static WallTime silent_until(const Capture *capture, WallTime end) {
    g_autofree WallTime *heard = g_new0(WallTime, capture->resources->len);
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        if (resource_of(capture, entry)->kind == API_NODE && entry->effect <= EFFECT_REMOVAL)
            heard[entry->resource] = entry->effect == EFFECT_VERSION ? entry->time : 0;
    }
    WallTime overdue = FOREVER;
    for (guint i = 0; i < capture->resources->len; i++)
        overdue = heard[i] + HEARTBEAT > end ? MIN(overdue, heard[i] + HEARTBEAT) : overdue;
    return overdue != FOREVER ? overdue : end;
}

// Neither a watch nor an audit log says when it was stopped. MCM's log shows that time went on, and
// is believed if no heartbeat is missing meanwhile.
static void follow_logs(const Capture *capture, CaptureCoverage *coverage) {
    const Logs *logs = &capture->logs;
    Period span = coverage->span;
    WallTime last = logs->last != 0 ? coverage_log_time(coverage, capture, logs->last) : 0;
    if (last > span.to && last <= coverage->silent_until)
        span.to = last;
    bool is_timed = false; // then it is known when the capture began
    for (uint32_t number = 1; number <= capture->segments->len; number++)
        is_timed |= segment_at(capture, number)->is_timed;
    for (guint i = 0; !is_timed && i < logs->starts->len; i++) {
        WallTime start =
            coverage_log_time(coverage, capture, g_array_index(logs->starts, ProcessStart, i).time);
        span.from = start > coverage->span.from - MINUTE ? MIN(span.from, start) : span.from;
    }
    coverage->span = span;
}

static Period find_span(const Capture *capture) {
    Period span = {0};
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        if (is_change(entry)) // with time for simulated controllers to settle before it
            widen(&span, entry->time - 2 * SECOND, entry->time);
    }
    for (guint i = 0; span.from != 0 && i < capture->entries->len; i++)
        if (entry_at(capture, i)->is_added)
            span.to = MAX(span.to, entry_at(capture, i)->time);
    for (uint32_t number = 1; number <= capture->segments->len; number++)
        if (segment_at(capture, number)->is_timed)
            widen(&span, segment_at(capture, number)->from, segment_at(capture, number)->to);
    if (capture->audit.from != 0)
        widen(&span, capture->audit.from, capture->audit.to);
    return span;
}

static void add_gap(CaptureCoverage *coverage, WallTime from, WallTime to, Evidence lost) {
    Gap gap = {{MAX(from, coverage->span.from), MIN(to, coverage->span.to)}, lost};
    if (gap.period.from < gap.period.to)
        g_array_append_val(coverage->gaps, gap);
}

// A policy that logs one of MCM's kinds logs them all, and nobody may have written to the others.
static bool is_audited(const Capture *capture, ApiKind kind) {
    const bool *audited = capture->is_audited;
    return api_kind_is_mcm(kind)
               ? audited[API_MACHINE_DEPLOYMENT] || audited[API_MACHINE_SET] || audited[API_MACHINE]
               : audited[kind];
}

// The audit log covers all but the time in which a watch shows writes that it lacks.
static Period audited_period(const Capture *capture, Period span) {
    Period audit = capture->audit, covered = span;
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        if (is_change(entry) && entry->is_prompt && entry->time < audit.from - TOGETHER)
            covered.from = audit.from;
        if (is_change(entry) && entry->time > audit.to + TOGETHER)
            covered.to = audit.to;
    }
    return covered;
}

// kubectl also exits without a word. Then what must go with a change of this kind has none.
static bool has_stopped(const Capture *capture, ApiKind kind, WallTime last, WallTime end) {
    if (kind == API_NODE)
        return end > last + HEARTBEAT;
    for (guint i = capture->entries->len; i-- > 0 && entry_at(capture, i)->time > last + MINUTE;) {
        const Entry *entry = entry_at(capture, i);
        ApiKind witness = resource_of(capture, entry)->kind;
        bool comes_or_goes = entry->is_added || entry->effect == EFFECT_REMOVAL;
        if (!is_change(entry) || entry->time > end - TOGETHER)
            continue;
        if (kind == API_MACHINE
                ? witness == API_MACHINE_SET || (witness == API_NODE && comes_or_goes)
            : api_kind_is_mcm(kind) ? witness == API_MACHINE && entry->is_added
                                    : kind == API_POD && witness == API_BUDGET)
            return true;
    }
    return false;
}

static int compare_starts(gconstpointer left, gconstpointer right) {
    const Period *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

// The periods in which a watch of the kind was open. Arrival times tell better than stamps.
static GArray *watched_periods(const Capture *capture, ApiKind kind, Period span) {
    GArray *periods = g_array_new(FALSE, FALSE, sizeof(Period));
    bool is_timed = false;
    for (uint32_t number = 1; number <= capture->segments->len; number++)
        is_timed |=
            segment_at(capture, number)->kind == kind && segment_at(capture, number)->is_timed;
    for (uint32_t number = 1; number <= capture->segments->len; number++) {
        const Segment *segment = segment_at(capture, number);
        Period period = {segment->from, MAX(segment->from, segment->to)};
        if (segment->kind != kind || segment->is_timed != is_timed)
            continue;
        if (segment->continues || (!is_timed && periods->len == 0))
            period.from = span.from;
        else if (!is_timed && !segment->has_changes)
            period = (Period){span.to, span.to};
        g_array_append_val(periods, period);
    }
    g_array_sort(periods, compare_starts);
    if (periods->len == 0)
        return periods;
    Period *last = &g_array_index(periods, Period, 0);
    last->from = last->from < span.from + TOGETHER ? span.from : last->from;
    for (guint i = 1; i < periods->len; i++)
        last = g_array_index(periods, Period, i).to >= last->to ? &g_array_index(periods, Period, i)
                                                                : last;
    if (!has_stopped(capture, kind, MAX(last->to, span.from), span.to))
        last->to = span.to;
    return periods;
}

static void cover_kind(const Capture *capture, CaptureCoverage *coverage, ApiKind kind,
                       Period audited) {
    g_autoptr(GArray) periods = watched_periods(capture, kind, coverage->span);
    bool is_listed = capture->is_dumped[kind];
    coverage->is_watched[kind] = periods->len > 0;
    if (is_audited(capture, kind))
        g_array_sort(g_array_append_val(periods, audited), compare_starts);
    for (uint32_t number = 1; number <= capture->segments->len; number++)
        is_listed |=
            segment_at(capture, number)->kind == kind && segment_at(capture, number)->listed > 0;
    if (periods->len == 0) {
        coverage->lacking |= evidence_of[kind];
        return;
    }
    if (!is_listed)
        coverage->partial |= evidence_of[kind];
    WallTime covered = coverage->span.from;
    for (guint i = 0; i < periods->len; i++) {
        add_gap(coverage, covered, g_array_index(periods, Period, i).from, evidence_of[kind]);
        covered = MAX(covered, g_array_index(periods, Period, i).to);
    }
    add_gap(coverage, covered, coverage->span.to, evidence_of[kind]);
}

static bool has_kind(const Capture *capture, ApiKind kind) {
    for (guint i = 0; i < capture->resources->len; i++)
        if (g_array_index(capture->resources, Resource, i).kind == kind)
            return true;
    return false;
}

static bool has_flags(const Logs *logs, ProcessId process) {
    for (guint i = 0; i < logs->starts->len; i++)
        if (g_array_index(logs->starts, ProcessStart, i).process == process)
            return true;
    return false;
}

// An audit log of the seed alone has no evictions.
static bool audits_pods(const Capture *capture) {
    bool do_pods_change = false;
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        if (resource_of(capture, entry)->kind != API_POD)
            continue;
        if (entry->timing == TIMED_BY_AUDIT)
            return true;
        do_pods_change |= entry->is_deleting && is_change(entry);
    }
    return !do_pods_change;
}

CaptureCoverage coverage_of(const Capture *capture) {
    CaptureCoverage coverage = {.span = find_span(capture),
                                .lacking = EVIDENCE_CLOUD | EVIDENCE_AUTOSCALER,
                                .gaps = g_array_new(FALSE, FALSE, sizeof(Gap))};
    if (coverage.span.from == 0)
        return coverage;
    coverage.silent_until = silent_until(capture, coverage.span.to);
    follow_logs(capture, &coverage);
    Period span = coverage.span, audited = audited_period(capture, span);
    // OpenShift has no MCM, whose objects and flags are then not missed.
    bool is_mco = has_kind(capture, API_CONFIG_POOL) && !has_kind(capture, API_MACHINE);
    for (ApiKind kind = 0; kind < API_KIND_COUNT; kind++)
        if (evidence_of[kind] != 0 && (is_mco ? !api_kind_is_mcm(kind) : kind != API_CONFIG_POOL))
            cover_kind(capture, &coverage, kind, audited);
    if (!is_mco && !has_flags(&capture->logs, PROCESS_PROVIDER))
        coverage.lacking |= EVIDENCE_FLAGS;
    if (capture->audit.from == 0 || !audits_pods(capture)) {
        coverage.lacking |= EVIDENCE_REQUESTS;
    } else {
        add_gap(&coverage, span.from, audited.from, EVIDENCE_REQUESTS);
        add_gap(&coverage, audited.to, span.to, EVIDENCE_REQUESTS);
    }
    for (guint i = 0; i < capture->damage->len; i++) {
        Period lost = g_array_index(capture->damage, Period, i);
        add_gap(&coverage, lost.from, MAX(lost.to, lost.from + 1),
                EVIDENCE_POOLS | EVIDENCE_MACHINES | EVIDENCE_NODES | EVIDENCE_PODS);
    }
    g_array_sort(coverage.gaps, compare_starts);
    return coverage;
}

// A dump lists all objects, but tells the start only if nothing is written before it, and if it is
// not from long before.
void coverage_start_at(CaptureCoverage *coverage, const Capture *capture, WallTime start) {
    g_autofree bool *is_known = g_new0(bool, capture->resources->len);
    WallTime listed_at = 0; // by the nodes' heartbeats
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        ApiKind kind = resource_of(capture, entry)->kind;
        if (entry->effect != EFFECT_VERSION)
            continue;
        if (kind == API_NODE && entry->is_listed)
            listed_at = MAX(listed_at, entry->time);
        if (!is_known[entry->resource] && is_change(entry) && entry->time > start &&
            !entry->is_added && entry->verb != VERB_CREATE)
            coverage->partial |= evidence_of[kind];
        is_known[entry->resource] = true;
    }
    bool is_stale = listed_at != 0 && listed_at < coverage->span.from - 2 * HEARTBEAT;
    for (ApiKind kind = 0; is_stale && kind < API_KIND_COUNT; kind++)
        coverage->partial |=
            coverage->is_watched[kind] || !is_audited(capture, kind) ? 0 : evidence_of[kind];
}

void coverage_clear(CaptureCoverage *coverage) {
    g_clear_pointer(&coverage->gaps, g_array_unref);
}
