#include "reports/error.h"

G_DEFINE_QUARK(scalerace_report_error, report_error)

bool fail_input(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(REPORT_ERROR, REPORT_ERROR_INPUT, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_environment(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(REPORT_ERROR, REPORT_ERROR_ENVIRONMENT, format, arguments));
    va_end(arguments);
    return false;
}
