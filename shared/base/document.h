/* An organiser's file as a tree of values, each of which knows its line. YAML, CSV and lines of
 * KEY=VALUE all end here, so keys.h reads and checks them alike. */
#pragma once

#include "shared/base/findings.h"

typedef struct Document Document;

typedef enum { VALUE_NONE, VALUE_TEXT, VALUE_LIST, VALUE_MAP } ValueKind;

typedef struct {
    ValueKind kind;
    const char *key; /* As written. The items of a list have the list's key. */
    const char
        *text; /* Valid UTF-8. Unless the kind is VALUE_TEXT, at most white space in quotes. */
    bool is_quoted;
    GPtrArray *items; /* Value, of a list or a map; else NULL. */
    unsigned line;
    const Document *document;
} Value;

struct Document {
    const char *path;
    Findings *findings; /* Where mistakes in the values go. */
    Value *root;
    GPtrArray *values; /* Owns them all. */
    GStringChunk *texts;
};

Document *document_new(const char *path, Findings *findings);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* Appends a value to a list or a map; with no parent it is the root. The key may be NULL. */
Value *document_add(Document *document, Value *parent, ValueKind kind, const char *key,
                    unsigned line);
/* A text of nothing but white space is VALUE_NONE. */
Value *document_add_text(Document *document, Value *parent, const char *key, const char *text,
                         unsigned line);

/* Adds a line of the form KEY=VALUE, whose value may be in quotes, to a map. Passes over an empty
 * line and a comment. */
void document_add_assignment(Document *document, Value *map, const char *text, unsigned line);

/* Of a list or a map; 0 for other kinds. */
guint value_count(const Value *value);
const Value *value_at(const Value *value, guint index);
/* The value under a key of a map, in any spelling. NULL if it is absent or VALUE_NONE. */
const Value *value_find(const Value *map, const char *key);

#define value_report(value, severity, ...)                                                      \
    findings_add((value)->document->findings, severity, (value)->document->path, (value)->line, \
                 __VA_ARGS__)
#define value_error(value, ...) value_report(value, SEVERITY_ERROR, __VA_ARGS__)
#define value_warn(value, ...) value_report(value, SEVERITY_WARNING, __VA_ARGS__)
