// The allow-list: the only fields of Kubernetes objects that an import ever holds.
#ifndef CLUSTER_MANIFESTS_WANTED_H
#define CLUSTER_MANIFESTS_WANTED_H

#include "lang/yaml/document.h"

// What is wanted of one value. Of a list, it is what is wanted of each item.
typedef Doc Wanted;

const Wanted *wanted_object(void);
const Wanted *wanted_whole(void);

// NULL if nothing is wanted under the key.
const Wanted *wanted_under(const Wanted *map, const char *key, size_t length);

#endif
