// MixedTemplateNodeInfoProvider: what the autoscaler expects of each pool's next node.
#ifndef MODEL_AUTOSCALER_TEMPLATES_H
#define MODEL_AUTOSCALER_TEMPLATES_H

#include "model/autoscaler/snapshot.h"

// A copy of a settled node; or else the last such copy, if the pool's minimum is above 0; or else a
// node as its class describes it. Returns false for an error that ends the pass.
bool update_templates(Autoscaler *autoscaler, const Snapshot *snapshot);

// IsCloudProviderNodeInfoSimilar
bool templates_are_similar(const Autoscaler *autoscaler, uint32_t a, uint32_t b);

#endif
