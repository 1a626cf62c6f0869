#include "cluster/manifests/dump.h"

#include <string.h>

#include "cluster/manifests/manifest.h"
#include "cluster/manifests/wanted.h"
#include "lang/yaml/document_builder.h"

typedef struct {
    DocSink documents;
    YamlSource yaml;
    DumpSink *sink;
    Lines *lines;
    DocBuilder *builder;
    Line line;        // what is left of the current one
    int blank_lines;  // that libyaml gets before it, in place of lines that it need not read
    size_t cut_below; // the indentation, plus one, of the key whose value is being cut; or 0
    GString *prefix;
    bool has_records;
    bool is_refused; // by the sink, which is no damage
    GError *error;
} Dump;

// The API server's own lists, such as a PodList, name the kind once for all items. OpenShift's
// Insights archives have Nodes and Pods with no kind at all.
static void supply_kind(Doc *object, const Doc *list) {
    const char *kind = text_at(list, "kind");
    if (*text_at(object, "kind") != '\0')
        return;
    if (g_str_has_suffix(kind, "List"))
        doc_set(object, "kind", doc_new_span(kind, strlen(kind) - strlen("List")));
    else if (has_field(object, "status.nodeInfo") || has_field(object, "status.allocatable"))
        doc_set(object, "kind", doc_new_text("Node"));
    else if (has_field(object, "spec.containers") && has_field(object, "status.phase"))
        doc_set(object, "kind", doc_new_text("Pod"));
}

static RecordSort sort_of(const Doc *record) {
    if (has_field(record, "auditID") || (has_field(record, "verb") && has_field(record, "stage")))
        return RECORD_AUDIT_EVENT;
    return has_field(record, "type") && has_field(record, "object") ? RECORD_WATCH_EVENT
                                                                    : RECORD_OBJECT;
}

static void take(DocSink *documents, Doc *record, const Doc *list, GError **error) {
    Dump *dump = CONTAINER_OF(documents, Dump, documents);
    g_autoptr(Doc) owned = record;
    if (record->type == DOC_NULL)
        return;
    if (record->type == DOC_MAP)
        supply_kind(record, list);
    RecordSort sort = sort_of(record);
    bool has_kind = *text_at(record, "kind") != '\0';
    dump->has_records |= has_kind || sort != RECORD_OBJECT;
    if (record->type != DOC_MAP)
        fail_at(error, record, "%s",
                strstr(record->text, ":\u00A0") != NULL
                    ? "a colon here is followed by a no-break space, where YAML needs a plain one"
                    : "this is not a Kubernetes object; dump with 'kubectl get ... -o yaml' or '-o "
                      "json'");
    else if (has_field(record, "items") && !has_kind && has_field(record, "apiVersion"))
        input_error(error, INPUT_ERROR_INVALID, record->key_place,
                    "the list ends without its 'kind'; was the dump cut short?");
    else if (has_field(record, "items"))
        return;
    else if (sort != RECORD_OBJECT || has_kind)
        dump->sink->take(dump->sink, sort, g_steal_pointer(&owned), dump->prefix->str, error);
    else if (dump->sink->take_text == NULL) // a log may hold any JSON
        fail_at(error, record,
                "this object has no 'kind'; give whole objects, as from 'kubectl get ... -o yaml'");
    dump->is_refused = *error != NULL;
}

static size_t count_leading(Line line, const char *bytes) {
    size_t count = 0;
    while (count < line.length && line.text[count] != '\0' && strchr(bytes, line.text[count]))
        count++;
    return count;
}

static size_t indent_of(Line line) {
    static const char blanks[] = "        ";
    size_t indent = 0;
    while (line.length - indent >= strlen(blanks) &&
           memcmp(line.text + indent, blanks, strlen(blanks)) == 0)
        indent += strlen(blanks);
    while (indent < line.length && line.text[indent] == ' ')
        indent++;
    return indent;
}

static bool has_at(Line line, size_t offset, const char *text) {
    return line.length - offset >= strlen(text) && line.text[offset] == *text &&
           memcmp(line.text + offset, text, strlen(text)) == 0;
}

static void skip(Line *line, size_t length) {
    line->text += length;
    line->length -= length;
    line->place.column += (int)length;
}

