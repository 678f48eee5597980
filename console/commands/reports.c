#include "console/commands/reports.h"

#include "console/client/words.h"
#include "shared/base/print.h"
#include "shared/contest/score.h"

#include <stdio.h>
#include <unistd.h>

static json_t *count_or_null(uint32_t count)
{
    return count ? json_integer(count) : json_null();
}

json_t *run_to_json(const Wire__Run *run)
{
    return json_pack(
        "{sI so so ss? so so so sI sb sb so sI sI}", "run", (json_int_t)run->id, "team",
        json_text(run->team), "problem", json_text(run->problem), "verdict",
        verdict_code(run->verdict), "score",
        run->has_score ? score_to_json(run->score) : json_null(), "language",
        json_text(run->language), "file", json_text(run->file_name), "contest_time_ms",
        (json_int_t)run->contest_ms, "counts", run->counting == WIRE__COUNTING__COUNTED, "late",
        run->counting == WIRE__COUNTING__LATE, "failed_test", count_or_null(run->failed_test),
        "cpu_ms", (json_int_t)run->cpu_ms, "memory_kib", (json_int_t)run->memory_kib);
}

void print_runs(const Model *model, const GPtrArray *runs)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, _("Run"), ALIGN_RIGHT);
    table_add_column(table, _("At"), ALIGN_RIGHT);
    table_add_column(table, _("Team"), ALIGN_LEFT);
    table_add_column(table, _("Problem"), ALIGN_LEFT);
    table_add_column(table, _("Language"), ALIGN_LEFT);
    table_add_column(table, _("Result"), ALIGN_LEFT);
    table_add_column(table, _("Time"), ALIGN_RIGHT);
    for (guint i = 0; i < runs->len; i++) {
        const Wire__Run *run = runs->pdata[i];
        bool has_time = run->tests_passed || run->failed_test;
        table_add_cell(table, "%u", run->id);
        table_add_cell(table, "%s",
                       run->contest_ms < 0 ? "-" : format_clock_minutes(run->contest_ms).text);
        table_add_cell(table, "%s", run->team);
        table_add_cell(table, "%s", run->problem);
        table_add_cell(table, "%s", model_language_name(model, run->language));
        table_add_cell(table, "%s", words_for_run(run).text);
        table_add_cell(table, "%s", has_time ? format_seconds(run->cpu_ms).text : "");
    }
    table_print(table);
}

void print_page(const Page *page)
{
    g_autofree char *text = page_text(page);
    if (*text)
        print_result("%s", text);
}

void print_progress(const char *text)
{
    static Phrase shown;
    if (g_str_equal(text, shown.text))
        return;
    g_autofree char *safe = text_defuse(text, -1, TEXT_ONE_LINE);
    fprintf(stderr, "\r%*s\r%s", text_width(shown.text), "", safe);
    shown = phrase_of(TONE_PLAIN, "%s", safe);
}

void print_toned(Tone tone, const char *format, ...)
{
    enum { RED = 31, GREEN, YELLOW };
    g_autofree char *text = FORMATTED(format);
    g_autofree char *safe = text_defuse(text, -1, TEXT_ONE_LINE);
    bool has_color = isatty(STDOUT_FILENO) && text_is_empty(g_getenv("NO_COLOR")) &&
                     g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    if (has_color && tone != TONE_PLAIN)
        printf("\033[%dm%s\033[m\n",
               tone == TONE_GOOD  ? GREEN
               : tone == TONE_BAD ? RED
                                  : YELLOW,
               safe);
    else
        puts(safe);
    fflush(stdout);
}
