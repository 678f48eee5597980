#include "tester/compile/assembly.h"

#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/compile/lexer.h"

#include <string.h>

#define MAX_HEADER_BYTES (16 * MIB)

/* Where the text after a line marker comes from. */
typedef struct {
    Token file;
    bool is_system;
} Origin;

/* A marker is `# LINE "FILE" FLAGS`. gcc sets flag 3 by where each token was spelled, so an
 * author's macro loses it amid a system header's code. An author's own header can ask for the flag,
 * but has a relative name. */
static void read_marker(Lexer *lexer, Token marker, Origin *origin)
{
    const char *opening = memchr(marker.text, '"', marker.length);
    const char *closing = memrchr(marker.text, '"', marker.length);
    if (opening == closing || !g_ascii_isdigit(marker.text[2]))
        return;
    lexer->line = (unsigned)g_ascii_strtoull(marker.text + 2, NULL, 10) - 1;
    origin->file = (Token){opening + 1, closing - opening - 1};
    origin->is_system =
        opening[1] == '/' && memchr(closing, '3', marker.text + marker.length - closing);
}

static bool is_keyword(const Lexer *lexer, Token token)
{
    return lexer_is(lexer, token, "asm") ||
           (lexer->syntax == SYNTAX_C &&
            (lexer_is(lexer, token, "__asm") || lexer_is(lexer, token, "__asm__")));
}

/* The literals between the next opening parenthesis and the colon or parenthesis that follows, with
 * their quotes. NULL if anything else stands there. The lexer is a copy. */
static GStrv read_template(Lexer lexer)
{
    Token token = lexer_next(&lexer);
    while (token.length && *token.text != '(')
        token = lexer_next(&lexer);
    g_autoptr(GRegex) literal = g_regex_new("\"([^\"\\\\]|\\\\.)*+\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GStrvBuilder) literals = g_strv_builder_new();
    do {
        const char *gap = lexer.next;
        token = lexer_next(&lexer);
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match_full(literal, gap, token.text - gap, 0, 0, &match, NULL);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *text = g_match_info_fetch(match, 0);
            g_strv_builder_add(literals, text);
        }
    } while (*token.text == '#');
    return *token.text == ':' || *token.text == ')' ? g_strv_builder_end(literals) : NULL;
}

/* A header may also give a function another symbol, whose name it spells without quotes or pastes
 * together. No instruction starts with an underscore. */
static bool is_symbol_of(const char *header, char **literals)
{
    g_autofree char *quoted = g_strjoinv("", literals);
    g_autoptr(GString) name = g_string_new(quoted);
    g_string_replace(name, "\"", "", 0);
    g_autofree char *named = g_strconcat("[(,]\\s*", name->str, "\\s*\\)", NULL);
    return g_regex_match_simple("^\\w+$", name->str, G_REGEX_RAW, 0) &&
           (*name->str == '_' || g_regex_match_simple(named, header, G_REGEX_RAW, 0));
}

/* A source can forge a line marker, and can have its macros expanded amid a header's code. So
 * assembly that seems to come from a system header counts as such only if that file spells it. */
static bool is_spelled_in_header(const SlotPool *pool, const Lexer *lexer, Token file)
{
    g_autofree char *path = g_strndup(file.text, file.length);
    g_autoptr(GBytes) content =
        slot_pool_shows(pool, path) ? file_read(path, MAX_HEADER_BYTES, NULL) : NULL;
    g_auto(GStrv) literals = content ? read_template(*lexer) : NULL;
    if (!literals)
        return false;
    const char *header = g_bytes_get_data(content, NULL);
    for (char **literal = literals; *literal; literal++)
        if (!strstr(header, *literal))
            return is_symbol_of(header, literals);
    return true;
}

bool assembly_may_be_in(Syntax syntax, const char *name, GBytes *content)
{
    if (syntax == SYNTAX_C)
        return g_str_has_suffix(name, ".i") || g_str_has_suffix(name, ".ii");
    /* Pascal can include a file of any name. What its compiler writes is not text. */
    return strlen(g_bytes_get_data(content, NULL)) == g_bytes_get_size(content) ||
           !(g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".ppu") ||
             g_str_has_prefix(g_bytes_get_data(content, NULL), "\177ELF"));
}

char *assembly_find(const SlotPool *pool, Syntax syntax, const char *name, GBytes *content)
{
    Lexer lexer = lexer_start(syntax, content);
    Origin origin = {.file = {name, strlen(name)}};
    for (Token token; (token = lexer_next(&lexer)).length;) {
        if (syntax == SYNTAX_C && *token.text == '#')
            read_marker(&lexer, token, &origin);
        else if (is_keyword(&lexer, token) &&
                 !(origin.is_system && is_spelled_in_header(pool, &lexer, origin.file)))
            return g_strdup_printf("%.*s:%u", (int)origin.file.length, origin.file.text,
                                   lexer.line);
    }
    return NULL;
}