// libyaml would spend most of an import on a few fields of which nothing is wanted. So their
// values become blank lines, except where people type by hand and should hear of their mistakes.
static bool is_bulk(Dump *dump, Line line) {
    enum { TYPED_LINES = 5000 };
    static const char *const keys[] = {"k:{",           "f:status:",      "f:containers:",
                                       "f:metadata:",   "env:",           "images:",
                                       "volumeMounts:", "projected:",     "securityContext:",
                                       "limits:",       "livenessProbe:", "readinessProbe:",
                                       "startupProbe:"};
    if (line.place.column > 1 || line.place.line <= TYPED_LINES)
        return dump->cut_below > 0;
    size_t indent = indent_of(line);
    skip(&line, indent);
    bool is_item = has_at(line, 0, "- ");
    if (dump->cut_below > 0 && (indent + is_item >= dump->cut_below || line.length <= 1))
        return true;
    dump->cut_below = 0;
    if (line.length < strlen("env:\n") || !has_at(line, line.length - 2, ":\n"))
        return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_at(line, is_item ? 2 : 0, keys[i]))
            dump->cut_below = indent + (is_item ? 2 : 0) + 1;
    return dump->cut_below > 0 && !is_item;
}

// `kubectl get ... 2>&1` prints what it could get, and then why it could not get the rest.
static bool is_kubectl_error(Dump *dump, Line line) {
    if (line.place.column > 1 || !has_at(line, 0, "Error from server"))
        return false;
    input_error(&dump->error, INPUT_ERROR_INVALID, line.place,
                "kubectl failed here, so the dump is not whole; dump again, or remove this line");
    return true;
}

static size_t supply_yaml(YamlSource *source, char *bytes, size_t size) {
    Dump *dump = CONTAINER_OF(source, Dump, yaml);
    size_t length = 0;
    while (length < size) {
        if (dump->blank_lines > 0) {
            dump->blank_lines--;
            bytes[length++] = '\n';
        } else if (dump->line.length > 0) {
            size_t part = MIN(dump->line.length, size - length);
            memcpy(bytes + length, dump->line.text, part);
            skip(&dump->line, part);
            length += part;
        } else if (!lines_next(dump->lines, &dump->line) || is_kubectl_error(dump, dump->line)) {
            break;
        } else if (is_bulk(dump, dump->line)) {
            dump->blank_lines = dump->line.text[dump->line.length - 1] == '\n';
            dump->line.length = 0;
        }
    }
    return length;
}

// Between two records: cuts what a log collector has put before the next, or all of a line of text.
static void pass_text(Dump *dump, Line *line) {
    size_t start = count_leading(*line, " \t\n[");
    g_string_truncate(dump->prefix, 0);
    if (start == line->length || line->text[start] == '{' || dump->sink->take_text == NULL)
        return;
    const char *brace = memchr(line->text, '{', line->length);
    start = brace != NULL ? (size_t)(brace - line->text) : line->length;
    g_string_append_len(dump->prefix, line->text, (gssize)start);
    // klog ends its header with "] ", after a line number.
    if (brace == NULL || !(has_at(*line, start, "{\"") || has_at(*line, start, "{\n")) ||
        strstr(dump->prefix->str, ".go:") != NULL) {
        start = line->length;
        g_string_append_len(g_string_truncate(dump->prefix, 0), line->text, (gssize)start);
        dump->sink->take_text(dump->sink, dump->prefix->str);
    }
    skip(line, start);
}

// Within a record: its further lines have the same sort of prefix as its first. A container runtime
// marks the pieces of a long line with P.
static void pass_prefix(Dump *dump, Line *line) {
    const GString *first = dump->prefix;
    if (first->len == 0 || line->place.column > 1 || *line->text != *first->str)
        return;
    for (const char *blank = strchr(first->str, ' '); blank != NULL;
         blank = strchr(blank + 1, ' ')) {
        const char *end = memchr(line->text, ' ', line->length);
        skip(line, end != NULL ? (size_t)(end + 1 - line->text) : 0);
    }
}

static void join_pieces(Line whole, Line *rest) {
    size_t length = whole.length - rest->length;
    if (length >= strlen(" P ") && has_at(whole, length - strlen(" P "), " P ") &&
        rest->length > 0 && rest->text[rest->length - 1] == '\n')
        rest->length--;
}

static bool starts_yaml(const Dump *dump, Line line) {
    if (dump->sink->take_text != NULL)
        return has_at(line, 0, "apiVersion: ");
    return has_at(line, 0, "---") || g_ascii_isalpha(*line.text);
}

// In a log, a record that is cut off or garbled costs only itself.
static bool forgives(Dump *dump, Place place) {
    if (dump->sink->note_damage == NULL || dump->is_refused ||
        dump->error->code != INPUT_ERROR_INVALID)
        return false;
    dump->sink->note_damage(dump->sink, place);
    g_clear_error(&dump->error);
    builder_reset(dump->builder);
    return true;
}

