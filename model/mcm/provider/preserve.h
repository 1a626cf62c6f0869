// Starting and stopping the preservation of a machine. Each leaves in `*machine` what it last
// wrote.
#ifndef MODEL_MCM_PROVIDER_PRESERVE_H
#define MODEL_MCM_PROVIDER_PRESERVE_H

#include "model/mcm/provider/provider.h"

typedef enum { KEEP_ANNOTATIONS, REMOVE_ANNOTATIONS } AnnotationFate;

// Sets the expiry, disables scale-down and, if the machine has failed, drains its node.
ApiError preserve_machine(Process *process, Machine *machine);

// Does nothing to a machine without an expiry.
ApiError stop_preservation(Process *process, Machine *machine, AnnotationFate annotations);

// Lifts preservation's taint. Where preservation cordons instead, and if that `is_due`, it lifts
// the cordon, no matter who set it.
ApiError reopen_node(Process *process, const Machine *machine, const Node *node, bool is_due);

#endif
