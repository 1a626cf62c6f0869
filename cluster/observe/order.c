#include "cluster/observe/order.h"

#include <string.h>

// The most by which two sources' times of one write differ.
#define SKEW (2 * SECOND)

#define ORDER_BY(a, b)                                                                             \
    if ((a) != (b))                                                                                \
    return (a) < (b) ? -1 : 1

// Those without a version come last.
static int by_version(const Entry *a, const Entry *b) {
    ORDER_BY(a->version - 1, b->version - 1);
    ORDER_BY(a->version != 0 && a->effect == EFFECT_REMOVAL,
             b->version != 0 && b->effect == EFFECT_REMOVAL);
    ORDER_BY(a->time, b->time);
    return 0;
}

static int compare_versions(gconstpointer a, gconstpointer b) {
    return by_version(a, b);
}

static int compare_resources(gconstpointer left, gconstpointer right) {
    const Entry *a = left, *b = right;
    ORDER_BY(a->resource, b->resource);
    return by_version(a, b);
}

static int compare_times(gconstpointer left, gconstpointer right) {
    const Entry *a = left, *b = right;
    ORDER_BY(a->time, b->time);
    return by_version(a, b);
}

typedef struct {
    Entry *items;
    size_t count;
} Entries;

static void take_request(Entry *entry, const Entry *request) {
    entry->time = request->time;
    entry->timing = request->timing;
    entry->latency = request->latency;
    entry->author = request->author;
    entry->user = request->user;
    entry->verb = request->verb;
    entry->is_listed = false;
}

static bool is_same_write(const Entry *a, const Entry *b) {
    if (a->effect == EFFECT_REMOVAL || b->effect == EFFECT_REMOVAL)
        return a->effect == b->effect && a->uid == b->uid;
    return a->version == b->version;
}

// A request that changes nothing is answered with the version that was there, so the earliest
// counts, and none that came after the watch event, or long after an object was first listed so.
static void merge(Entry *kept, const Entry *other, bool is_first) {
    bool is_echo = (kept->timing == TIMED_BY_ARRIVAL || (kept->is_listed && is_first)) &&
                   other->time > kept->time + SKEW,
         was_echo = other->timing == TIMED_BY_ARRIVAL && kept->time > other->time + SKEW;
    if (was_echo || (other->timing > kept->timing && !is_echo))
        take_request(kept, other);
    // A dump has no managed fields, as a rule.
    if (other->effect != EFFECT_SCALE &&
        (kept->effect == EFFECT_SCALE || other->segment != 0 || other->verb != VERB_COUNT)) {
        kept->effect = other->effect;
        kept->body = other->body;
    }
    kept->version = other->version;
    kept->is_listed &= other->is_listed || other->segment == 0;
    kept->is_added |= other->is_added;
}

// How well a version that no audit line has claimed suits a request whose line lacks the object.
// The less, the better.
static Duration distance(const Entry *request, const Entry *version, const Entry *previous) {
    Duration late = version->time - (request->time + request->latency);
    if (version->timing == TIMED_BY_AUDIT)
        return FOREVER;
    bool begins_to_go = (version->is_deleting || version->effect == EFFECT_REMOVAL) &&
                        (previous == NULL || !previous->is_deleting);
    if (request->effect == EFFECT_REMOVAL ? version->effect != EFFECT_REMOVAL
        : request->effect == EFFECT_DELETION
            ? !begins_to_go && !(request->verb == VERB_DELETE && version->effect == EFFECT_REMOVAL)
            : begins_to_go)
        return FOREVER;
    // A removal stamps nothing.
    if (version->effect == EFFECT_REMOVAL && version->timing == TIMED_BY_STAMP &&
        request->verb == VERB_DELETE)
        return late < SKEW ? SKEW - late : FOREVER;
    if (version->timing == TIMED_BY_STAMP)
        return version->is_prompt && late <= 0 && late > -SECOND - request->latency ? -late
                                                                                    : FOREVER;
    return ABS(late) < SKEW ? ABS(late) : FOREVER;
}

