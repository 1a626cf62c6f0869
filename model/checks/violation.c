#include "model/checks/violation.h"

const CheckInfo check_info[CHECK_COUNT] = {
#define CHECK(id, ...) {__VA_ARGS__},
#include "model/checks/catalog.def"
};

const ReasonInfo reason_info[REASON_COUNT] = {
#define REASON(id, name, check, harm, message) {name, CHECK_##check, HARM_##harm, message},
#include "model/checks/catalog.def"
};

const char *const harm_words[HARM_COUNT] = {"waste", "stuck", "lost-machine", "lost-pods"};

#define X(id, name) name,
const char *const evidence_words[EVIDENCE_COUNT] = {EVIDENCE_TYPES(X)};
#undef X

#define X(id, name, phrase) {name, phrase},
const CheckPhrase disruption_info[DISRUPTION_COUNT] = {DISRUPTIONS(X)};
const CheckPhrase obstacle_info[OBSTACLE_COUNT] = {OBSTACLES(X)};
#undef X
