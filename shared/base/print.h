/* All that the programs print outside a screen. It is defused, whoever wrote it. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* Each ends the line itself. */
void print_result(const char *format, ...) G_GNUC_PRINTF(1, 2); /* Standard output. */
void print_note(const char *format, ...) G_GNUC_PRINTF(1, 2);   /* Standard error. */
void print_log(const char *format, ...) G_GNUC_PRINTF(1, 2);    /* One line there, timed. */

/* For a program that serves others: from now on those three never wait for a reader. What they
 * have queued is written at the exit. Call it once, before any thread that prints. */
void print_in_background(void);

/* Prints to standard output, and releases the object. */
void print_json(json_t *object);

/* A JSON string of any bytes, with U+FFFD for those that are not UTF-8. NULL gives null. */
json_t *json_text(const char *text);

/* Rows that are printed in aligned columns. */
typedef struct Table Table;
Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;
void table_add_column(Table *table, const char *title, Alignment alignment);
/* Cells fill the rows from left to right, once every column is there. */
void table_add_cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_print(const Table *table);
