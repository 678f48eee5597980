/* CSV, as spreadsheets save it. */
#pragma once

#include "shared/base/keys.h"

#define CSV_SEPARATORS ",;\t|" /* Those that a table may have. */

typedef struct {
    unsigned line;
    GPtrArray *cells; /* Texts, without the spaces around them. */
} CsvRow;

/* The rows (CsvRow) that have anything in them. With a quote of '\0' no character is one. If the
 * quotes are out of order, the rows end before the line in *out_broken_line, which else is 0. */
GPtrArray *csv_rows_parse(const char *text, char separator, char quote, unsigned *out_broken_line);
void csv_report_broken_line(const Document *document, unsigned line); /* Nothing for 0. */

const char *csv_row_cell(const CsvRow *row, guint index); /* Empty past the row's end. */

/* A table as a list of maps, one for each row, to be read with the same keys. The header is the
 * first row that names the required keys, and its separator is that of the file. Other columns are
 * left out, with a warning. NULL after reporting that the text is no such table. */
Document *csv_table_parse(const char *text, const Key *columns, const char *path,
                          Findings *findings);

/* Appends a cell, in quotes if it needs them. */
void csv_append_cell(GString *csv, const char *text);
/* The same for users' text, which a spreadsheet must not take for a formula. */
void csv_append_text(GString *csv, const char *text);
