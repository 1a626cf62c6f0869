// The allow-list: the only fields of a cluster's files that are ever held.
#ifndef CLUSTER_MANIFESTS_WANTED_H
#define CLUSTER_MANIFESTS_WANTED_H

#include "lang/yaml/document.h"

// As a DocSink takes it.
const Doc *wanted_record(void);

// Visits each key that was met in a part of an object, but is neither wanted nor known not to
// matter. `path` names that part.
typedef void (*OtherKeyVisitor)(const char *path, const char *key, void *data);
void wanted_visit_others(const Doc *part, const char *path, OtherKeyVisitor visit, void *data);

#endif
