#include "cluster/observe/agreement.h"

#include "model/checks/violation.h"

#define UNLIKE (30 * SECOND)

bool record_violates(const RunRecord *record, const char *check) {
    for (guint i = 0; i < record->violations->len; i++)
        if (g_str_equal(g_array_index(record->violations, RecordedViolation, i).check, check))
            return true;
    return false;
}

bool record_leaves_unjudged(const RunRecord *record, const char *check) {
    for (guint i = 0; i < record->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(record->remarks, RecordedRemark, i);
        if (remark->type == REMARK_UNJUDGED && g_str_equal(remark->subject, check))
            return true;
    }
    return false;
}

static const RecordedChange *change_at(const RunRecord *record, guint index) {
    return &g_array_index(record->changes, RecordedChange, index);
}

static EndState end_of(const RunRecord *record, Time end) {
    g_autoptr(GHashTable) machines = g_hash_table_new(g_str_hash, g_str_equal),
                          cordoned = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0, count = run_record_changes_until(record, end); i < count; i++) {
        const RecordedChange *change = change_at(record, i);
        bool is_node = g_str_equal(change->kind, "node"),
             is_existence = g_str_equal(change->field, "exists");
        if (is_node ? !is_existence && !g_str_equal(change->field, "unschedulable")
                    : !is_existence || !g_str_equal(change->kind, "machine"))
            continue;
        if (g_str_equal(change->value, "false"))
            g_hash_table_remove(is_node ? cordoned : machines, change->name);
        else if (is_node != is_existence)
            g_hash_table_add(is_node ? cordoned : machines, (char *)change->name);
    }
    return (EndState){(int)g_hash_table_size(machines), (int)g_hash_table_size(cordoned)};
}

// A history only infers these, or their values are times, or chance decides them.
static bool is_comparable(const RecordedChange *change) {
    static const char *const loose[] = {
        "pods", "cordoned-by", "marked-at", "scaler-time", "trigger-deletion", "conditions", NULL};
    return change->time > 0 && !g_str_equal(change->kind, "vm") &&
           !g_str_equal(change->kind, "workload") && !g_strv_contains(loose, change->field);
}

static char *gist_of(const RecordedChange *change) {
    return g_strjoin("\n", change->kind, change->name, change->field, change->value, NULL);
}

static void free_times(void *times) {
    g_queue_free(times);
}

static Duration distance_between(const RunRecord *history, const RunRecord *run) {
    g_autoptr(GHashTable) real = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_times);
    Duration distance = 0;
    for (guint i = 0; i < history->changes->len; i++) {
        if (!is_comparable(change_at(history, i)))
            continue;
        g_autofree char *gist = gist_of(change_at(history, i));
        GQueue *changes = g_hash_table_lookup(real, gist);
        if (changes == NULL)
            g_hash_table_insert(real, g_steal_pointer(&gist), changes = g_queue_new());
        g_queue_push_tail(changes, (void *)change_at(history, i));
        distance += UNLIKE;
    }
    for (guint i = 0, count = run_record_changes_until(run, run->duration); i < count; i++) {
        const RecordedChange *change = change_at(run, i);
        g_autofree char *gist = is_comparable(change) ? gist_of(change) : NULL;
        GQueue *changes = gist != NULL ? g_hash_table_lookup(real, gist) : NULL;
        const RecordedChange *like = changes != NULL ? g_queue_pop_head(changes) : NULL;
        if (like != NULL)
            distance -= UNLIKE - MIN(ABS(like->time - change->time), UNLIKE);
        else if (gist != NULL && change->time <= history->duration)
            distance += UNLIKE;
    }
    return distance;
}

Agreement agreement_of(const RunRecord *history, const RunRecord *run) {
    Agreement agreement = {
        .ends = {end_of(history, history->duration), end_of(run, history->duration)},
        .end = history->duration,
        .distance = distance_between(history, run)};
    for (Time end = history->duration; end <= run->duration && !agreement_ends_alike(&agreement);
         end += UNLIKE / 3)
        agreement.ends[1] = end_of(run, agreement.end = end);
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const char *name = check_info[check].name;
        agreement.other_verdicts += record_violates(history, name) != record_violates(run, name) &&
                                    !record_leaves_unjudged(history, name);
    }
    agreement.parts = runs_part(history, run, &agreement.parting);
    return agreement;
}

bool agreement_is_better(const Agreement *agreement, const Agreement *other) {
    const Duration noise = 10 * SECOND;
    if (agreement->other_verdicts != other->other_verdicts)
        return agreement->other_verdicts < other->other_verdicts;
    if (agreement_ends_alike(agreement) != agreement_ends_alike(other))
        return agreement_ends_alike(agreement);
    return agreement->distance + noise + other->distance / 10 < other->distance;
}
