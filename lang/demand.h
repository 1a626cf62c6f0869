// A workload's replicas over time: a pattern, or a CSV table.
#ifndef LANG_DEMAND_H
#define LANG_DEMAND_H

#include "lang/case.h"

typedef struct {
    Time time;
    int32_t replicas;
} DemandPoint;

struct Demand {
    const Demand *next;
    uint32_t workload;
    Duration period;           // 0 if it does not repeat
    const DemandPoint *points; // in order of time
    size_t count;
};

extern const Key demand_keys[];

// Its `file` has been replaced by `csv`. Never NULL.
Demand *read_demand(Reader *reader, const Doc *doc);

#endif
