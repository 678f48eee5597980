#include "shared/base/text_file.h"

#include "shared/base/files.h"
#include "shared/base/units.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static unsigned line_at(const char *bytes, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += bytes[i] == '\n';
    return line;
}

static char *with_plain_line_ends(const char *text)
{
    GString *plain = g_string_new(NULL);
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            g_string_append_c(plain, *text == '\r' ? '\n' : *text);
    return g_string_free(plain, false);
}

static GBytes *read_bytes(const char *path, int64_t limit_bytes, Findings *findings)
{
    /* Opening a pipe would wait for ever. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        findings_error(findings, path, 0, "this is not a file; put a text file in its place");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    GBytes *bytes = file_read(path, limit_bytes, &error);
    if (!bytes)
        findings_error(findings, NULL, 0, "%s", error->message);
    return bytes;
}

char *text_file_read(const char *path, const TextFileKind *kind, Findings *findings)
{
    g_autoptr(GBytes) bytes = read_bytes(path, kind->limit_bytes, findings);
    if (!bytes)
        return NULL;
    gsize size = 0;
    gsize used = 0;
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text =
        g_convert(data, (gssize)size, "UTF-8", kind->encoding, &used, &length, NULL);
    const char *end = text;
    if (text && used == size && g_utf8_validate_len(text, length, &end))
        return with_plain_line_ends(
            g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text);
    unsigned line = end != text ? line_at(text, end - text) : line_at(data, used);
    findings_error(findings, path, line, "this is not %s text; %s", kind->encoding, kind->cure);
    return NULL;
}

char *text_file_read_utf8(const char *path, int64_t limit_bytes, Findings *findings)
{
    const TextFileKind kind = {"UTF-8", "save the file in that encoding", limit_bytes};
    return text_file_read(path, &kind, findings);
}

char *text_take_line(char **rest)
{
    return *rest && **rest ? strsep(rest, "\n") : NULL;
}

/* In any encoding of one byte or UTF-8. Old DOS files end with 0x1a, and logs have escapes. */
static bool is_text(const uint8_t *data, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++)
        if (data[i] < '\t' ||
            (data[i] > '\r' && data[i] < ' ' && data[i] != 0x1a && data[i] != 0x1b))
            return false;
    return true;
}

GBytes *text_without_crlf(GBytes *bytes)
{
    size_t size_bytes = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size_bytes);
    /* The quickest tests come first, since a file may have gigabytes. */
    if (size_bytes == 0 || !is_text(data, MIN(size_bytes, KIB)) ||
        !memchr(data, '\r', size_bytes) || !is_text(data, size_bytes))
        return NULL;
    g_autofree uint8_t *copy = g_malloc(size_bytes);
    size_t length = 0;
    for (size_t i = 0; i < size_bytes; i++)
        if (data[i] != '\r' || i + 1 == size_bytes || data[i + 1] != '\n')
            copy[length++] = data[i];
    return length < size_bytes ? g_bytes_new_take(g_steal_pointer(&copy), length) : NULL;
}
