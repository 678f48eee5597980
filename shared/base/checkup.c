#include "shared/base/checkup.h"

#include "shared/base/print.h"

#include <string.h>

static const char *const ailment_names[] = {
    [AILMENT_WARNING] = "warning", [AILMENT_FAULT] = "fault"};

G_GNUC_PRINTF(5, 0)
static void add(Checkup *checkup, const char *health, const char *subject, const char *cure,
                const char *format, va_list arguments)
{
    g_autofree char *finding = g_strdup_vprintf(format, arguments);
    json_array_append_new(
        checkup, json_pack("{so ss so so}", "subject", json_text(subject), "health", health,
                           "finding", json_text(g_strchomp(finding)), "cure", json_text(cure)));
}

void checkup_ok(Checkup *checkup, const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(checkup, "ok", subject, NULL, format, arguments);
    va_end(arguments);
}

void checkup_ails(Checkup *checkup, Ailment ailment, const char *subject, const char *cure,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(checkup, ailment_names[ailment], subject, cure, format, arguments);
    va_end(arguments);
}

static const char *field(const Checkup *checkup, size_t index, const char *name)
{
    return json_string_value(json_object_get(json_array_get(checkup, index), name));
}

size_t checkup_fault_count(const Checkup *checkup)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(checkup); i++)
        count += strcmp(field(checkup, i, "health"), ailment_names[AILMENT_FAULT]) == 0;
    return count;
}

void checkup_print(const Checkup *checkup)
{
    for (size_t i = 0; i < json_array_size(checkup); i++) {
        print_result("%-8s %-12s %s", field(checkup, i, "health"), field(checkup, i, "subject"),
                     field(checkup, i, "finding"));
        if (field(checkup, i, "cure"))
            print_result("%-21s Cure: %s", "", field(checkup, i, "cure"));
    }
}
