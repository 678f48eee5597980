#include "shared/base/text.h"

#include "shared/base/translation.h"

#include <string.h>

static bool steers_terminal(gunichar c)
{
    bool sets_direction = c == 0x061c || c == 0x200e || c == 0x200f ||
                          (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || sets_direction || c == 0x2028 || c == 0x2029;
}

char *text_defuse(const char *text, gssize size_bytes, TextShape shape)
{
    const char *end = text + (size_bytes < 0 ? strlen(text) : (size_t)size_bytes);
    GString *safe = g_string_sized_new(end - text);
    while (text < end) {
        gunichar c = g_utf8_get_char_validated(text, end - text);
        if (!g_unichar_validate(c)) {
            g_string_append_printf(safe, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        const char *next = g_utf8_next_char(text);
        bool keeps_lines = shape == TEXT_LINES;
        if (!steers_terminal(c) || (keeps_lines && (c == '\n' || c == '\t')))
            g_string_append_len(safe, text, next - text);
        else if (!(keeps_lines && c == '\r' && next < end && *next == '\n'))
            g_string_append_printf(safe, c > 0xff ? "\\u%04x" : "\\x%02x", c);
        text = next;
    }
    return g_string_free(safe, false);
}

bool text_is_utf16(const uint8_t *data, size_t size_bytes)
{
    if (size_bytes >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0))
        return true;
    /* An ASCII character has one zero byte there. Other text has none, and a binary file pairs. */
    size_t ascii_count = 0;
    for (size_t i = 0; i + 1 < size_bytes; i += 2) {
        if (data[i] == 0 && data[i + 1] == 0)
            return false;
        ascii_count += data[i] == 0 || data[i + 1] == 0;
    }
    return ascii_count >= 4 && ascii_count >= size_bytes / 32;
}

int text_char_width(gunichar character)
{
    if (character < 0x80)
        return 1;
    return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

int text_width(const char *text)
{
    int columns = 0;
    for (; *text; text = g_utf8_next_char(text))
        columns += text_char_width(g_utf8_get_char(text));
    return columns;
}

/* Compares the numbers at *a and *b, of any length, and steps over them. */
static int compare_numbers(const char **a, const char **b)
{
    const char *x = *a + strspn(*a, "0");
    const char *y = *b + strspn(*b, "0");
    size_t x_digits = strspn(x, G_CSET_DIGITS);
    size_t y_digits = strspn(y, G_CSET_DIGITS);
    *a = x + x_digits;
    *b = y + y_digits;
    if (x_digits != y_digits)
        return x_digits < y_digits ? -1 : 1;
    return memcmp(x, y, x_digits);
}

int text_compare_naturally(const char *a, const char *b)
{
    const char *x = a;
    const char *y = b;
    int order = 0;
    while (order == 0 && (*x || *y)) {
        if (g_ascii_isdigit(*x) && g_ascii_isdigit(*y))
            order = compare_numbers(&x, &y);
        else
            order = (unsigned char)g_ascii_tolower(*x++) - (unsigned char)g_ascii_tolower(*y++);
    }
    return order ? order : strcmp(a, b);
}

int text_index_of(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && g_ascii_strcasecmp(name, names[i]) == 0)
            return (int)i;
    return -1;
}

char *text_list_choices(const char *const *names, size_t count)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(list, i + 1 < count ? ", " : _(" or "));
        g_string_append(list, names[i]);
    }
    return g_string_free(list, false);
}

const char *text_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
