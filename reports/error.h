// Errors of the store and the outputs, told apart by who must act.
#ifndef REPORTS_ERROR_H
#define REPORTS_ERROR_H

#include <glib.h>
#include <stdbool.h>

#define REPORT_ERROR report_error_quark()
GQuark report_error_quark(void);

typedef enum {
    REPORT_ERROR_INPUT,       // the user asked for something wrong
    REPORT_ERROR_ENVIRONMENT, // the disk, the system or another program failed
} ReportError;

// Both set the error and return false.
bool fail_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_environment(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
