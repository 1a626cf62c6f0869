// Conditions on requests: `{request: evict, actor: termination, result: "!= OK", count: 3}`.
#ifndef LANG_REQUEST_PATTERN_H
#define LANG_REQUEST_PATTERN_H

#include "lang/mentions.h"

// Matches requests and cloud calls. Each set has a bit for every value that it accepts.
typedef struct {
    uint32_t verbs, actors, results, cloud_results;
    Names names[KIND_COUNT]; // empty for a kind that it does not accept
    Mentions mentions;       // of `object`
    const char *function;    // NULL for any
} RequestPattern;

extern const Key request_keys[];
const RequestPattern *read_request_pattern(Reader *reader, const Doc *doc);
bool request_matches(const RequestPattern *pattern, const Request *request);

#endif
