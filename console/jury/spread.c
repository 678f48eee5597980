#include "console/jury/spread.h"

#include "console/ui/grid.h"

#define LABEL_COLUMNS 10

static void write_verdicts(Page *page, const Wire__Spread *spread)
{
    unsigned counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < spread->n_reruns; i++)
        counts[spread->reruns[i]->run->verdict % VERDICT_COUNT]++;
    page_label(page, STYLE_FAINT, "Verdicts", LABEL_COLUMNS);
    unsigned kinds = 0;
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++)
        if (counts[verdict])
            page_write(page, (Style)words_for_verdict(verdict).tone, "%s%u × %s",
                       kinds++ ? ", " : "", counts[verdict], verdict_words(verdict));
    page_write(page, kinds > 1 ? STYLE_WAITING : STYLE_PLAIN,
               kinds > 1 ? ": the result is NOT stable" : ": the same every time");
}

static int compare_times(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a;
    int64_t y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static void write_times(Page *page, const Wire__Spread *spread)
{
    size_t count = spread->n_reruns;
    g_autofree int64_t *times_ms = g_new(int64_t, count);
    for (size_t i = 0; i < count; i++)
        times_ms[i] = spread->reruns[i]->run->cpu_ms;
    qsort(times_ms, count, sizeof *times_ms, compare_times);
    page_label(page, STYLE_FAINT, "Time", LABEL_COLUMNS);
    page_write(page, STYLE_PLAIN, "least %s · median %s · most %s",
               format_seconds(times_ms[0]).text, format_seconds(times_ms[count / 2]).text,
               format_seconds(times_ms[count - 1]).text);
}

void spread_write(Page *page, const Wire__Spread *spread)
{
    static const Column columns[] = {{.title = "Tester"},
                                     {.title = "Result"},
                                     {"Slowest test", .alignment = ALIGN_RIGHT},
                                     {"Memory", .alignment = ALIGN_RIGHT},
                                     {0}};
    if (spread->n_reruns == 0)
        return;
    write_verdicts(page, spread);
    write_times(page, spread);
    g_autoptr(Grid) grid = grid_new(columns);
    for (size_t i = 0; i < spread->n_reruns; i++) {
        const Wire__Run *run = spread->reruns[i]->run;
        grid_add(grid, STYLE_PLAIN, "%s", run->tester);
        grid_add_phrase(grid, words_for_outcome(run->verdict, run->failed_test));
        grid_add(grid, STYLE_PLAIN, "%s", format_seconds(run->cpu_ms).text);
        grid_add(grid, STYLE_PLAIN, "%s", format_size(run->memory_kib * KIB).text);
    }
    page_gap(page);
    page->indent = 0;
    grid_write(grid, page);
}
