#include "console/jury/charts.h"

static int column_at(const Charts *charts, int64_t contest_ms)
{
    return (int)CLAMP(contest_ms * CHART_COLUMNS / MAX(charts->duration_ms, 1), 0,
                      CHART_COLUMNS - 1);
}

void charts_add(Charts *charts, const Wire__Run *run)
{
    int column = column_at(charts, run->contest_ms);
    charts->runs[column]++;
    if (run->wait_ms <= 0)
        return;
    charts->longest_wait_ms[column] = MAX(charts->longest_wait_ms[column], run->wait_ms);
    charts->waits[MIN((run->wait_ms + MS_PER_S / 2) / MS_PER_S, CHART_WAIT_STEPS - 1)]++;
    charts->wait_count++;
}

static int64_t median_wait_ms(const Charts *charts)
{
    int64_t seconds = 0;
    for (unsigned seen = charts->waits[0]; 2 * seen < charts->wait_count;)
        seen += charts->waits[++seconds];
    return seconds * MS_PER_S;
}

/* Returns the highest value, which gets a full bar. */
static int64_t write_bars(Page *page, const int64_t *values, int last_column)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 0;
    for (int i = 0; i < CHART_COLUMNS; i++)
        most = MAX(most, values[i]);
    for (int i = 0; i < CHART_COLUMNS; i++) {
        if (values[i] > 0)
            page_quote(page, STYLE_KEY, bars[1 + (values[i] * (G_N_ELEMENTS(bars) - 1) - 1) / most],
                       -1);
        else
            page_quote(page, STYLE_FAINT, i <= last_column ? bars[0] : " ", -1);
    }
    return most;
}

void charts_write(Page *page, const Charts *charts, int64_t now_contest_ms, int label_columns)
{
    int last_column = column_at(charts, now_contest_ms);
    page_label(page, STYLE_FAINT, "Runs", label_columns);
    int64_t most_runs = write_bars(page, charts->runs, last_column);
    if (most_runs > 0)
        page_write(page, STYLE_PLAIN, "  at most %d in %s", (int)most_runs,
                   format_age(charts->duration_ms / CHART_COLUMNS).text);
    page_label(page, STYLE_FAINT, "Wait", label_columns);
    int64_t longest_ms = write_bars(page, charts->longest_wait_ms, last_column);
    if (charts->wait_count > 0)
        page_write(page, STYLE_PLAIN, "  median %s, longest %s",
                   format_age(median_wait_ms(charts)).text,
                   format_age(longest_ms + MS_PER_S / 2).text);
}
