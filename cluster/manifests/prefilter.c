#include "cluster/manifests/prefilter.h"

#include <string.h>

#define BLANKS " \t\r\n"

static size_t in_view(const Tape *tape) {
    return (size_t)(tape->end - tape->at);
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static void turn_off(Prefilter *filter) {
    tape_splice(&filter->tape);
    filter->mode = PREFILTER_OFF;
}

static bool enter(Prefilter *filter, PrefilterLevel level) {
    if (filter->depth == MAX_DUMP_NESTING)
        turn_off(filter);
    else
        filter->levels[filter->depth++] = level;
    return filter->mode != PREFILTER_OFF;
}

static const Wanted *wanted_here(const Prefilter *filter) {
    return filter->depth > 0 ? filter->levels[filter->depth - 1].wanted : wanted_object();
}

// JSON. Each token that is kept gets a line, which is how its column stays known.

static void cut_blanks(Tape *tape) {
    while (tape_look(tape) && is_blank(*tape->at))
        tape_cut(tape, strspn(tape->at, BLANKS));
}

// Goes on in a string, to just after its end or as far as can be seen. An escape is never split.
static const char *scan_string(const Tape *tape, const char *at, bool *in_string) {
    for (at += strcspn(at, "\"\\"); at < tape->end; at += strcspn(at, "\"\\")) {
        if (*at == '"') {
            *in_string = false;
            return at + 1;
        }
        if (*at == '\\' && at + 1 == tape->end)
            return at > tape->at ? at : tape->end;
        at += *at == '\\' ? 2 : 1;
    }
    return at;
}

static size_t bare_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '-' || text[length] == '+' ||
           text[length] == '.')
        length++;
    return length;
}

// A string, a map or a list.
static void cut_enclosed(Tape *tape) {
    size_t depth = 0;
    bool in_string = false;
    do {
        const char *at = tape->at;
        do {
            if (in_string) {
                at = scan_string(tape, at, &in_string);
                if (in_string)
                    break;
                continue;
            }
            at += strcspn(at, "\"{}[]");
            in_string = *at == '"';
            depth += *at == '{' || *at == '[';
            depth -= *at == '}' || *at == ']';
            at += at < tape->end;
        } while ((in_string || depth > 0) && at < tape->end);
        tape_cut(tape, (size_t)(at - tape->at));
    } while ((in_string || depth > 0) && tape_look(tape));
}

static bool is_bare_value(const char *text) {
    size_t length = bare_length(text);
    char next = text[length + strspn(text + length, BLANKS)];
    return length > 0 && (next == ',' || next == '}' || next == ']');
}

static bool is_enclosed(const char *text) {
    return *text == '"' || *text == '{' || *text == '[';
}

static void filter_json_key(Prefilter *filter) {
    Tape *tape = &filter->tape;
    const char *key = tape->at + 1;
    bool unfinished = true;
    const char *after = scan_string(tape, key, &unfinished);
    const char *colon = unfinished ? "" : after + strspn(after, " ");
    const char *value = *colon == ':' ? colon + 1 + strspn(colon + 1, BLANKS) : "";
    filter->of_value = wanted_under(wanted_here(filter), key, (size_t)(after - key) - !unfinished);
    if (*colon != ':' ||
        (filter->of_value == NULL && !is_enclosed(value) && !is_bare_value(value))) {
        turn_off(filter);
    } else if (filter->of_value != NULL) {
        tape_splice(tape);
        tape_keep(tape, (size_t)(colon + 1 - tape->at));
    } else {
        tape_cut(tape, (size_t)(value - tape->at) + bare_length(value));
        if (is_enclosed(value))
            cut_enclosed(tape);
        cut_blanks(tape);
        tape_cut(tape, *tape->at == ',');
    }
}

static void filter_json_value(Prefilter *filter) {
    Tape *tape = &filter->tape;
    char first = *tape->at;
    tape_splice(tape);
    if (first == '{' || first == '[') {
        if (!enter(filter, (PrefilterLevel){filter->of_value, .is_map = first == '{'}))
            return;
        filter->of_value = first == '{' ? NULL : filter->of_value;
        tape_keep(tape, 1);
    } else if (first == '"') {
        filter->in_string = true;
        tape_keep(tape, 1);
    } else if (is_bare_value(tape->at)) {
        tape_keep(tape, bare_length(tape->at));
    } else {
        turn_off(filter);
    }
}

static void filter_json(Prefilter *filter) {
    Tape *tape = &filter->tape;
    if (filter->in_string) {
        tape_keep(tape, (size_t)(scan_string(tape, tape->at, &filter->in_string) - tape->at));
        return;
    }
    cut_blanks(tape);
    char first = *tape->at;
    if (filter->depth > 0 && (first == ',' || first == '}' || first == ']')) {
        filter->depth -= first != ',';
        bool in_map = filter->depth > 0 && filter->levels[filter->depth - 1].is_map;
        filter->of_value = in_map ? NULL : wanted_here(filter);
        tape_splice(tape);
        tape_keep(tape, 1);
    } else if (filter->depth == 0 && (first == '{' || first == '[')) {
        tape_insert(tape, "---"); // JSON documents follow each other without it
        filter_json_value(filter);
    } else if (filter->depth > 0 && filter->of_value != NULL) {
        filter_json_value(filter);
    } else if (filter->depth > 0 && first == '"') {
        filter_json_key(filter);
    } else {
        turn_off(filter);
    }
}

