#include "reports/format/wording.h"

char *case_title(const char *scenario, const char *case_name) {
    return g_strconcat(scenario, *case_name != '\0' ? "/" : "", case_name, NULL);
}

char *case_title_with_policy(const char *scenario, const char *case_name, const char *profiles) {
    g_autofree char *title = case_title(scenario, case_name);
    return *profiles != '\0' ? g_strdup_printf("%s (%s)", title, profiles) : g_strdup(title);
}

void case_write_json(Json *json, const char *scenario, const char *case_name,
                     const char *profiles) {
    json_string(json, "scenario", scenario);
    json_string(json, "case", case_name);
    json_string(json, "policy", profiles);
}