// Stops at the end, or at a line where YAML follows.
static void read_json(Dump *dump) {
    g_autoptr(JsonReader) reader = json_reader_new(dump->builder, &dump->error);
    Place start = {0}, end = {0}; // of the record
    bool is_lost = false;         // in the rest of a damaged one
    for (bool again = false; again || lines_next(dump->lines, &dump->line);) {
        Line line = dump->line;
        bool is_between = builder_depth(dump->builder) == 0;
        again = false;
        if (is_lost && (line.place.column > 1 || count_leading(line, " \t}]") > 0))
            continue;
        if (is_between && line.place.column == 1 && starts_yaml(dump, line))
            return;
        if (is_between) {
            start = line.place;
            pass_text(dump, &line);
        } else {
            pass_prefix(dump, &line);
        }
        join_pieces(dump->line, &line);
        if (line.place.column == 1) // only for speed: kubectl's JSON is mostly indentation
            skip(&line, indent_of(line));
        is_lost = is_between && line.length == 0;
        json_reader_feed(reader, line.text, line.length, line.place);
        end = line.place;
        end.column += (int)line.length;
        if (dump->error == NULL)
            continue;
        if (!forgives(dump, start))
            return;
        json_reader_free(reader);
        reader = json_reader_new(dump->builder, &dump->error);
        is_lost = true;
        again = !is_between; // it may start the next record
    }
    if (builder_depth(dump->builder) > 0) {
        fail_at(&dump->error, &(Doc){.place = end}, "the file ends too soon; was it cut short?");
        (void)forgives(dump, start);
    }
}

// A dump in YAML has JSON in its annotations, but never at the left margin.
static bool is_log(const char *head) {
    return g_regex_match_simple(
        "^(?=\\S).*([IWEF]\\d{4} [0-9:.]{15} |\\{\".*\"(auditID|object)\"|\"type\": \"ADDED\")",
        head, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

// What a terminal shows before a dump: the command, and kubectl's warnings. Returns what follows.
static const char *pass_preamble(Dump *dump, const char *head) {
    g_autoptr(GRegex) chatter = g_regex_new("^(\\$ |//|Warning: |[IWEF]\\d{4} [0-9:.]{15} ).*\\n",
                                            G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    for (Line line; g_regex_match(chatter, head, 0, NULL) && lines_next(dump->lines, &line);) {
        head = strchr(head, '\n') + 1;
        dump->blank_lines++;
        if (dump->sink->take_text != NULL)
            pass_text(dump, &line);
    }
    return head;
}

bool dump_read(FILE *file, const char *name, DumpSink *sink, GError **error) {
    g_autoptr(Lines) lines = lines_open(file, name);
    g_autoptr(GString) prefix = g_string_new("");
    const char *head = lines_head(lines);
    Dump dump = {.documents = {.wanted = wanted_record(), .streams = true, .take = take},
                 .yaml = {g_intern_string(name), head, supply_yaml},
                 .sink = sink,
                 .lines = lines,
                 .prefix = prefix};
    g_autoptr(DocBuilder) builder = dump.builder = builder_new(&dump.documents, &dump.error);
    const char *body = pass_preamble(&dump, head);
    bool is_json =
        text_starts_json(body) ||
        (sink->take_text != NULL && !g_str_has_prefix(body, "apiVersion:") && is_log(head));
    sink->content = head[strspn(head, " \t\n")] != '\0' ? CONTENT_TEXT
                    : lines_failure(lines) != NULL      ? CONTENT_BINARY
                                                        : CONTENT_NONE;
    if (is_json)
        read_json(&dump);
    if (dump.error == NULL && (!is_json || dump.line.length > 0)) {
        dump.blank_lines = MAX(dump.line.place.line - 1, dump.blank_lines);
        if (!is_kubectl_error(&dump, dump.line))
            builder_read_yaml(builder, &dump.yaml, &dump.error);
    }
    if (lines_failure(lines) != NULL && !dump.is_refused) {
        g_clear_error(&dump.error);
        dump.error = g_error_copy(lines_failure(lines));
        if (is_json)
            (void)forgives(&dump, dump.line.place);
    }
    if (dump.error != NULL && dump.error->code == INPUT_ERROR_INVALID && !dump.has_records &&
        !g_regex_match_simple("apiVersion|kind:", head, G_REGEX_RAW, 0))
        dump.error->code = INPUT_ERROR_FOREIGN;
    if (dump.error != NULL)
        g_propagate_error(error, dump.error);
    return dump.error == NULL;
}
