// From a file of YAML or JSON to its records, one at a time, and of each only what the allow-list
// of wanted.c names. A record is a Kubernetes object, a watch event or an audit event. Lists are
// unwrapped as they are read.
#ifndef CLUSTER_MANIFESTS_DUMP_H
#define CLUSTER_MANIFESTS_DUMP_H

#include "cluster/manifests/lines.h"
#include "lang/yaml/document.h"

typedef enum { RECORD_OBJECT, RECORD_WATCH_EVENT, RECORD_AUDIT_EVENT } RecordSort;

typedef enum { CONTENT_NONE, CONTENT_TEXT, CONTENT_BINARY } Content;

typedef struct DumpSink DumpSink;
struct DumpSink {
    // Takes ownership of the record, which is a map; an object has a `kind`. `prefix` is what a log
    // collector has put before it on its line, or "".
    void (*take)(DumpSink *sink, RecordSort sort, Doc *record, const char *prefix, GError **error);

    // With these two, the file may be a log. The first hears of each line of text among the JSON,
    // and the second of each record that is cut off or garbled. Without them, those are errors.
    void (*take_text)(DumpSink *sink, const char *text);
    void (*note_damage)(DumpSink *sink, Place place);

    Content content; // dump_read sets it
};

// `name` is for messages. A file with no sign of Kubernetes gives INPUT_ERROR_FOREIGN.
bool dump_read(FILE *file, const char *name, DumpSink *sink, GError **error);

#endif
