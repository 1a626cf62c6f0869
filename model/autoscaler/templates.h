// MixedTemplateNodeInfoProvider: what the autoscaler expects of each pool's next node.
#ifndef MODEL_AUTOSCALER_TEMPLATES_H
#define MODEL_AUTOSCALER_TEMPLATES_H

#include "model/autoscaler/snapshot.h"

// Returns false for an error that ends the pass.
bool update_templates(Autoscaler *autoscaler);

// A copy of a settled node; or else the last such copy, if the pool's minimum is above 0; or else a
// node as its class describes it.
Bin template_of(Autoscaler *autoscaler, uint32_t pool);

// For two zones of one worker. No other pool has that worker's labels.
bool templates_are_similar(Autoscaler *autoscaler, uint32_t a, uint32_t b);

#endif
