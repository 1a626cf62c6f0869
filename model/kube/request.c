#include "model/kube/request.h"

#define X(id, name) name,
const char *const verb_words[VERB_COUNT] = {VERBS(X)};
#undef X

#define X(id, name, status) name,
const char *const api_error_words[API_ERROR_COUNT] = {API_ERRORS(X)};
#undef X

#define X(id, name, status) status,
const uint16_t api_error_statuses[API_ERROR_COUNT] = {API_ERRORS(X)};
#undef X
