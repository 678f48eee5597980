#include "shared/base/findings.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

static void finding_free(void *data)
{
    Finding *finding = data;
    g_free(finding->message);
    g_free(finding);
}

Findings *findings_new(void)
{
    Findings *findings = g_new0(Findings, 1);
    findings->all = g_ptr_array_new_with_free_func(finding_free);
    return findings;
}

void findings_free(Findings *findings)
{
    g_ptr_array_unref(findings->all);
    g_free(findings);
}

void findings_add(Findings *findings, Severity severity, const char *path, unsigned line,
                  const char *format, ...)
{
    GString *message = g_string_new(path);
    if (path && line)
        g_string_append_printf(message, ":%u", line);
    if (path)
        g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);

    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.severity = severity, .message = g_string_free(message, false)};
    g_ptr_array_add(findings->all, finding);
    findings->error_count += severity == SEVERITY_ERROR;
}

bool findings_report(const Findings *findings, GError **error)
{
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        print_note("%s: %s", finding->severity == SEVERITY_ERROR ? "error" : "warning",
                   finding->message);
    }
    return findings->error_count == 0 ||
           error_set(error, ERROR_INPUT, "found %u mistake%s", findings->error_count,
                     text_plural(findings->error_count));
}
