// Puts a capture's entries into the order in which things happened, one for each write.
//
// No source is in that order, and their clocks differ. But one object's versions are ordered by
// resourceVersion, and so in practice are those of all objects in one etcd.
#ifndef CLUSTER_OBSERVE_ORDER_H
#define CLUSTER_OBSERVE_ORDER_H

#include "cluster/observe/capture.h"

void order_entries(Capture *capture);

#endif