// `*first` is where to start looking, which only moves on, as requests come in order of time.
static bool claim_version(Entries versions, size_t *first, const Entry *request) {
    Entry *best = NULL;
    Duration least = FOREVER;
    if (request->effect == EFFECT_NONE || request->effect == EFFECT_VERSION)
        return false;
    while (*first + 1 < versions.count && versions.items[*first + 1].time < request->time - SKEW)
        ++*first;
    for (size_t i = *first; i < versions.count && versions.items[i].time < request->time + MINUTE;
         i++) {
        Duration apart =
            distance(request, &versions.items[i], i > 0 ? &versions.items[i - 1] : NULL);
        best = apart < least ? &versions.items[i] : best;
        least = MIN(least, apart);
    }
    if (best != NULL)
        take_request(best, request);
    return best != NULL;
}

static bool has_entry_in(Entries entries, uint32_t segment) {
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].segment == segment)
            return true;
    return false;
}

// What goes while a watch is broken gets no DELETED. It is only missing from the next list. Gives
// the time of that, or 0.
static WallTime time_missed(const Capture *capture, Entries entries) {
    const Resource *resource = resource_of(capture, entries.items);
    WallTime seen = 0, missed = 0;
    uint64_t version = 0;
    for (const Entry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (entry->effect != EFFECT_VERSION)
            continue;
        const Segment *own = entry->segment != 0 ? segment_at(capture, entry->segment) : NULL;
        seen = MAX(seen, MAX(entry->time, own != NULL && own->is_timed ? own->from : 0));
        version = MAX(version, entry->version);
    }
    for (uint32_t number = 1; seen != 0 && number <= capture->segments->len; number++) {
        const Segment *segment = segment_at(capture, number);
        if (segment->kind != resource->kind || segment->continues ||
            (segment->namespace != NULL && segment->namespace != resource->namespace) ||
            has_entry_in(entries, number))
            continue;
        bool is_later = segment->is_timed ? segment->from > seen + SKEW
                                          : segment->last_version > version ||
                                                (segment->previous != 0 && segment->listed > 1 &&
                                                 has_entry_in(entries, segment->previous));
        if (is_later && (missed == 0 || segment->is_timed))
            missed =
                segment->is_timed && missed > seen ? MIN(missed, segment->from) : segment->from;
    }
    return missed != 0 ? MAX(missed, seen) : 0;
}

// A pod that is deleted without grace has two versions from one request.
static void share_deletions(Entries versions) {
    for (size_t i = 1; i < versions.count; i++) {
        Entry *removal = &versions.items[i], *before = removal - 1;
        if (removal->effect == EFFECT_REMOVAL && removal->verb == VERB_DELETE &&
            before->is_deleting && before->verb == VERB_COUNT &&
            (i == 1 || !before[-1].is_deleting) && before->time > removal->time - SKEW)
            take_request(before, removal);
    }
}

// Rewrites one resource's entries from `out` on, which is no later than they are. Returns how many.
static size_t merge_resource(Capture *capture, Entries raw, Entry *out, GArray *removals) {
    Entry removal = {.time = time_missed(capture, raw),
                     .resource = raw.items->resource,
                     .effect = EFFECT_REMOVAL,
                     .verb = VERB_COUNT};
    Entries versions = {out, 0};
    size_t next = 0;
    for (; next < raw.count && raw.items[next].version != 0; next++) {
        Entry *last = versions.count > 0 ? &out[versions.count - 1] : NULL;
        if (last != NULL && is_same_write(last, &raw.items[next]))
            merge(last, &raw.items[next], versions.count == 1);
        else
            out[versions.count++] = raw.items[next];
    }
    for (size_t i = 0; i < versions.count; i++)
        out[i].is_prompt = out[i].timing != TIMED_BY_STAMP ||
                           (!out[i].is_listed && out[i].effect == EFFECT_VERSION && i > 0 &&
                            out[i].time > out[i - 1].time);
    share_deletions(versions);
    size_t count = versions.count, first = 0;
    bool is_gone = count > 0 && out[count - 1].effect == EFFECT_REMOVAL;
    for (; next < raw.count; next++) {
        Entry request = raw.items[next];
        is_gone |= request.effect == EFFECT_REMOVAL;
        bool repeats = count > versions.count && out[count - 1].time == request.time &&
                       out[count - 1].effect == request.effect &&
                       out[count - 1].latency == request.latency && request.verb != VERB_COUNT;
        if (!repeats && !claim_version(versions, &first, &request))
            out[count++] = request;
    }
    if (!is_gone && removal.time != 0)
        g_array_append_val(removals, removal);
    return count;
}

