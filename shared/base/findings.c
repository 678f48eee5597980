#include "shared/base/findings.h"

#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

#include <string.h>

/* A file can have a mistake in each of a million rows. */
#define MAX_FINDINGS 1000
#define MAX_MESSAGE_BYTES 8192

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

/* A message may quote a text of any length. Its place is at the start, and its cure at the end. */
static char *shorten(GString *message)
{
    g_autofree char *whole = g_string_free(message, false);
    size_t size_bytes = strlen(whole);
    if (size_bytes <= MAX_MESSAGE_BYTES)
        return g_strdup(whole);
    const char *head_end = g_utf8_find_prev_char(whole, whole + MAX_MESSAGE_BYTES / 2);
    const char *tail = g_utf8_find_next_char(whole + size_bytes - MAX_MESSAGE_BYTES / 2, NULL);
    return g_strdup_printf("%.*s…%s", head_end ? (int)(head_end - whole) : 0, whole, tail);
}

void findings_add(Findings *findings, Severity severity, const char *path, unsigned line,
                  const char *format, ...)
{
    bool is_error = severity == SEVERITY_ERROR;
    unsigned count = is_error ? ++findings->error_count : ++findings->warning_count;
    if (count > MAX_FINDINGS + 1)
        return;
    GString *message = g_string_new(path);
    if (path && line)
        g_string_append_printf(message, ":%u", line);
    if (path)
        g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    if (count <= MAX_FINDINGS)
        g_string_append_vprintf(message, format, arguments);
    else
        g_string_append_printf(message, "further %s are not listed; correct those above first",
                               is_error ? "mistakes" : "warnings");
    va_end(arguments);

    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.severity = severity, .message = shorten(message)};
    g_ptr_array_add(findings->all, finding);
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

bool findings_report_in_full(const Findings *findings, GError **error)
{
    if (findings_report(findings, NULL))
        return true;
    g_autoptr(GString) mistakes = g_string_new(NULL);
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        if (finding->severity == SEVERITY_ERROR)
            g_string_append_printf(mistakes, "%s.\n", finding->message);
    }
    return error_set(error, ERROR_INPUT, "%s", g_strchomp(mistakes->str));
}
