/* Splits a source far enough to tell its words from its comments and literals. */
#pragma once

#include "shared/problem/language.h"

typedef struct {
    Syntax syntax; /* C must have been through the preprocessor, which leaves no comments. */
    const char *next;
    const char *end;
    unsigned line;          /* Of the last token. */
    bool has_flat_comments; /* Pascal's nest, except in some modes. */
} Lexer;

/* A word, one mark, or in C a whole line that starts with #. It is empty at the end. */
typedef struct {
    const char *text;
    size_t length;
} Token;

Lexer lexer_start(Syntax syntax, GBytes *source); /* A NUL must follow the source's bytes. */
Token lexer_next(Lexer *lexer);

/* In Pascal, letter case does not count. */
bool lexer_is(const Lexer *lexer, Token token, const char *text);
