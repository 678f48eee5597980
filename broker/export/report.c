/* The page of standings, with charts under it where the runs are known. */
#include "broker/export/formats.h"
#include "broker/export/web_page.h"

/* The chart of solves, in the units of its picture. */
#define PLOT_LEFT 56
#define PLOT_TOP 12
#define PLOT_WIDTH 900
#define PLOT_HEIGHT 220
#define MAX_TICKS 10

/* The least of the usual steps that needs few enough ticks to reach the figure. */
static int64_t tick_step(int64_t most, const int *steps, size_t count, int64_t most_ticks)
{
    for (int64_t scale = 1;; scale *= steps[count - 1])
        for (size_t i = 0; i < count; i++)
            if (steps[i] * scale * most_ticks >= most)
                return steps[i] * scale;
}

static int64_t x_of(const Wire__Contest *contest, int64_t contest_ms)
{
    int64_t duration_ms = MAX(contest->duration_ms, 1);
    return CLAMP(contest_ms, 0, duration_ms) * PLOT_WIDTH / duration_ms;
}

/* By column of the plot, how many problems the teams had solved by then. */
static void count_solves(const Results *results, int64_t solves[PLOT_WIDTH + 1])
{
    for (guint i = 0; i < results->placings->len; i++) {
        const Wire__Row *row = g_array_index(results->placings, Placing, i).item;
        for (size_t j = 0; j < row->n_cells; j++)
            solves[x_of(results->contest, row->cells[j]->solved_contest_ms)] +=
                row->cells[j]->is_solved;
    }
    for (int x = 1; x <= PLOT_WIDTH; x++)
        solves[x] += solves[x - 1];
}

static void add_time_axis(GString *page, const Wire__Contest *contest)
{
    static const int steps[] = {1, 2, 5, 10, 15, 30, 60};
    int64_t step_ms = MS_PER_MIN * tick_step(contest->duration_ms / MS_PER_MIN, steps,
                                             G_N_ELEMENTS(steps), MAX_TICKS);
    for (int64_t at_ms = 0; at_ms <= contest->duration_ms; at_ms += step_ms)
        g_string_append_printf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                               (int)x_of(contest, at_ms), PLOT_HEIGHT + 20,
                               format_clock_minutes(at_ms).text);
    int freeze_x = (int)x_of(contest, contest->freeze_contest_ms);
    if (contest->has_freeze)
        g_string_append_printf(page,
                               "<rect class=\"freeze\" x=\"%d\" width=\"%d\" height=\"%d\"/>"
                               "<text x=\"%d\" y=\"%d\">freeze</text>",
                               freeze_x, PLOT_WIDTH - freeze_x, PLOT_HEIGHT, freeze_x + 6,
                               PLOT_HEIGHT - 8);
}

/* Gives the count at the top of the plot. */
static int64_t add_count_axis(GString *page, int64_t most)
{
    static const int steps[] = {1, 2, 5, 10};
    int64_t step = tick_step(most, steps, G_N_ELEMENTS(steps), MAX_TICKS / 2);
    int64_t top = MAX((most + step - 1) / step, 1) * step;
    for (int64_t count = 0; count <= top; count += step) {
        int y = (int)(PLOT_HEIGHT - count * PLOT_HEIGHT / top);
        g_string_append_printf(page,
                               "<path class=\"rule\" d=\"M0 %dh%d\"/>"
                               "<text x=\"-8\" y=\"%d\" text-anchor=\"end\">%d</text>",
                               y, PLOT_WIDTH, y + 4, (int)count);
    }
    return top;
}

static void add_solves(GString *page, const Results *results)
{
    const Wire__Contest *contest = results->contest;
    int64_t solves[PLOT_WIDTH + 1] = {0};
    count_solves(results, solves);
    g_string_append_printf(page,
                           "<section><h2>Solves over time</h2>\n<svg viewBox=\"%d %d %d %d\" "
                           "role=\"img\" aria-label=\"%d solves in all\">",
                           -PLOT_LEFT, -PLOT_TOP, PLOT_WIDTH + PLOT_LEFT + 24,
                           PLOT_HEIGHT + PLOT_TOP + 28, (int)solves[PLOT_WIDTH]);
    add_time_axis(page, contest);
    int64_t top = add_count_axis(page, solves[PLOT_WIDTH]);
    int known_x = (int)x_of(contest, contest->are_rows_frozen ? contest->freeze_contest_ms
                                                              : contest->now_contest_ms);
    g_string_append_printf(page, "<path class=\"curve\" d=\"M0 %d", PLOT_HEIGHT);
    for (int x = 0; x <= known_x; x++)
        if (solves[x] != (x ? solves[x - 1] : 0))
            g_string_append_printf(page, "H%dV%d", x,
                                   (int)(PLOT_HEIGHT - solves[x] * PLOT_HEIGHT / top));
    g_string_append_printf(page, "H%dV%d\"/></svg></section>\n", known_x, PLOT_HEIGHT);
}

