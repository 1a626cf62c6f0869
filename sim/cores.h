// How many jobs can run at once.
#ifndef SIM_CORES_H
#define SIM_CORES_H

// The cores that the process's affinity allows, as far as the CPU quota of its container or of any
// control group above it pays for them. `root` is "/" but in tests.
unsigned cores_usable(const char *root);

#endif
