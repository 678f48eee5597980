#include "broker/export/web_page.h"

#include "shared/base/files.h"
#include "shared/base/text.h"

#include <inttypes.h>

void web_page_add_text(GString *page, const char *text)
{
    g_autofree char *defused = text_defuse(text, -1, TEXT_ONE_LINE);
    g_autofree char *escaped = g_markup_escape_text(defused, -1);
    g_string_append(page, escaped);
}

static void add_element(GString *page, const char *tag, const char *text)
{
    g_string_append_printf(page, "<%s>", tag);
    web_page_add_text(page, text);
    g_string_append_printf(page, "</%s>", tag);
}

static void add_head(GString *page, const Wire__Contest *contest, PageKind kind, GBytes *style)
{
    g_string_append(page, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                          "<meta http-equiv=\"Content-Security-Policy\" "
                          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                          "<meta name=\"viewport\" content=\"width=device-width\">\n");
    if (kind == PAGE_LIVE)
        g_string_append_printf(page, "<meta http-equiv=\"refresh\" content=\"%d\">\n",
                               PAGE_REFRESH_S);
    add_element(page, "title", contest->name);
    g_string_append_printf(page, "\n<style>\n%s</style></head><body>\n",
                           (const char *)g_bytes_get_data(style, NULL));
}

static void add_status(GString *page, const Wire__Contest *contest)
{
    g_string_append(page, "<p class=\"status\"><span>");
    if (contest->phase == PHASE_BEFORE)
        g_string_append(page, "The contest has not started");
    else if (contest->phase < PHASE_ENDED)
        g_string_append_printf(page, "%s at %s of %s", contest->is_paused ? "Paused" : "Standings",
                               format_clock_minutes(contest->now_contest_ms).text,
                               format_clock_minutes(contest->duration_ms).text);
    else
        g_string_append(page, contest->is_finalized && !contest->are_rows_frozen ? "Final standings"
                                                                                 : "Standings");
    if (contest->are_rows_frozen)
        g_string_append_printf(page, "</span> <span class=\"pending\">Frozen at %s",
                               format_clock_minutes(contest->freeze_contest_ms).text);
    g_string_append(page, "</span></p>");
}

static void add_problem_title(GString *page, const Wire__ProblemSummary *problem)
{
    g_string_append(page, "<th");
    /* Anything but a name or a code could be more than a colour. */
    if (g_regex_match_simple("^#?[[:alnum:]]+$", problem->color, G_REGEX_RAW, 0))
        g_string_append_printf(page, " style=\"border-bottom-color:%s\"", problem->color);
    g_string_append_c(page, '>');
    add_element(page, problem->is_withdrawn ? "s" : "span", problem->label);
    g_string_append(page, "</th>");
}

static void add_titles(GString *page, const Wire__Contest *contest, bool has_adjustments)
{
    g_string_append(page, "<thead><tr><th>Rank</th><th>Team</th>");
    g_string_append(page, contest->scoring == SCORING_ICPC      ? "<th>Solved</th><th>Penalty</th>"
                          : contest->scoring == SCORING_RUNTIME ? "<th>Cases</th><th>Time</th>"
                                                                : "<th>Score</th>");
    for (size_t i = 0; i < contest->n_problems; i++)
        add_problem_title(page, contest->problems[i]);
    if (has_adjustments)
        add_element(page, "th", "Jury");
    g_string_append(page, "</tr></thead>\n");
}

static const char *class_of(const Wire__Cell *cell)
{
    if (cell->pending)
        return "pending";
    if (cell->is_solved)
        return cell->is_first ? "first" : "solved";
    if (cell->score > 0)
        return "partly";
    return cell->rejected || cell->has_score ? "failed" : NULL;
}

