// Reads what decides where pods may run, in Kubernetes' own keys: the labels and taints of nodes,
// and the selectors, tolerations and spread constraints of pods.
#ifndef LANG_PLACEMENT_KEYS_H
#define LANG_PLACEMENT_KEYS_H

#include "lang/yaml/reader.h"

extern const KeyType key_taints;                                 // Taints
extern const KeyType key_node_selector;                          // Selector
extern const KeyType key_affinity, key_tolerations, key_spreads; // PodShape
extern const Key taint_keys[], affinity_keys[], toleration_keys[], spread_keys[];

// Lays a map, which may be NULL, over the shape's labels.
void read_labels(Reader *reader, const Doc *doc, NodeShape *shape);

// Refuses a workload whose labelSelectors are about other pods than its own.
void check_label_selectors(Reader *reader, const Doc *workload);

#endif
