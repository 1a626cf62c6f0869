#include "model/autoscaler/pass.h"

#include "model/autoscaler/actuator.h"
#include "model/autoscaler/cluster_state.h"
#include "model/autoscaler/provider.h"
#include "model/autoscaler/scale_up.h"
#include "model/autoscaler/taints.h"
#include "model/autoscaler/templates.h"

typedef bool (*InstanceTest)(Autoscaler *autoscaler, const NodeGroup *group,
                             const Instance *instance);

static bool is_exhausted(Autoscaler *autoscaler, const NodeGroup *group, const Instance *instance) {
    return instance->exhausted;
}

static Victims find_instances(Autoscaler *autoscaler, uint32_t pool, InstanceTest test) {
    const NodeGroup *group = &autoscaler->groups[pool];
    if (group->awaited.count == 0)
        return (Victims){0};
    Victims victims = {.machines =
                           SCRATCH_ARRAY(autoscaler->process.sim, Name, group->awaited.count)};
    FOR_EACH_NUMBER (number, &group->awaited)
        if (test(autoscaler, group, series_find(&group->instances, number)) &&
            provider_manages(autoscaler, (Name){pool, number}))
            victims.machines[victims.count++] = (Name){pool, number};
    return victims;
}

static ApiError delete_instances(Autoscaler *autoscaler, uint32_t pool, Victims victims) {
    request_pass(autoscaler);
    ApiError error = provider_delete_nodes(autoscaler, victims);
    if (error == API_OK)
        autoscaler->groups[pool].instances_valid = false;
    return error;
}

// One pool's error keeps the later ones from their turn.
static void remove_old_unregistered(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "removeOldUnregisteredNodes");
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        if (autoscaler->groups[pool].long_unregistered == 0)
            continue;
        PROBE(process->sim, "autoscaler/machine-never-registers");
        Victims victims = find_instances(autoscaler, pool, is_long_unregistered);
        int32_t spare = provider_spare_nodes(autoscaler, pool);
        victims.count = LESSER(victims.count, (size_t)GREATER(spare, 0));
        if (victims.count > 0 && delete_instances(autoscaler, pool, victims) != API_OK) {
            autoscaler->groups[pool].instances_valid = false;
            return;
        }
    }
}

// Returns whether the provider accepted any.
static bool delete_refused_instances(Autoscaler *autoscaler) {
    UPSTREAM(&autoscaler->process, "deleteCreatedNodesWithErrors");
    bool deleted = false;
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        Victims victims = find_instances(autoscaler, pool, is_exhausted);
        deleted |= victims.count > 0 && delete_instances(autoscaler, pool, victims) == API_OK;
    }
    if (deleted)
        recalculate(autoscaler);
    return deleted;
}

static bool is_cooling_down(Autoscaler *autoscaler) {
    MODELS("isScaleDownInCooldown");
    const Process *process = &autoscaler->process;
    return !is_due(autoscaler,
                   autoscaler->last_scale_up + flag_of(process, FLAG_DELAY_AFTER_ADD)) ||
           !is_due(autoscaler,
                   autoscaler->last_failure + flag_of(process, FLAG_DELAY_AFTER_FAILURE)) ||
           !is_due(autoscaler,
                   autoscaler->last_scale_down + flag_of(process, FLAG_DELAY_AFTER_DELETE));
}

// The timers of unneeded nodes run during a cool-down too.
static void scale_down(Autoscaler *autoscaler, bool forbidden) {
    Plan plan = plan_scale_down(autoscaler);
    if (forbidden || !plan.has_candidates || is_cooling_down(autoscaler)) {
        if (is_on(&autoscaler->process, SWITCH_SOFT_TAINT_IN_COOLDOWN))
            update_soft_taints(autoscaler);
        return;
    }
    DeletionResult result = start_deletions(autoscaler, plan_nodes_to_delete(autoscaler, plan));
    if (result == DELETION_STARTED) {
        autoscaler->last_scale_down = autoscaler->now;
        recalculate(autoscaler);
    } else if (result == DELETION_FAILED) {
        PROBE(autoscaler->process.sim, "autoscaler/taint-fails");
        autoscaler->last_failure = autoscaler->now;
    }
    if (result == DELETION_NONE || is_on(&autoscaler->process, SWITCH_SOFT_TAINT_AFTER_DELETION))
        update_soft_taints(autoscaler);
}

// A pool of which a pass would do nothing and learn nothing is left out until its next event.
static void let_groups_rest(Autoscaler *autoscaler) {
    FOR_EACH_NUMBER (pool, &autoscaler->busy) {
        const NodeGroup *group = &autoscaler->groups[pool];
        if (!group->listed ||
            (group->request.increase == 0 && group->upcoming == 0 && group->awaited.count == 0 &&
             group->outdated.count == 0 && group->instances_valid && group->template.current &&
             provider_is_at_rest(autoscaler, pool) &&
             group->target == provider_target_size(autoscaler, pool)))
            series_remove(&autoscaler->busy, arena_of(autoscaler), pool);
    }
}

void run_once(Autoscaler *autoscaler) {
    Process *process = &autoscaler->process;
    UPSTREAM(process, "RunOnce");
    if (!autoscaler->cleaned_up)
        clean_up_taints(autoscaler);
    autoscaler->cleaned_up = true;

    snapshot_update(autoscaler);
    if (provider_refresh(autoscaler) != API_OK) {
        request_pass(autoscaler);
        return;
    }
    if (!update_templates(autoscaler))
        return;
    update_cluster_state(autoscaler);
    remove_old_unregistered(autoscaler);
    if (!HOOKED(process, HOOK_CLUSTER_HEALTHY, cluster_is_healthy(autoscaler), NULL)) {
        PROBE(process->sim, "autoscaler/too-many-nodes-unready");
        table_clear(&autoscaler->unneeded, arena_of(autoscaler));
        return;
    }
    bool goes_on = is_on(process, SWITCH_FINISH_EVERY_PASS);
    if (delete_refused_instances(autoscaler) && !goes_on)
        return;
    ScaleUpResult result = scale_up(autoscaler);
    let_groups_rest(autoscaler);
    if (flag_of(process, FLAG_SCALE_DOWN_ENABLED) && (result != SCALE_UP_ATTEMPTED || goes_on))
        scale_down(autoscaler, result == SCALE_UP_POSTPONED);
}
