#include "model/gardener/shoot.h"

// MCM does not give its lease up, so a new pod waits for it to run out.
#define MCM_LEASE (15 * SECOND)

// The two of MCM are containers of one pod.
static const struct {
    ControlPlanePart part;
    ProcessId id;
    Duration start;
} containers[] = {{PART_MCM, PROCESS_MCM, POD_START + MCM_LEASE},
                  {PART_MCM, PROCESS_PROVIDER, POD_START + MCM_LEASE},
                  {PART_AUTOSCALER, PROCESS_AUTOSCALER, POD_START}};

PoolLimits shoot_limits(const Shoot *shoot, uint32_t pool) {
    const WantedPool *wanted = &shoot->pools[pool];
    return wanted->has_limits ? wanted->limits : api_pool_limits(shoot->api, pool);
}

bool shoot_scale(Shoot *shoot, ControlPlanePart part, bool up) {
    if (shoot->stopped[part] != up ||
        (part == PART_AUTOSCALER && shoot->api->processes[PROCESS_AUTOSCALER] == NULL))
        return false;
    shoot->stopped[part] = !up;
    if (part == PART_CONTROLLER_MANAGER)
        world_scale_controller_manager(shoot->world, up);
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        Process *process = shoot->api->processes[containers[i].id];
        if (containers[i].part == part && up)
            process_scale_up(process, containers[i].start);
        else if (containers[i].part == part)
            process_scale_to_zero(process);
    }
    return true;
}

void shoot_delete_mcm_pod(Shoot *shoot) {
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (containers[i].part == PART_MCM)
            process_kill(shoot->api->processes[containers[i].id], containers[i].start);
}
