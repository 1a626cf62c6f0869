// Keeping users' text as text in every output. Bytes that are not UTF-8 become U+FFFD, and no
// text can become a workflow command of GitHub's.
#ifndef REPORTS_FORMAT_ESCAPE_H
#define REPORTS_FORMAT_ESCAPE_H

#include <glib.h>

typedef enum {
    ESCAPE_TERMINAL,       // one line: control characters, newlines too, are spelled out
    ESCAPE_TERMINAL_LINES, // the same, but newlines stay
    ESCAPE_XML,            // or HTML: an element's text, or an attribute in either quotes
    ESCAPE_MARKDOWN,       // within a paragraph or a table's cell
    ESCAPE_JSON,           // between the quotes; also safe inside an HTML script element
    ESCAPE_GITHUB_MESSAGE, // of a workflow command
    ESCAPE_GITHUB_PROPERTY,
} Escape;

void escape_append(GString *out, Escape escape, const char *text);
char *escape_text(Escape escape, const char *text);

// Appends `form` as it is, but for each {} the next of the texts, escaped.
//
//     ESCAPE_FILL(out, ESCAPE_XML, "<td title=\"{}\">{}</td>", title, name);
#define ESCAPE_FILL(out, escape, form, ...)                                                        \
    escape_fill((out), (escape), (form), (const char *const[]){__VA_ARGS__, NULL})
void escape_fill(GString *out, Escape escape, const char *form, const char *const *texts);

// Appends a fenced Markdown block that nothing in the text can close.
void escape_code_block(GString *out, const char *language, const char *text);

// The text as one word of a shell command, quoted only if it must be.
char *escape_shell_word(const char *text);

#endif
