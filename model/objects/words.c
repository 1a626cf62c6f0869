#include "model/objects/words.h"

#include <glib.h>
#include <string.h>

const char *const phase_words[PHASE_COUNT] = {"",
                                              "Pending",
                                              "Available",
                                              "Running",
                                              "Terminating",
                                              "Unknown",
                                              "Failed",
                                              "CrashLoopBackOff",
                                              "InPlaceUpdating",
                                              "InPlaceUpdateSuccessful",
                                              "InPlaceUpdateFailed"};

const char *const cloud_code_words[CLOUD_CODE_COUNT] = {
    "OK",       "Canceled",        "Unknown",          "InvalidArgument",   "DeadlineExceeded",
    "NotFound", "AlreadyExists",   "PermissionDenied", "ResourceExhausted", "FailedPrecondition",
    "Aborted",  "OutOfRange",      "Unimplemented",    "Internal",          "Unavailable",
    "DataLoss", "Unauthenticated", "Uninitialized"};

const char *const deletion_step_words[NEXT_COUNT] = {
    "",          "get-vm-status",         "drain",       "delete-attachments",
    "delete-vm", "remove-node-finalizer", "delete-node", "remove-finalizer"};

// What stands between the owner's name and the number; NULL for the owner itself.
static const char *infix_of(Kind kind) {
    switch (kind) {
    case KIND_POOL:
    case KIND_WORKLOAD:
        return NULL;
    case KIND_MACHINESET:
        return "-r";
    case KIND_MACHINECLASS:
        return "-class-";
    case KIND_VOLUME:
        return "-volume-";
    default:
        return "-";
    }
}

static const char *owner_text(const ClusterSpec *spec, Kind kind, uint32_t owner) {
    return kind_belongs_to_workload(kind) ? spec->workloads[owner].name : spec->pools[owner].name;
}

NameText name_text(const ClusterSpec *spec, Kind kind, Name name) {
    NameText out;
    const char *infix = infix_of(kind);
    const char *given = name_table_text(&spec->names, kind, name);
    if (given != NULL)
        g_strlcpy(out.text, given, sizeof out.text);
    else if (name.owner == NAME_ANY)
        g_strlcpy(out.text, "*", sizeof out.text);
    else if (name.owner >= owner_count(spec, kind))
        g_strlcpy(out.text, "dummy_name", sizeof out.text);
    else if (infix == NULL || name.number == 0)
        g_strlcpy(out.text, owner_text(spec, kind, name.owner), sizeof out.text);
    else if (name.number == NAME_ANY)
        g_snprintf(out.text, sizeof out.text, "%s%s*", owner_text(spec, kind, name.owner), infix);
    else
        g_snprintf(out.text, sizeof out.text, "%s%s%u", owner_text(spec, kind, name.owner), infix,
                   name.number);
    return out;
}

static bool parse_suffix(const char *suffix, const char *infix, uint32_t *number) {
    guint64 parsed = 0;
    if (infix == NULL) {
        *number = 0;
        return *suffix == '\0';
    }
    if (!g_str_has_prefix(suffix, infix) || suffix[strlen(infix)] == '0' ||
        !g_ascii_string_to_unsigned(suffix + strlen(infix), 10, 1, NAME_MAX_NUMBER, &parsed, NULL))
        return false;
    *number = (uint32_t)parsed;
    return true;
}

bool name_parse(const ClusterSpec *spec, Kind kind, const char *text, Name *name) {
    return name_table_find(&spec->names, kind, text, name) ||
           name_parse_numbered(spec, kind, text, name);
}

bool name_parse_numbered(const ClusterSpec *spec, Kind kind, const char *text, Name *name) {
    for (name->owner = 0; name->owner < owner_count(spec, kind); name->owner++) {
        const char *owner = owner_text(spec, kind, name->owner);
        if (g_str_has_prefix(text, owner) &&
            parse_suffix(text + strlen(owner), infix_of(kind), &name->number))
            return true;
    }
    return false;
}