static void merge_resources(Capture *capture) {
    GArray *entries = capture->entries;
    g_autoptr(GArray) removals = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_sort(entries, compare_resources);
    size_t kept = 0;
    for (guint first = 0, end = 0; first < entries->len; first = end) {
        while (end < entries->len &&
               entry_at(capture, end)->resource == entry_at(capture, first)->resource)
            end++;
        kept += merge_resource(capture, (Entries){entry_at(capture, first), end - first},
                               entry_at(capture, (guint)kept), removals);
    }
    g_array_append_vals(g_array_set_size(entries, (guint)kept), removals->data, removals->len);
}

typedef enum { SEED = 1, SHOOT = 2 } Clusters;

// An audit line may give a removal the version before it.
static bool is_counted(const Capture *capture, const Entry *entry, Clusters clusters) {
    return entry->version != 0 &&
           !(entry->effect == EFFECT_REMOVAL && entry->timing == TIMED_BY_AUDIT) &&
           (clusters & (api_kind_is_mcm(resource_of(capture, entry)->kind) ? SEED : SHOOT)) != 0;
}

// Whether the versions are of one counter, by their agreeing with the times that can be trusted.
static bool share_counter(const Capture *capture, Clusters clusters) {
    WallTime latest = 0;
    size_t count = 0, astray = 0;
    for (guint i = 0; i < capture->entries->len; i++) {
        const Entry *entry = entry_at(capture, i);
        if (!entry->is_prompt || !is_counted(capture, entry, clusters))
            continue;
        count++;
        astray += entry->time < latest - 2 * SKEW;
        latest = MAX(latest, entry->time);
    }
    return astray * 200 <= count;
}

// A write came no later than those with higher versions were seen, and no earlier than those with
// lower ones were stamped.
static void bound_times(Capture *capture, Clusters clusters) {
    WallTime earliest = 0, latest = FOREVER;
    for (guint i = 0; i < capture->entries->len; i++) {
        Entry *entry = entry_at(capture, i);
        if (!is_counted(capture, entry, clusters))
            continue;
        if (entry->timing == TIMED_BY_STAMP)
            entry->time = MAX(entry->time, earliest);
        earliest = MAX(earliest, entry->time);
    }
    for (guint i = capture->entries->len; i-- > 0;) {
        Entry *entry = entry_at(capture, i);
        if (!is_counted(capture, entry, clusters))
            continue;
        if (entry->timing != TIMED_BY_AUDIT)
            entry->time = MIN(entry->time, latest);
        if (entry->timing != TIMED_BY_STAMP)
            latest = MIN(latest, entry->time);
    }
}

// The entries are in order of version.
static void keep_resources_in_order(Capture *capture) {
    g_autofree WallTime *latest = g_new0(WallTime, capture->resources->len);
    for (guint i = 0; i < capture->entries->len; i++) {
        Entry *entry = entry_at(capture, i);
        if (entry->version != 0 || entry->timing == TIMED_BY_STAMP)
            entry->time = latest[entry->resource] = MAX(entry->time, latest[entry->resource]);
    }
}

void order_entries(Capture *capture) {
    merge_resources(capture);
    g_array_sort(capture->entries, compare_versions);
    if (share_counter(capture, SEED | SHOOT)) {
        bound_times(capture, SEED | SHOOT);
    } else {
        for (Clusters cluster = SEED; cluster <= SHOOT; cluster++)
            if (share_counter(capture, cluster))
                bound_times(capture, cluster);
    }
    keep_resources_in_order(capture);
    g_array_sort(capture->entries, compare_times);
}
