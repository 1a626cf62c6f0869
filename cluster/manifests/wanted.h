// The allow-list: the only fields of a cluster's files that are ever held.
#ifndef CLUSTER_MANIFESTS_WANTED_H
#define CLUSTER_MANIFESTS_WANTED_H

#include "lang/yaml/document.h"

// As a DocSink takes it.
const Doc *wanted_record(void);

#endif
