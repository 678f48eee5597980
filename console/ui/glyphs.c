#include "console/ui/glyphs.h"

#include <string.h>

/* Lines keep their width, and mathematics keeps its meaning. */
static const char *const ascii_spellings[][2] = {
    {"─", "-"},   {"│", "|"},  {"┌", "+"},  {"┐", "+"},      {"└", "+"},  {"┘", "+"},  {"┬", "+"},
    {"█", "#"},   {"░", "."},  {"·", "*"},  {"•", "*"},      {"←", "<-"}, {"→", "->"}, {"↑", "^"},
    {"↓", "v"},   {"≤", "<="}, {"≥", ">="}, {"≠", "!="},     {"×", "x"},  {"−", "-"},  {"…", "..."},
    {"±", "+/-"}, {"–", "-"},  {"—", "--"}, {"\u00a0", " "}, {"▁", "_"},  {"▂", "."},  {"▃", "-"},
    {"▄", "~"},   {"▅", "="},  {"▆", "+"},  {"▇", "*"},
};

static void append_in_ascii(GString *ascii, const char *character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ascii_spellings); i++) {
        if (strcmp(character, ascii_spellings[i][0]) == 0) {
            g_string_append(ascii, ascii_spellings[i][1]);
            return;
        }
    }
    g_autofree char *nearest = g_str_to_ascii(character, "C");
    g_string_append(ascii, nearest);
}

/* The sign that stands before a run of raised or lowered characters, or NUL for any other. */
static char script_sign(const char *character)
{
    if (strstr("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ", character))
        return '^';
    return strstr("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", character) ? '_' : '\0';
}

char *glyphs_of(const char *text, gssize size_bytes, TextShape shape)
{
    g_autofree char *safe = text_defuse(size_bytes ? text : "", size_bytes, shape);
    if (g_str_is_ascii(safe) || g_get_charset(NULL))
        return g_steal_pointer(&safe);
    GString *ascii = g_string_new(NULL);
    char last_sign = '\0';
    for (const char *at = safe; *at; at = g_utf8_next_char(at)) {
        char character[8];
        char sign = script_sign(g_utf8_strncpy(character, at, 1));
        if (sign && sign != last_sign)
            g_string_append_c(ascii, sign);
        last_sign = sign;
        g_autofree char *level = sign ? g_utf8_normalize(character, -1, G_NORMALIZE_ALL) : NULL;
        append_in_ascii(ascii, level ? level : character);
    }
    return g_string_free(ascii, false);
}

gunichar glyphs_ellipsis(void)
{
    return g_get_charset(NULL) ? 0x2026 : '~';
}

int glyphs_width(const char *text)
{
    g_autofree char *shown = glyphs_of(text, -1, TEXT_ONE_LINE);
    return text_width(shown);
}
