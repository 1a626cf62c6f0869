#include "config.h"

#include "reports/format/terminal.h"

#include <glib.h>
#include <stdbool.h>
#include <unistd.h>

const Palette no_colour = {"", "", "", "", "", ""};

const Palette *palette_for(FILE *stream) {
    static const Palette ansi = {"\033[32m", "\033[1;31m", "\033[33m",
                                 "\033[2m",  "\033[1m",    "\033[0m"};
    const char *refusal = g_getenv("NO_COLOR");
    bool refused =
        (refusal != NULL && *refusal != '\0') || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    return !refused && isatty(fileno(stream)) ? &ansi : &no_colour;
}