static void add_cell(GString *page, Scoring scoring, const Wire__Cell *cell)
{
    if (!class_of(cell)) {
        g_string_append(page, "<td></td>");
        return;
    }
    g_string_append_printf(page, "<td class=\"%s\">%s", class_of(cell),
                           board_cell_text(scoring, cell).text);
    if (scoring == SCORING_ICPC && cell->is_solved)
        g_string_append_printf(page, "<small>%" PRId64 "</small>", cell->solved_minute);
    if (scoring == SCORING_RUNTIME && cell->has_score)
        add_element(page, "small", format_seconds(cell->time_ms).text);
    g_string_append(page, "</td>");
}

static void add_team(GString *page, const Placing *placing, bool shows_awards)
{
    const Wire__Row *row = placing->item;
    bool has_medal = shows_awards && placing->medal;
    g_string_append_printf(page, "<td class=\"%s\">%.0u</td><th>",
                           has_medal ? medal_name(placing->medal) : "rank", placing->rank);
    add_element(page, "bdi", row->name);
    g_string_append(page, "<small>");
    add_element(page, "bdi", row->group);
    if (shows_awards && placing->is_group_winner)
        add_element(page, "b", "group winner");
    if (has_medal)
        add_element(page, "b", medal_name(placing->medal));
    if (!placing->is_ranked)
        add_element(page, "i", row->is_disqualified ? "disqualified" : "unranked");
    g_string_append(page, "</small></th>");
}

static void add_row(GString *page, const Wire__Contest *contest, const Placing *placing,
                    bool has_adjustments)
{
    const Wire__Row *row = placing->item;
    g_string_append(page, "<tr>");
    add_team(page, placing, contest->phase >= PHASE_ENDED);
    if (contest->scoring == SCORING_ICPC)
        g_string_append_printf(page, "<td>%u</td><td>%" PRId64 "</td>", row->solved,
                               row->penalty_min);
    else
        add_element(page, "td", format_score(row->score).text);
    if (contest->scoring == SCORING_RUNTIME)
        add_element(page, "td", format_seconds(row->time_ms).text);
    for (size_t i = 0; i < MIN(row->n_cells, contest->n_problems); i++)
        add_cell(page, contest->scoring, row->cells[i]);
    if (has_adjustments)
        add_element(page, "td",
                    board_adjustment(contest->scoring, row)
                        ? board_adjustment_text(contest->scoring, row).text
                        : "");
    g_string_append(page, "</tr>\n");
}

static void add_legend(GString *page, Scoring scoring)
{
    g_string_append_printf(
        page,
        "<p class=\"legend\"><span class=\"first\">First to solve</span>"
        "<span class=\"solved\">Solved</span>%s<span class=\"failed\">Tried</span>"
        "<span class=\"pending\">Pending</span>%s</p>\n",
        scoring == SCORING_ICPC ? "" : "<span class=\"partly\">In part</span>",
        scoring == SCORING_ICPC ? "+2 is solved on the third try; under it stands the minute."
                                : "");
}

GString *web_page_start(const Wire__Contest *contest, const GArray *placings, PageKind kind,
                        GError **error)
{
    g_autofree char *style_path = installed_data("page.css");
    g_autoptr(GBytes) style = file_read(style_path, MIB, error);
    if (!style)
        return NULL;
    GString *page = g_string_new(NULL);
    add_head(page, contest, kind, style);
    g_string_append(page, "<header>");
    add_element(page, "h1", contest->name);
    add_status(page, contest);
    g_string_append(page, "</header>\n<main>\n<section><table class=\"standings\">");
    bool has_adjustments = board_has_adjustments(contest->scoring, placings);
    add_titles(page, contest, has_adjustments);
    g_string_append(page, "<tbody>\n");
    for (guint i = 0; i < placings->len; i++)
        add_row(page, contest, &g_array_index(placings, Placing, i), has_adjustments);
    g_string_append(page, "</tbody></table>\n");
    add_legend(page, contest->scoring);
    g_string_append(page, "</section>\n");
    return page;
}

void web_page_finish(GString *page)
{
    g_string_append(page, "</main></body></html>\n");
}
