#include "shared/contest/csv_file.h"

#include <csv.h>
#include <string.h>

typedef struct csv_parser CsvParser;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvParser, csv_free)

static void row_free(void *data)
{
    CsvRow *row = data;
    g_ptr_array_unref(row->cells);
    g_free(row);
}

typedef struct {
    GPtrArray *cells;
    bool has_ended;
} CsvRecord;

static char *trim(const char *start, const char *end)
{
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, end - start);
}

static void on_cell(void *bytes, size_t size, void *data)
{
    CsvRecord *record = data;
    g_ptr_array_add(record->cells, size ? trim(bytes, (const char *)bytes + size) : g_strdup(""));
}

static void on_row_end(int terminator, void *data)
{
    ((CsvRecord *)data)->has_ended = true;
}

static void start_parser(CsvParser *parser, unsigned char options, char separator, char quote)
{
    csv_init(parser, options | CSV_REPALL_NL);
    csv_set_delim(parser, separator);
    csv_set_quote(parser, quote);
    csv_set_blk_size(parser, 1 << 16);
}

/* A stray quote within a line is just text. One that reaches over lines would swallow rows. */
static bool are_quotes_in_order(const char *start, size_t size, char separator, char quote)
{
    g_auto(CsvParser) strict;
    start_parser(&strict, CSV_STRICT, separator, quote);
    return csv_parse(&strict, start, size, NULL, NULL, NULL) == size;
}

static void keep_row(GPtrArray *rows, GPtrArray *cells, unsigned line)
{
    while (cells->len > 0 && !*(const char *)cells->pdata[cells->len - 1])
        g_ptr_array_remove_index(cells, cells->len - 1);
    if (cells->len == 0)
        return;
    /* A new array, without the room that the empty cells took. */
    CsvRow row = {line, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_extend_and_steal(row.cells, g_ptr_array_ref(cells));
    g_ptr_array_add(rows, g_memdup2(&row, sizeof row));
}

GPtrArray *csv_rows_parse(const char *text, char separator, char quote, unsigned *out_broken_line)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(row_free);
    g_auto(CsvParser) parser;
    start_parser(&parser, 0, separator, quote);
    *out_broken_line = 0;
    for (unsigned line = 1; *text && !*out_broken_line;) {
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        CsvRecord record = {.cells = cells};
        const char *start = text;
        unsigned first_line = line;
        for (; *text && !record.has_ended; line++) {
            size_t length = strcspn(text, "\n");
            csv_parse(&parser, text, length, on_cell, on_row_end, &record);
            csv_parse(&parser, "\n", 1, on_cell, on_row_end, &record);
            text += length + (text[length] == '\n');
        }
        if (record.has_ended &&
            (line == first_line + 1 || are_quotes_in_order(start, text - start, separator, quote)))
            keep_row(rows, cells, first_line);
        else
            *out_broken_line = first_line;
    }
    return rows;
}

void csv_report_broken_line(const Document *document, unsigned line)
{
    if (line)
        findings_error(document->findings, document->path, line,
                       "a cell starts with a quote but does not end with one; put the whole "
                       "cell in quotes and double those inside it");
}

const char *csv_row_cell(const CsvRow *row, guint index)
{
    return index < row->cells->len ? row->cells->pdata[index] : "";
}

static bool has_column(const CsvRow *row, const Key *columns, const Key *wanted)
{
    for (guint i = 0; i < row->cells->len; i++)
        if (keys_find(columns, csv_row_cell(row, i)) == wanted)
            return true;
    return false;
}

static bool is_header(const CsvRow *row, const Key *columns)
{
    for (const Key *key = columns; key->name; key++)
        if (key->is_required && !has_column(row, columns, key))
            return false;
    return true;
}

/* The key of each column, or NULL for one that is not used. */
static GPtrArray *read_header(const Document *document, const CsvRow *header, const Key *columns)
{
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < header->cells->len; i++) {
        const char *title = csv_row_cell(header, i);
        const Key *key = keys_find(columns, title);
        if (key && g_ptr_array_find(keys, key, NULL)) {
            findings_error(document->findings, document->path, header->line,
                           "two columns give the %s; remove or rename \"%s\"", key->name, title);
            key = NULL;
        } else if (!key && *title) {
            g_autofree char *advice = keys_advise(columns, title);
            findings_warn(document->findings, document->path, header->line,
                          "the column \"%s\" is not used; %s", title, advice);
        }
        g_ptr_array_add(keys, (void *)key);
    }
    return keys;
}

static void add_row(Document *document, const CsvRow *row, const GPtrArray *keys)
{
    if (row->cells->len > keys->len) {
        findings_error(document->findings, document->path, row->line,
                       "this row has %u cells, but the header has %u; put quotes around a text "
                       "with the separator in it, or name the column",
                       row->cells->len, keys->len);
        return;
    }
    Value *map = document_add(document, document->root, VALUE_MAP, NULL, row->line);
    for (guint i = 0; i < row->cells->len; i++) {
        const Key *key = keys->pdata[i];
        if (key)
            document_add_text(document, map, key->name, csv_row_cell(row, i), row->line);
    }
}

/* As it is at the top of each printed page. */
static bool repeats_header(const CsvRow *row, const CsvRow *header)
{
    for (guint i = 0; i < row->cells->len; i++)
        if (strcmp(csv_row_cell(row, i), csv_row_cell(header, i)) != 0)
            return false;
    return row->cells->len == header->cells->len;
}

static bool add_table(Document *document, const GPtrArray *rows, const Key *columns)
{
    guint first = 0;
    while (first < rows->len && !is_header(rows->pdata[first], columns))
        first++;
    if (first == rows->len)
        return false;
    g_autoptr(GPtrArray) keys = read_header(document, rows->pdata[first], columns);
    for (guint i = first + 1; i < rows->len; i++)
        if (!repeats_header(rows->pdata[i], rows->pdata[first]))
            add_row(document, rows->pdata[i], keys);
    return true;
}

static void report_no_header(const Key *columns, const char *path, Findings *findings)
{
    g_autoptr(GString) header = g_string_new(NULL);
    for (const Key *key = columns; key->name; key++)
        if (key->is_required)
            g_string_append_printf(header, "%s%s", header->len ? "," : "", key->name);
    findings_error(findings, path, 1, "no row names the columns; start with a header like \"%s\"",
                   header->str);
}

Document *csv_table_parse(const char *text, const Key *columns, const char *path,
                          Findings *findings)
{
    g_autoptr(Document) document = document_new(path, findings);
    document_add(document, NULL, VALUE_LIST, NULL, 0);
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        unsigned broken_line = 0;
        g_autoptr(GPtrArray) rows = csv_rows_parse(text, *separator, '"', &broken_line);
        if (!add_table(document, rows, columns))
            continue;
        csv_report_broken_line(document, broken_line);
        return g_steal_pointer(&document);
    }
    report_no_header(columns, path, findings);
    return NULL;
}

void csv_append_cell(GString *csv, const char *text)
{
    if (!strpbrk(text, CSV_SEPARATORS "\"\r\n")) {
        g_string_append(csv, text);
        return;
    }
    size_t start = csv->len;
    size_t size = csv_write(NULL, 0, text, strlen(text));
    g_string_set_size(csv, start + size);
    csv_write(csv->str + start, size, text, strlen(text));
}

void csv_append_text(GString *csv, const char *text)
{
    g_autofree char *inert = g_strconcat(strspn(text, "=+-@\t\r") ? "'" : "", text, NULL);
    csv_append_cell(csv, inert);
}
