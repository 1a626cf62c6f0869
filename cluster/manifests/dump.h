// From a stream of YAML or JSON to its Kubernetes objects, one at a time, and of each only what is
// wanted. Lists are unwrapped as they are read.
#ifndef CLUSTER_MANIFESTS_DUMP_H
#define CLUSTER_MANIFESTS_DUMP_H

#include <stdio.h>

#include "lang/yaml/document.h"

typedef struct DumpSink DumpSink;
struct DumpSink {
    // Takes ownership of the object, which is a map with a `kind`.
    bool (*take)(DumpSink *sink, Doc *object, GError **error);
};

// `name` is for messages.
bool dump_read(FILE *file, const char *name, DumpSink *sink, GError **error);

#endif
