// Kubernetes' API as it travels: paths, the frames of a watch, and JSON.
#ifndef CLUSTER_PLAY_WIRE_H
#define CLUSTER_PLAY_WIRE_H

#include "cluster/manifests/api_kinds.h"
#include "model/kube/request.h"

// What a request asks for. The texts are "" where the path has none.
typedef struct {
    Verb verb;    // VERB_COUNT unless it is about objects
    ApiKind kind; // API_KIND_COUNT for any other, such as a Secret
    bool is_dry_run;
    const char *namespace, *name, *subresource;
    char **parts;
} ApiCall;

ApiCall api_call_parse(const char *method, const char *uri);
void api_call_clear(ApiCall *call);

// Of all objects of a kind; `namespace` may be NULL.
char *api_path(ApiKind kind, const char *namespace);

static inline ClusterId api_kind_cluster(ApiKind kind) {
    return api_kind_is_mcm(kind) ? CLUSTER_CONTROL : CLUSTER_TARGET;
}

typedef struct {
    const char *data;
    size_t length;
} Bytes;

typedef enum { ENCODING_JSON, ENCODING_PROTOBUF, ENCODING_OTHER } Encoding;

Encoding encoding_of(const char *content_type); // which may be NULL

// The length of the first event of a watch; 0 until it is whole.
size_t frame_length(Encoding encoding, Bytes stream);

// A watch event's type, its object's namespace and its name, for the caller to free. Each is "" if
// there is none, as a bookmark has no name.
enum { FRAME_TYPE, FRAME_NAMESPACE, FRAME_NAME, FRAME_PARTS };
char **frame_parse(Encoding encoding, Bytes frame);

// The objects or events in a JSON text, as a list, and of each what the allow-list names.
Doc *records_parse(Bytes text);

// On one line. A text that is not `quoted` goes as it is: a number or a boolean.
char *doc_to_json(const Doc *doc);
Doc *with_string(Doc *map, const char *key, const char *text); // quoted; NULL gives a null

// RFC 3339, for the caller to free.
char *wall_time_text(Time time, bool with_fraction);

#endif