typedef struct {
    uint32_t by_verdict[VERDICT_COUNT]; /* Pending runs are under VERDICT_NONE. */
    uint32_t runs;
    uint32_t solvers;
} VerdictCounts;

static VerdictCounts *tally_problems(const Results *results)
{
    VerdictCounts *tallies = g_new0(VerdictCounts, results->contest->n_problems);
    g_autofree bool *is_listed = g_new0(bool, results->ledger->members->len);
    for (guint i = 0; i < results->placings->len; i++) {
        const Wire__Row *row = g_array_index(results->placings, Placing, i).item;
        is_listed[results_team(results, row)->index] = true;
        for (size_t j = 0; j < row->n_cells; j++)
            tallies[j].solvers += row->cells[j]->is_solved;
    }
    for (guint i = 0; i < results->runs->len; i++) {
        const PastRun *run = &g_array_index(results->runs, PastRun, i);
        if (!is_listed[run->team])
            continue;
        Verdict verdict = run->attempt.verdict;
        tallies[run->problem].by_verdict[verdict_is_pending(verdict) ? VERDICT_NONE : verdict]++;
        tallies[run->problem].runs++;
    }
    return tallies;
}

/* Each verdict that the tally has, with the pending runs last. A key has the words, a bar the
 * lengths. */
static void add_verdicts(GString *page, const VerdictCounts *tally, uint32_t full_length)
{
    for (int i = 1; i <= VERDICT_COUNT; i++) {
        Verdict verdict = i % VERDICT_COUNT;
        uint32_t count = tally->by_verdict[verdict];
        const char *code = verdict ? verdict_code(verdict) : "hidden";
        const char *words = verdict ? verdict_words(verdict) : "Pending";
        if (count && full_length)
            g_string_append_printf(page, "<i class=\"%s\" style=\"flex:%u\" title=\"%s: %u\"></i>",
                                   code, count, words, count);
        else if (count)
            g_string_append_printf(page, "<span><i class=\"%s\"></i>%s: %u</span>", code, words,
                                   count);
    }
    if (full_length > tally->runs)
        g_string_append_printf(page, "<i style=\"flex:%u\"></i>", full_length - tally->runs);
}

static void add_problems(GString *page, const Results *results)
{
    const Wire__Contest *contest = results->contest;
    g_autofree VerdictCounts *tallies = tally_problems(results);
    VerdictCounts all = {0};
    uint32_t most_runs = 1;
    for (size_t i = 0; i < contest->n_problems; i++) {
        most_runs = MAX(most_runs, tallies[i].runs);
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            all.by_verdict[verdict] += tallies[i].by_verdict[verdict];
    }
    g_string_append(page, "<section><h2>Verdicts by problem</h2>\n<table class=\"problems\"><thead>"
                          "<tr><th></th><th>Problem</th><th>Solved by</th><th>Runs</th><th></th>"
                          "</tr></thead><tbody>\n");
    for (size_t i = 0; i < contest->n_problems; i++) {
        web_page_add_text(g_string_append(page, "<tr><td>"), contest->problems[i]->label);
        web_page_add_text(g_string_append(page, "</td><th>"), contest->problems[i]->name);
        g_string_append_printf(page, "</th><td>%u</td><td>%u</td><td><div class=\"bar\">",
                               tallies[i].solvers, tallies[i].runs);
        add_verdicts(page, &tallies[i], most_runs);
        g_string_append(page, "</div></td></tr>\n");
    }
    add_verdicts(g_string_append(page, "</tbody></table>\n<p class=\"key\">"), &all, 0);
    g_string_append(page, "</p></section>\n");
}

bool report_write(const Results *results, Output *output, GError **error)
{
    g_autoptr(GString) page =
        web_page_start(results->contest, results->placings, PAGE_REPORT, error);
    if (!page)
        return false;
    if (results->runs && results->runs->len) {
        add_solves(page, results);
        add_problems(page, results);
    }
    web_page_finish(page);
    fputs(page->str, output->stream);
    return true;
}
