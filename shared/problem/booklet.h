/* What teams are given of a problem, beside its samples. All of it is public from the start on. */
#pragma once

#include "shared/problem/asset.h"

/* The numbers travel in messages: add at the end. */
typedef enum { STATEMENT_TEXT, STATEMENT_MARKDOWN } StatementFormat;

typedef struct {
    char *language; /* As in "en" or "pt-BR"; empty if the package does not say. */
    char *text;     /* Valid UTF-8. */
    StatementFormat format;
} Statement;

typedef struct {
    GPtrArray *statements;  /* Statement, one for each language; the first is the default. */
    GPtrArray *attachments; /* Asset: files to save, such as pictures and the original PDF. */
} Booklet;

Booklet booklet_new(void);
void booklet_clear(Booklet *booklet);

/* Replaces the language's statement, or adds it at the end. */
void booklet_set_statement(Booklet *booklet, const char *language, const char *text,
                           StatementFormat format);

/* The one nearest to a language or a locale such as "pt_BR.UTF-8", else the default; or NULL. */
const Statement *booklet_statement(const Booklet *booklet, const char *language);
