#include "cluster/play/wire.h"

#include "tests/test.h"

TEST(a_path_tells_verb_kind_and_object) {
    static const struct {
        const char *method, *uri;
        Verb verb;
        ApiKind kind;
        const char *namespace, *name;
    } calls[] = {
        {"GET", "/api/v1/nodes/a?timeout=3s", VERB_GET, API_NODE, "", "a"},
        {"GET", "/api/v1/pods?limit=500", VERB_LIST, API_POD, "", ""},
        {"GET", "/api/v1/pods?resourceVersion=7&watch=true", VERB_WATCH, API_POD, "", ""},
        {"GET", "/api/v1/pods?watch=false", VERB_LIST, API_POD, "", ""},
        {"POST", "/api/v1/namespaces/n/pods/p/eviction", VERB_EVICT, API_POD, "n", "p"},
        {"PUT", "/apis/machine.sapcloud.io/v1alpha1/namespaces/n/machines/m/status",
         VERB_UPDATE_STATUS, API_MACHINE, "n", "m"},
        {"POST", "/apis/machine.sapcloud.io/v1alpha1/namespaces/n/machines", VERB_CREATE,
         API_MACHINE, "n", ""},
        {"DELETE", "/apis/cluster.x-k8s.io/v1/namespaces/n/machines/m", VERB_DELETE, API_KIND_COUNT,
         "n", "m"},
        {"PATCH", "/api/v1/namespaces/n/secrets/s", VERB_PATCH, API_KIND_COUNT, "n", "s"},
        {"GET", "/api/v1/namespaces/nodes", VERB_GET, API_KIND_COUNT, "", "nodes"},
        {"GET", "/apis/policy/v1", VERB_COUNT, API_KIND_COUNT, "", ""},
        {"GET", "/version", VERB_COUNT, API_KIND_COUNT, "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ApiCall call = api_call_parse(calls[i].method, calls[i].uri);
        CHECK_INT(call.verb, calls[i].verb);
        CHECK_INT(call.kind, calls[i].kind);
        CHECK_TEXT(call.namespace, calls[i].namespace);
        CHECK_TEXT(call.name, calls[i].name);
        api_call_clear(&call);
    }
}

static const char frame[] = "\0\0\0\x29"
                            "\x0a\x08MODIFIED"
                            "\x12\x1d\x0a\x1bk8s\0"
                            "\x0a\x05\x12\x03Pod"
                            "\x12\x0e\x0a\x0c\x0a\x03web\x12\0\x1a\x03top";

TEST(a_frame_of_protobuf_tells_its_object_once_it_is_whole) {
    const size_t length = sizeof frame - 1;
    CHECK_INT(frame_length(ENCODING_PROTOBUF, (Bytes){frame, length + 1}), length);
    g_auto(GStrv) parts = frame_parse(ENCODING_PROTOBUF, (Bytes){frame, length});
    CHECK_TEXT(parts[FRAME_TYPE], "MODIFIED");
    CHECK_TEXT(parts[FRAME_NAMESPACE], "top");
    CHECK_TEXT(parts[FRAME_NAME], "web");
    for (size_t cut = 0; cut < length; cut++) {
        g_autofree char *part = g_memdup2(frame, cut + 1);
        g_auto(GStrv) none = frame_parse(ENCODING_PROTOBUF, (Bytes){part, cut});
        CHECK_INT(frame_length(ENCODING_PROTOBUF, (Bytes){part, cut}), 0);
        CHECK_TEXT(none[FRAME_NAME], "");
    }
}

TEST(only_the_allow_list_is_written_back) {
    const char *pod =
        "{\"kind\":\"Pod\",\"data\":{\"token\":\"hush\"},\"metadata\":{\"name\":\"a\\\"b\","
        "\"annotations\":{\"note\":\"hush\"}},\"spec\":{\"priority\":3,\"containers\":"
        "[{\"env\":[{\"value\":\"hush\"}]}]}}";
    g_autoptr(Doc) records = records_parse((Bytes){pod, strlen(pod)});
    g_autofree char *json = doc_to_json(records);
    CHECK_TEXT(json, "[{\"kind\":\"Pod\",\"metadata\":{\"name\":\"a\\\"b\",\"annotations\":{}},"
                     "\"spec\":{\"priority\":3,\"containers\":[{}]}}]");
}
