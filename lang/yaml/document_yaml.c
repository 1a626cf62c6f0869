// From libyaml's events to a builder's, and from its complaints to what people have usually typed.
#include <string.h>
#include <yaml.h>

#include "lang/yaml/document_builder.h"

typedef struct {
    yaml_parser_t yaml;
    YamlSource *source;
    DocBuilder *builder;
    size_t bytes, directives; // since the last event
    GError **error;
} Parser;

static Place place_of(const Parser *parser, yaml_mark_t mark) {
    return (Place){parser->source->file, (int)MIN(mark.line + 1, INT_MAX),
                   (int)MIN(mark.column + 1, INT_MAX)};
}

static int supply(void *data, unsigned char *bytes, size_t size, size_t *length) {
    Parser *parser = data;
    *length = parser->source->read(parser->source, (char *)bytes, size);
    parser->bytes += *length;
    // libyaml compares each %TAG directive with all earlier ones, before it gives any event.
    for (size_t i = 1; builder_depth(parser->builder) == 0 && i < *length; i++)
        parser->directives += bytes[i - 1] == '%' && bytes[i] == 'T';
    Place place = place_of(parser, parser->yaml.mark);
    if (parser->bytes > MAX_FILE_BYTES)
        input_error(parser->error, INPUT_ERROR_TOO_LARGE, place,
                    "this passes the limit of %d MiB in one value", MAX_FILE_BYTES >> 20);
    if (parser->directives > MAX_KEYS_OF_MAP)
        input_error(parser->error, INPUT_ERROR_TOO_LARGE, place,
                    "more %%TAG directives than the limit of %d", MAX_KEYS_OF_MAP);
    return *parser->error == NULL;
}

// libyaml gives no line for a bad byte, but has decoded everything before it.
static yaml_mark_t mark_of_bad_byte(const yaml_parser_t *yaml) {
    yaml_mark_t mark = yaml->mark;
    for (const yaml_char_t *at = yaml->buffer.pointer; at < yaml->buffer.last; at++) {
        mark.line += *at == '\n';
        mark.column = *at == '\n' ? 0 : mark.column + ((*at & 0xC0) != 0x80);
    }
    return mark;
}

static const char *likely_fix(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    const char *head = parser->source->head, *line = head,
               *context = yaml->context != NULL ? yaml->context : "";
    for (size_t i = 0; i < yaml->problem_mark.line && *line != '\0'; i++) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    if (line[strspn(line, " -")] == '\t' || strstr(yaml->problem, "tab") != NULL)
        return "; this line is indented with a tab, and YAML allows only spaces";
    if (g_str_has_prefix(line, "```"))
        return "; remove this Markdown fence";
    if (g_strstr_len(head, line + strcspn(line, "\n") - head, ":\u00A0") != NULL)
        return "; a colon here or above is followed by a no-break space, where YAML needs a plain "
               "one";
    if (yaml->eof && yaml->unread <= 1)
        return "; the file ends too soon, so it was cut short, or lacks a bracket or a quote";
    if (strstr(context, "alias") != NULL)
        return "; a name that starts with * needs quotes, as in \"*\"";
    if (strstr(context, "block scalar") != NULL || strstr(context, "next token") != NULL)
        return "; a value that starts with a symbol needs quotes, as in \">= 2\"";
    if (strstr(context, "flow") != NULL)
        return "; a bracket or a comma may be missing, or a value may need quotes";
    if (strstr(yaml->problem, "mapping values") != NULL)
        return "; check the indentation, and put quotes around a text that contains ': '";
    if (strstr(yaml->problem, "Unicode") != NULL)
        return "; write the character itself";
    return "; check the indentation, and that the file holds nothing but YAML";
}

static void report_failure(const Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_READER_ERROR)
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, mark_of_bad_byte(yaml)),
                    "%s; %s", yaml->problem,
                    yaml->problem_value == '\033' ? "write the file without a terminal's colours"
                                                  : "save the file as UTF-8 text");
    else if (yaml->context != NULL && yaml->context_mark.line != yaml->problem_mark.line)
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, yaml->problem_mark),
                    "%s %s from line %zu%s", yaml->problem, yaml->context,
                    yaml->context_mark.line + 1, likely_fix(parser));
    else
        input_error(parser->error, INPUT_ERROR_INVALID, place_of(parser, yaml->problem_mark),
                    "%s%s", yaml->problem, likely_fix(parser));
}

static void pass_scalar(Parser *parser, const yaml_event_t *event, Place place) {
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag != NULL && !g_str_has_prefix(tag, "tag:yaml.org,2002:"))
        input_error(parser->error, INPUT_ERROR_INVALID, place,
                    "YAML takes '%s' for a tag; put the value in quotes, as in \"!= 1\"", tag);
    builder_text(parser->builder, (const char *)event->data.scalar.value, event->data.scalar.length,
                 event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                     (tag == NULL || strcmp(tag, YAML_STR_TAG) != 0),
                 &(Mark){place, (const char *)event->data.scalar.anchor});
}

static void pass_on(Parser *parser, const yaml_event_t *event) {
    Place place = place_of(parser, event->start_mark);
    if (event->type == YAML_SCALAR_EVENT)
        pass_scalar(parser, event, place);
    else if (event->type == YAML_ALIAS_EVENT)
        builder_alias(parser->builder, &(Mark){place, (const char *)event->data.alias.anchor});
    else if (event->type == YAML_MAPPING_START_EVENT)
        builder_open(parser->builder, DOC_MAP,
                     &(Mark){place, (const char *)event->data.mapping_start.anchor});
    else if (event->type == YAML_SEQUENCE_START_EVENT)
        builder_open(parser->builder, DOC_LIST,
                     &(Mark){place, (const char *)event->data.sequence_start.anchor});
    else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
        builder_close(parser->builder, place);
}

void builder_read_yaml(DocBuilder *builder, YamlSource *source, GError **error) {
    Parser parser = {.source = source, .builder = builder, .error = error};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input(&parser.yaml, supply, &parser);
    for (bool more = true; more && *error == NULL;) {
        yaml_event_t event;
        parser.bytes = parser.directives = 0;
        if (!yaml_parser_parse(&parser.yaml, &event)) {
            report_failure(&parser);
            break;
        }
        more = event.type != YAML_STREAM_END_EVENT;
        pass_on(&parser, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser.yaml);
}
