#include "tester/assembly.h"

#include "tester/lexer.h"

#include <string.h>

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

bool assembly_may_be_in(Syntax syntax, const char *name, GBytes *content)
{
    if (syntax == SYNTAX_C)
        return g_str_has_suffix(name, ".i") || g_str_has_suffix(name, ".ii");
    /* Pascal can include a file of any name. What its compiler writes is not text. */
    return strlen(g_bytes_get_data(content, NULL)) == g_bytes_get_size(content) ||
           !(g_str_has_suffix(name, ".o") || g_str_has_suffix(name, ".ppu") ||
             g_str_has_prefix(g_bytes_get_data(content, NULL), "\177ELF"));
}

char *assembly_find(Syntax syntax, const char *name, GBytes *content)
{
    Lexer lexer = lexer_start(syntax, content);
    Origin origin = {.file = {name, strlen(name)}};
    for (Token token; (token = lexer_next(&lexer)).length;) {
        if (syntax == SYNTAX_C && *token.text == '#')
            read_marker(&lexer, token, &origin);
        else if (!origin.is_system && is_keyword(&lexer, token))
            return g_strdup_printf("%.*s:%u", (int)origin.file.length, origin.file.text,
                                   lexer.line);
    }
    return NULL;
}
