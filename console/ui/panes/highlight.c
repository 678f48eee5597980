#include "console/ui/panes/highlight.h"

#include <string.h>

#define MAX_KEYWORD_BYTES 12

typedef struct {
    const char *endings; /* Each between spaces; NULL for any other. */
    const char *line_comment;
    const char *blocks[2][2]; /* What opens and closes text of many lines, */
    Style block_style;        /* which is a comment or a string. */
} Dialect;

static const Dialect dialects[] = {
    {" .py .rb .sh ", "#", {{"\"\"\"", "\"\"\""}, {"'''", "'''"}}, STYLE_GOOD},
    {" .pas .pp .dpr ", "//", {{"{", "}"}, {"(*", "*)"}}, STYLE_FAINT},
    {" .pl ", "%", {{"/*", "*/"}}, STYLE_FAINT},
    {" .hs ", "--", {{"{-", "-}"}}, STYLE_FAINT},
    {NULL, "//", {{"/*", "*/"}}, STYLE_FAINT},
};

static const char keywords[] =
    " and as auto begin bool boolean break case catch char class const constexpr continue def "
    "default define do double elif else end enum except extends false False final finally float fn "
    "for from fun func function if impl import in include int lambda let long loop match mut "
    "namespace new None not null nullptr or package pass private procedure program pub public "
    "raise repeat return short signed sizeof static struct switch template then throw to true True "
    "try type typedef unsigned until use using val var void when while with yield ";

static const Dialect *dialect_of(const char *file_name)
{
    const char *dot = strrchr(file_name, '.');
    g_autofree char *ending = g_strconcat(" ", dot ? dot : ".", " ", NULL);
    const Dialect *dialect = dialects;
    while (dialect->endings && !strcasestr(dialect->endings, ending))
        dialect++;
    return dialect;
}

typedef struct {
    const char *end;
    Style style;
} StyledToken;

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    return prefix && (size_t)(end - at) >= strlen(prefix) &&
           memcmp(at, prefix, strlen(prefix)) == 0;
}

static const char *past(const char *at, const char *end, const char *closer)
{
    const char *found = memmem(at, end - at, closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

/* A quote that its line does not close, as in Rust's 'a, is no string. */
static StyledToken read_string(const char *at, const char *end)
{
    for (const char *next = at + 1; next < end && *next != '\n'; next++) {
        if (*next == *at)
            return (StyledToken){next + 1, STYLE_GOOD};
        next += *next == '\\' && next + 1 < end;
    }
    return (StyledToken){past(at, end, "\n"), STYLE_PLAIN};
}

static bool is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static StyledToken read_word(const char *at, const char *end)
{
    const char *next = at;
    while (next < end && is_in_word(*next))
        next++;
    char word[MAX_KEYWORD_BYTES + sizeof "  "];
    g_snprintf(word, sizeof word, " %.*s ", (int)MIN(next - at, MAX_KEYWORD_BYTES), at);
    if (g_ascii_isdigit(*at))
        return (StyledToken){next, STYLE_PARTLY};
    return (StyledToken){next, strstr(keywords, word) ? STYLE_KEY | STYLE_STRONG : STYLE_PLAIN};
}

static StyledToken read_token(const Dialect *dialect, const char *at, const char *end)
{
    if (starts_with(at, end, dialect->line_comment))
        return (StyledToken){past(at, end, "\n"), STYLE_FAINT};
    for (size_t i = 0; i < G_N_ELEMENTS(dialect->blocks); i++) {
        const char *const *block = dialect->blocks[i];
        if (starts_with(at, end, block[0]))
            return (StyledToken){past(at + strlen(block[0]), end, block[1]), dialect->block_style};
    }
    if (*at == '"' || *at == '\'')
        return read_string(at, end);
    return is_in_word(*at) ? read_word(at, end) : (StyledToken){at + 1, STYLE_PLAIN};
}

Style *highlight_source(const char *file_name, const char *text, size_t size_bytes)
{
    const Dialect *dialect = dialect_of(file_name);
    Style *styles = g_new(Style, size_bytes);
    for (size_t done = 0; done < size_bytes;) {
        StyledToken token = read_token(dialect, text + done, text + size_bytes);
        while (text + done < token.end)
            styles[done++] = token.style;
    }
    return styles;
}
