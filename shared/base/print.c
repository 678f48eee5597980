#include "shared/base/print.h"

#include "shared/base/print_queue.h"
#include "shared/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Both are NULL until print_in_background. */
static PrintQueue *output_queue;
static PrintQueue *error_queue;

static void drain_queues(void)
{
    print_queue_drain(error_queue);
    if (output_queue != error_queue)
        print_queue_drain(output_queue);
}

static bool are_same_file(int one_fd, int other_fd)
{
    struct stat one;
    struct stat other;
    return fstat(one_fd, &one) == 0 && fstat(other_fd, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

void print_in_background(void)
{
    error_queue = print_queue_new(STDERR_FILENO);
    /* On one terminal the lines must keep their order. Apart, neither may hold up the other. */
    output_queue =
        are_same_file(STDOUT_FILENO, STDERR_FILENO) ? error_queue : print_queue_new(STDOUT_FILENO);
    atexit(drain_queues);
}

static void print_line(FILE *stream, const char *line)
{
    PrintQueue *queue = stream == stdout ? output_queue : error_queue;
    if (queue) {
        print_queue_add(queue, line);
        return;
    }
    fprintf(stream, "%s\n", line);
    fflush(stream);
}

G_GNUC_PRINTF(2, 0)
static char *format_defused(TextShape shape, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_defuse(text, -1, shape);
}

void print_result(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_defused(TEXT_LINES, format, arguments);
    va_end(arguments);
    print_line(stdout, text);
}

void print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_defused(TEXT_LINES, format, arguments);
    va_end(arguments);
    print_line(stderr, text);
}

void print_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_defused(TEXT_ONE_LINE, format, arguments);
    va_end(arguments);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%T");
    g_autofree char *line = g_strconcat(time, " ", text, NULL);
    print_line(stderr, line);
}

void print_json(json_t *object)
{
    /* In ASCII, since JSON leaves C1 controls and direction overrides as they are. */
    json_dumpf(object, stdout, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
    fflush(stdout);
    json_decref(object);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

typedef struct {
    Alignment alignment;
    int width;
} TableColumn;

struct Table {
    GArray *columns;
    GPtrArray *cells; /* Row after row; the first row holds the titles. */
};

Table *table_new(void)
{
    Table *table = g_new(Table, 1);
    table->columns = g_array_new(false, false, sizeof(TableColumn));
    table->cells = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->columns);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

static TableColumn *column_of(const Table *table, guint cell)
{
    return &g_array_index(table->columns, TableColumn, cell % table->columns->len);
}

void table_add_column(Table *table, const char *title, Alignment alignment)
{
    TableColumn column = {.alignment = alignment};
    g_array_append_val(table->columns, column);
    table_add_cell(table, "%s", title);
}

void table_add_cell(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_defused(TEXT_ONE_LINE, format, arguments);
    va_end(arguments);
    TableColumn *column = column_of(table, table->cells->len);
    column->width = MAX(column->width, text_width(text));
    g_ptr_array_add(table->cells, text);
}

void table_print(const Table *table)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < table->cells->len; i++) {
        const char *text = table->cells->pdata[i];
        const TableColumn *column = column_of(table, i);
        int spare = column->width - text_width(text);
        int before = column->alignment == ALIGN_RIGHT ? spare : 0;
        g_string_append_printf(line, "%*s%s%*s  ", before, "", text, spare - before, "");
        if ((i + 1) % table->columns->len == 0) {
            puts(g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    fflush(stdout);
}
