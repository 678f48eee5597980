#include "tester/compile/lexer.h"

#include <string.h>

#define MAX_RAW_DELIMITER_BYTES 16

Lexer lexer_start(Syntax syntax, GBytes *source)
{
    size_t size_bytes = 0;
    const char *text = g_bytes_get_data(source, &size_bytes);
    return (Lexer){.syntax = syntax, .next = text, .end = text + size_bytes, .line = 1};
}

bool lexer_is(const Lexer *lexer, Token token, const char *text)
{
    return token.length == strlen(text) &&
           (lexer->syntax == SYNTAX_PASCAL ? g_ascii_strncasecmp(token.text, text, token.length)
                                           : strncmp(token.text, text, token.length)) == 0;
}

static void advance(Lexer *lexer, size_t count)
{
    for (; count > 0 && lexer->next < lexer->end; count--)
        lexer->line += *lexer->next++ == '\n';
}

static bool take(Lexer *lexer, const char *text)
{
    bool is_next = g_ascii_strncasecmp(lexer->next, text, strlen(text)) == 0;
    if (is_next)
        advance(lexer, strlen(text));
    return is_next;
}

static void skip_past(Lexer *lexer, const char *closing)
{
    const char *found = memmem(lexer->next, lexer->end - lexer->next, closing, strlen(closing));
    advance(lexer, (found ? found + strlen(closing) : lexer->end) - lexer->next);
}

static bool skip_line(Lexer *lexer, const char *opening)
{
    if (!take(lexer, opening))
        return false;
    while (lexer->next < lexer->end && *lexer->next != '\n' && *lexer->next != '\r')
        lexer->next++;
    return true;
}

static bool skip_literal(Lexer *lexer, const char *quote)
{
    if (!take(lexer, quote))
        return false;
    bool is_one_line = strlen(quote) == 1;
    while (lexer->next < lexer->end && !take(lexer, quote) &&
           !(is_one_line && *lexer->next == '\n'))
        advance(lexer, *lexer->next == '\\' && lexer->syntax != SYNTAX_PASCAL ? 2 : 1);
    return true;
}

static bool skip_java(Lexer *lexer)
{
    if (!take(lexer, "/*"))
        return skip_line(lexer, "//") || skip_literal(lexer, "\"\"\"") ||
               skip_literal(lexer, "\"") || skip_literal(lexer, "'");
    skip_past(lexer, "*/");
    return true;
}

static void note_pascal_mode(Lexer *lexer)
{
    if (!take(lexer, "$mode "))
        return;
    while (take(lexer, " "))
        continue;
    lexer->has_flat_comments = !take(lexer, "fpc") && !take(lexer, "objfpc");
}

static bool skip_pascal_comment(Lexer *lexer, const char *opening, const char *closing)
{
    if (!take(lexer, opening))
        return false;
    /* The body of a macro is code. */
    if (take(lexer, "$define"))
        return true;
    note_pascal_mode(lexer);
    for (size_t depth = 1; depth > 0 && lexer->next < lexer->end;) {
        if (take(lexer, closing))
            depth--;
        else if (!lexer->has_flat_comments && take(lexer, opening))
            depth++;
        else
            advance(lexer, 1);
    }
    return true;
}

static bool skip_comment_or_literal(Lexer *lexer)
{
    switch (lexer->syntax) {
    case SYNTAX_C:
        return skip_literal(lexer, "\"") || skip_literal(lexer, "'");
    case SYNTAX_JAVA:
        return skip_java(lexer);
    case SYNTAX_PASCAL:
        return skip_line(lexer, "//") || skip_literal(lexer, "'") ||
               skip_pascal_comment(lexer, "{", "}") || skip_pascal_comment(lexer, "(*", "*)");
    case SYNTAX_OTHER:
        break;
    }
    return false;
}

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character & 0x80;
}

/* In C, the quote in 1'000 opens nothing. */
static void skip_word(Lexer *lexer)
{
    bool is_c_number = lexer->syntax == SYNTAX_C && g_ascii_isdigit(*lexer->next);
    while (is_in_word(*lexer->next) ||
           (is_c_number && *lexer->next == '\'' && is_in_word(lexer->next[1])))
        lexer->next++;
}

/* What follows the R of R"delimiter(text)delimiter". */
static void skip_raw_literal(Lexer *lexer, Token prefix)
{
    static const char *const prefixes[] = {"R", "LR", "uR", "UR", "u8R"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (!lexer_is(lexer, prefix, prefixes[i]) || !take(lexer, "\""))
            continue;
        g_autofree char *delimiter = g_strndup(lexer->next, MAX_RAW_DELIMITER_BYTES);
        delimiter[strcspn(delimiter, "(")] = '\0';
        g_autofree char *closing = g_strconcat(")", delimiter, "\"", NULL);
        skip_past(lexer, closing);
    }
}

Token lexer_next(Lexer *lexer)
{
    while (lexer->next < lexer->end) {
        if (g_ascii_isspace(*lexer->next))
            advance(lexer, 1);
        else if (!skip_comment_or_literal(lexer))
            break;
    }
    Token token = {.text = lexer->next};
    if (is_in_word(*lexer->next))
        skip_word(lexer);
    else if (lexer->syntax != SYNTAX_C || !skip_line(lexer, "#"))
        advance(lexer, 1);
    token.length = lexer->next - token.text;
    if (lexer->syntax == SYNTAX_C && *lexer->next == '"')
        skip_raw_literal(lexer, token);
    return token;
}
