#include "console/ui/tex.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define MAX_DEPTH 16
#define LETTERS G_CSET_a_2_z G_CSET_A_2_Z

/* What each command becomes; # stands for an argument, and @ for one that may need brackets. */
static const char *const commands[][2] = {
    {"le", "≤"},       {"leq", "≤"},        {"leqslant", "≤"},
    {"ge", "≥"},       {"geq", "≥"},        {"geqslant", "≥"},
    {"ne", "≠"},       {"neq", "≠"},        {"lt", "<"},
    {"gt", ">"},       {"cdot", "·"},       {"times", "×"},
    {"pm", "±"},       {"dots", "…"},       {"ldots", "…"},
    {"cdots", "…"},    {"to", "→"},         {"rightarrow", "→"},
    {"infty", "∞"},    {"in", "∈"},         {"sum", "Σ"},
    {"pi", "π"},       {"approx", "≈"},     {"oplus", "⊕"},
    {"lfloor", "⌊"},   {"rfloor", "⌋"},     {"lceil", "⌈"},
    {"rceil", "⌉"},    {"left", ""},        {"right", ""},
    {"min", "min"},    {"max", "max"},      {"log", "log"},
    {"gcd", "gcd"},    {"bmod", "mod"},     {"pmod", "(mod #)"},
    {"frac", "(@/@)"}, {"sqrt", "sqrt(#)"}, {"text", "#"},
    {"texttt", "#"},   {"mathrm", "#"},     {"mathit", "#"},
    {"mathbf", "#"},   {"mathtt", "#"},     {"operatorname", "#"},
    {",", "\u00a0"},   {";", " "},          {" ", " "},
    {"!", ""},         {"quad", " "},       {"{", "{"},
    {"}", "}"},        {"%", "%"},          {"_", "_"},
};

static void convert_item(const char **tex, GString *text, int depth);

/* The inside of {...}, or else one item. */
static void convert_argument(const char **tex, GString *text, int depth)
{
    *tex += strspn(*tex, " ");
    if (**tex != '{') {
        convert_item(tex, text, depth + 1);
        return;
    }
    for (++*tex; **tex && **tex != '}';)
        convert_item(tex, text, depth + 1);
    *tex += **tex == '}';
}

static void convert_operand(const char **tex, GString *text, int depth)
{
    size_t start = text->len;
    convert_argument(tex, text, depth);
    const char *operand = text->str + start;
    const char *digits = operand + (*operand == '-');
    if (g_utf8_strlen(operand, -1) > 1 && digits[strspn(digits, G_CSET_DIGITS)])
        g_string_append_c(g_string_insert_c(text, (gssize)start, '('), ')');
}

/* Raises the whole number that follows the ^ at `start`, if that is all there is. A terminal
 * without these characters gets the ^ back from glyphs.h. */
static void raise_number(GString *text, size_t start)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    g_autofree char *number = g_strdup(text->str + start + 1);
    const char *digits = number + (*number == '-');
    if (!*digits || digits[strspn(digits, G_CSET_DIGITS)])
        return;
    g_string_truncate(text, start);
    for (const char *at = number; *at; at++)
        g_string_append(text, *at == '-' ? "⁻" : raised[*at - '0']);
}

static const char *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(name, commands[i][0]) == 0)
            return commands[i][1];
    return NULL;
}

static void convert_command(const char **tex, GString *text, int depth)
{
    size_t length = MAX(strspn(*tex, LETTERS), **tex ? 1U : 0U);
    g_autofree char *name = g_strndup(*tex, length);
    *tex += length;
    const char *pattern = find_command(name);
    bool has_option = pattern && **tex == '[' && strchr(pattern, '#');
    if (!pattern || has_option) {
        g_string_append_printf(text, "\\%s", name);
        return;
    }
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            convert_argument(tex, text, depth);
        else if (*pattern == '@')
            convert_operand(tex, text, depth);
        else
            g_string_append_c(text, *pattern);
    }
}

static void convert_item(const char **tex, GString *text, int depth)
{
    char first = **tex;
    if (!first)
        return;
    bool may_nest = depth < MAX_DEPTH;
    if (may_nest && g_str_has_prefix(*tex, "{,}")) {
        g_string_append_c(text, ',');
        *tex += strlen("{,}");
    } else if (may_nest && first == '{') {
        g_string_append_c(text, '{');
        convert_argument(tex, text, depth);
        g_string_append_c(text, '}');
    } else if (may_nest && first == '\\') {
        ++*tex;
        convert_command(tex, text, depth);
    } else {
        size_t start = text->len;
        g_string_append_c(text, first == '~' ? ' ' : first);
        ++*tex;
        if (may_nest && (first == '^' || first == '_') && **tex == '{')
            convert_operand(tex, text, depth);
        /* Whoever writes 10^18 means all of the digits, though TeX would raise only the first. */
        else
            while (first == '^' && g_ascii_isdigit(**tex))
                g_string_append_c(text, *(*tex)++);
        if (first == '^')
            raise_number(text, start);
    }
}

char *tex_to_text(const char *tex)
{
    GString *text = g_string_new(NULL);
    while (*tex)
        convert_item(&tex, text, 0);
    return g_string_free(text, false);
}
