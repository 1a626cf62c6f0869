// dependency-watchdog's prober. When most kubelets stop renewing their leases, the fault is
// likelier the network's than theirs, so it stops the controllers that would replace their
// machines.
#ifndef MODEL_GARDENER_WATCHDOG_H
#define MODEL_GARDENER_WATCHDOG_H

#include "model/gardener/shoot.h"

// A probe of a healthy Shoot changes nothing, so those are skipped, and only their rhythm is kept.
typedef struct {
    Process process;
    Shoot *shoot;
    WorkQueue probes;
    ProcessPart memory;
    Timer vigil;  // the next time at which a probe might find something
    Time rhythm;  // of one probe, from which the skipped ones count
    bool probing; // for real, so that `vigil` rests
} Watchdog;

// `watchdog` must be zeroed.
void watchdog_launch(Watchdog *watchdog, Shoot *shoot, const Policy *policy);

// The Shoot has woken, and gets a new prober.
void watchdog_start_prober(Watchdog *watchdog);

#endif