// Block style. A value is whatever is indented beyond its key, or is a list level with it.

static size_t line_length(const Tape *tape) {
    const char *end = memchr(tape->at, '\n', in_view(tape));
    return end != NULL ? (size_t)(end + 1 - tape->at) : in_view(tape);
}

static size_t indent_of(const char *line) {
    size_t indent = 0;
    while (line[indent] == ' ')
        indent++;
    return indent;
}

static bool is_item(const char *text) {
    return text[0] == '-' && is_blank(text[1]);
}

static bool is_empty(const char *text) {
    return *text == '\n' || *text == '\r' || *text == '#';
}

static bool belongs_to_key(const char *line, size_t key_indent) {
    size_t indent = indent_of(line);
    return indent > key_indent || is_empty(line + indent) ||
           (indent == key_indent && is_item(line + indent));
}

static void cut_block_value(Tape *tape, size_t key_indent) {
    for (bool mid_line = true;
         tape_look(tape) && (mid_line || belongs_to_key(tape->at, key_indent));) {
        size_t length = line_length(tape);
        mid_line = tape->at[length - 1] != '\n';
        tape_cut(tape, length);
    }
}

static size_t key_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) ||
           (length > 0 && text[length] != '\0' && strchr("-_./", text[length]) != NULL))
        length++;
    return text[length] == ':' && is_blank(text[length + 1]) ? length : 0;
}

static void keep_with_deeper(Prefilter *filter, size_t indent) {
    filter->keeps_deeper = true;
    filter->kept_indent = indent;
}

// Whether the line's value can be told from what follows it by indentation alone.
static bool ends_by_indent(const Tape *tape, const char *value) {
    size_t length = line_length(tape);
    const char *carriage_return = memchr(tape->at, '\r', length);
    return (carriage_return == NULL || carriage_return + 2 >= tape->at + length) &&
           ((*value != '{' && *value != '[') || value[1] == '}' || value[1] == ']');
}

static void filter_block_line(Prefilter *filter) {
    Tape *tape = &filter->tape;
    size_t indent = indent_of(tape->at), column = indent;
    while (is_item(tape->at + column))
        column += 1 + indent_of(tape->at + column + 1);
    const char *key = tape->at + column;
    size_t length = key_length(key);
    const char *value = length > 0 ? key + length + 1 + indent_of(key + length + 1) : key;
    if (g_str_has_prefix(key, "--- "))
        value += strlen("---") + indent_of(key + strlen("---"));
    if (!ends_by_indent(tape, value) || *key == '\t' || *key == '?') {
        turn_off(filter);
        return;
    }
    tape_splice(tape);
    filter->in_line = true;
    if (length == 0 && is_empty(key))
        return;
    while (filter->depth > 0 &&
           filter->levels[filter->depth - 1].indent >= indent + (column > indent))
        filter->depth--;
    const Wanted *wanted = length > 0 ? wanted_under(wanted_here(filter), key, length) : NULL;
    if (length == 0) { // a plain item, a quoted key or the start of a document
        if (!g_str_has_prefix(key, "---"))
            keep_with_deeper(filter, indent);
    } else if (wanted == NULL && *value != '&') {
        tape_keep(tape, column > indent ? column : 0);
        cut_block_value(tape, column);
        filter->in_line = false;
    } else if (wanted == NULL || wanted->type == DOC_NULL || !is_empty(value)) {
        keep_with_deeper(filter, column);
    } else {
        enter(filter, (PrefilterLevel){wanted, .indent = column});
    }
}

static void filter_block(Prefilter *filter) {
    Tape *tape = &filter->tape;
    if (!filter->in_line) {
        filter->in_line = filter->keeps_deeper =
            filter->keeps_deeper && belongs_to_key(tape->at, filter->kept_indent);
        if (!filter->in_line)
            filter_block_line(filter);
    }
    if (filter->in_line) {
        tape_keep(tape, line_length(tape));
        filter->in_line = !tape->line_is_empty;
    }
}

void prefilter_open(Prefilter *filter, FILE *file) {
    *filter = (Prefilter){.of_value = wanted_object()};
    Tape *tape = &filter->tape;
    tape_open(tape, file);
    tape_look(tape);
    if (g_str_has_prefix(tape->at, "\xEF\xBB\xBF"))
        tape->at += strlen("\xEF\xBB\xBF");
    char first = tape->at[strspn(tape->at, BLANKS)];
    if (first == '{' || first == '[')
        filter->mode = PREFILTER_JSON;
    else if (!feof(file) && g_ascii_isgraph(first))
        filter->mode = PREFILTER_BLOCK;
}

void prefilter_close(Prefilter *filter) {
    tape_close(&filter->tape);
}

size_t prefilter_read(Prefilter *filter, unsigned char *bytes, size_t size) {
    Tape *tape = &filter->tape;
    if (filter->delivered == tape->kept->len) {
        g_string_truncate(tape->kept, 0);
        filter->delivered = 0;
    }
    while (filter->delivered == 0 && tape->kept->len < size / 2 + 1 && tape_look(tape)) {
        if (filter->mode == PREFILTER_JSON)
            filter_json(filter);
        else if (filter->mode == PREFILTER_BLOCK)
            filter_block(filter);
        else
            tape_keep_rest(tape);
    }
    size_t length = MIN(size, tape->kept->len - filter->delivered);
    memcpy(bytes, tape->kept->str + filter->delivered, length);
    filter->delivered += length;
    return length;
}
