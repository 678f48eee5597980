#include "console/resolver/picture.h"

#include <string.h>

#define ROW_HEIGHT 3
#define RANK_COLUMNS 8
#define TOTAL_COLUMNS 9
#define WIDEST_CELL_COLUMNS 14
#define DIGIT_HEIGHT 5
#define DIGIT_DOTS 3
#define CAPTION_HEIGHT 2

typedef struct {
    const Model *truth;
    const Ceremony *ceremony;
    CeremonyStep step;
    const GArray *placings;
} Picture;

static bool has_team(CeremonyStep step)
{
    return step.act != ACT_OPEN && step.act != ACT_CLOSE;
}

static const Placing *placing_at(const Picture *picture, uint32_t position)
{
    return &g_array_index(picture->placings, Placing, position);
}

static Style style_of(const Wire__Cell *cell)
{
    if (cell->pending)
        return STYLE_WAITING | STYLE_SELECTED;
    if (cell->is_solved)
        return STYLE_GOOD | STYLE_SELECTED;
    if (cell->score > 0)
        return STYLE_KEY | STYLE_SELECTED;
    return cell->rejected || cell->has_score ? STYLE_BAD | STYLE_SELECTED : STYLE_FAINT;
}

/* A block with the text in its middle; the label joins the result where there is room. */
static void draw_cell(const Picture *picture, const Wire__Cell *cell, size_t problem, Area block)
{
    const Wire__Contest *contest = picture->truth->contest;
    const char *label = contest->problems[problem]->label;
    Style style = style_of(cell);
    Figure result = board_cell_text(contest->scoring, cell);
    g_autofree char *both = g_strconcat(label, " ", result.text, NULL);
    const char *text = style == STYLE_FAINT                ? label
                       : glyphs_width(both) <= block.width ? both
                                                           : result.text;
    int spare = MAX(block.width - glyphs_width(text), 0);
    area_put(&block, style, "%*s%s%*s", spare / 2, "", text, spare - spare / 2, "");
}

static void draw_cells(const Picture *picture, const Wire__Row *row, int marked, Area area)
{
    int count = (int)MIN(row->n_cells, picture->truth->contest->n_problems);
    int width = CLAMP(area.width / MAX(count, 1), 2, WIDEST_CELL_COLUMNS);
    for (int i = 0; i < count; i++) {
        Area column = area_take_left(&area, width);
        area_take_right(&column, 1);
        draw_cell(picture, row->cells[i], i, area_take_top(&column, 1));
        while (i == marked && column.width > 0)
            area_put(&column, STYLE_STRONG, "^");
    }
}

static void draw_heading(const Picture *picture, const Placing *placing, bool is_placed, Area line)
{
    const Wire__Row *row = placing->item;
    Style style = is_placed ? STYLE_GOOD | STYLE_STRONG : STYLE_STRONG;
    area_put(&line, style, "%*s  ", RANK_COLUMNS - 2, words_for_rank(placing->rank).text);
    Totals totals = words_for_row(picture->truth, row);
    for (size_t i = MIN(totals.count, G_N_ELEMENTS(totals.at)); i-- > 0;)
        area_put_right(&line, STYLE_STRONG, " %*s", TOTAL_COLUMNS, totals.at[i].value.text);
    area_put_right(&line, STYLE_GOOD, " %s",
                   row->is_disqualified ? "disqualified" : words_for_awards(placing).text);
    Scoring scoring = picture->truth->contest->scoring;
    if (board_adjustment(scoring, row))
        area_put_right(&line, STYLE_ODD, " Jury %s", board_adjustment_text(scoring, row).text);
    area_put(&line, STYLE_STRONG, "%s", row->name);
}

static void draw_row(const Picture *picture, uint32_t position, Area area)
{
    const Placing *placing = placing_at(picture, position);
    bool is_its_turn = has_team(picture->step) && picture->step.position == position;
    Area heading = area_take_top(&area, 1);
    draw_heading(picture, placing, ceremony_has_placed(picture->ceremony, position), heading);
    if (is_its_turn)
        area_select(heading);
    area_take_left(&area, RANK_COLUMNS);
    draw_cells(picture, placing->item, is_its_turn ? picture->step.problem : NO_PROBLEM, area);
}

/* The team whose turn it is stands low, under those that it may pass. The view follows a team that
 * moves only if it leaves the screen. */
static int first_position(const Picture *picture, int fitting, int scroll)
{
    CeremonyStep step = picture->step;
    int last_first = MAX((int)picture->placings->len - fitting, 0);
    if (!has_team(step))
        return step.act == ACT_OPEN ? last_first : MIN(scroll, last_first);
    int first = CLAMP((int)step.origin - MAX(fitting - 2, 0), 0, last_first);
    return CLAMP(first, (int)step.position - fitting + 1, (int)step.position);
}

static void draw_rows(const Picture *picture, int scroll, Area area)
{
    int fitting = MAX(area.height / ROW_HEIGHT, 1);
    guint first = first_position(picture, fitting, scroll);
    for (guint i = first; i < MIN(first + fitting, picture->placings->len); i++)
        draw_row(picture, i, area_take_top(&area, ROW_HEIGHT));
}

static void draw_title(const Picture *picture, Area *area)
{
    Area line = area_inset(area_take_top(area, 1), 1);
    Totals totals = words_for_place(picture->truth, &(Wire__Place){0});
    for (size_t i = MIN(totals.count, G_N_ELEMENTS(totals.at)); i-- > 0;)
        area_put_right(&line, STYLE_FAINT, " %*s", TOTAL_COLUMNS, totals.at[i].title);
    area_put(&line, STYLE_STRONG, "%s", picture->truth->contest->name);
    area_plain_rule(area);
}

static bool was_hidden(const Model *truth, const Wire__Run *run)
{
    /* Under olympiad the score of any run is, since it comes after the end. */
    bool is_final = truth->contest->scoring == SCORING_OLYMPIAD && run->has_score;
    return run->counting == WIRE__COUNTING__COUNTED &&
           (is_final || run->contest_ms >= truth->contest->freeze_contest_ms);
}

/* The last come first in the fight for room, since they decide. */
static void draw_hidden_runs(const Picture *picture, const Wire__Row *row, Area line)
{
    const Model *truth = picture->truth;
    const Wire__Cell *cell = row->cells[picture->step.problem];
    const char *label = truth->contest->problems[picture->step.problem]->label;
    bool ends_at_solve = truth->contest->scoring == SCORING_ICPC && cell->is_solved;
    area_put(&line, STYLE_STRONG, "Problem %s", label);
    for (guint i = truth->runs->len; i-- > 0;) {
        const Wire__Run *run = truth->runs->pdata[i];
        if (!was_hidden(truth, run) || strcmp(run->team, row->team) != 0 ||
            strcmp(run->problem, label) != 0 ||
            (ends_at_solve && run->contest_ms > cell->solved_contest_ms))
            continue;
        Phrase result = model_shows_score(truth, run)
                            ? words_for_score(truth, model_problem(truth, label), run->score)
                            : words_for_verdict(run->verdict);
        g_autofree char *text =
            g_strdup_printf("   %s %s", format_clock_minutes(run->contest_ms).text, result.text);
        if (glyphs_width(text) > line.width)
            return;
        area_put_right(&line, (Style)(result.tone | STYLE_STRONG), "%s", text);
    }
}

static void draw_caption(const Picture *picture, Area area)
{
    CeremonyStep step = picture->step;
    area_plain_rule(&area);
    Area line = area_inset(area, 1);
    const Placing *placing = has_team(step) ? placing_at(picture, step.position) : NULL;
    if (!placing)
        area_put(&line, STYLE_STRONG, "%s",
                 step.act == ACT_CLOSE             ? "Final standings"
                 : model_is_frozen(picture->truth) ? "The standings as they were frozen"
                                                   : "Nothing is frozen: on to the places");
    else if (step.act == ACT_PLACE && placing->rank)
        area_put(&line, STYLE_STRONG, "Rank %u: %s", placing->rank, placing->name);
    else if (step.act == ACT_PLACE || step.act == ACT_CALL)
        area_put(&line, STYLE_STRONG, "%s", placing->name);
    else if (step.problem == NO_PROBLEM)
        area_put(&line, STYLE_ODD | STYLE_STRONG, "A ruling of the jury");
    else
        draw_hidden_runs(picture, placing->item, line);
}

/* Each octal figure is a row of a digit's dots. */
static void draw_large_number(uint32_t number, Area *area)
{
    static const uint16_t shapes[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    Figure digits = words_for_rank(number);
    for (const char *digit = digits.text; number && *digit; digit++) {
        Area column = area_take_left(area, 2 * (DIGIT_DOTS + 1));
        for (int dot = DIGIT_HEIGHT * DIGIT_DOTS; dot > 0;) {
            Area line = area_take_top(&column, 1);
            for (int i = 0; i < DIGIT_DOTS; i++)
                area_put(&line, STYLE_WAITING, shapes[*digit - '0'] >> --dot & 1 ? "██" : "  ");
        }
    }
}

static void draw_awards(const Placing *placing, const GPtrArray *awards, Area area)
{
    Area inside = area_inset(area_box(area, ""), 2);
    draw_large_number(placing->rank, &inside);
    area_take_left(&inside, 2);
    Area name = area_take_top(&inside, awards->len < DIGIT_HEIGHT - 1 ? 2 : 1);
    area_put(&name, STYLE_STRONG, "%s", placing->name);
    for (guint i = 0; i < awards->len; i++) {
        Area line = area_take_top(&inside, 1);
        g_autofree char *award = words_as_sentence(awards->pdata[i]);
        area_put(&line, STYLE_WAITING | STYLE_STRONG, "%s", award);
    }
}

void picture_draw(const Model *truth, const Ceremony *ceremony, int scroll, Area area)
{
    g_autoptr(GArray) placings = ceremony_standings(ceremony);
    g_autoptr(GPtrArray) awards = ceremony_awards(ceremony);
    const Picture picture = {truth, ceremony, ceremony_step(ceremony), placings};
    draw_title(&picture, &area);
    if (awards->len)
        draw_awards(placing_at(&picture, picture.step.position), awards,
                    area_take_bottom(&area, DIGIT_HEIGHT + 2));
    else
        draw_caption(&picture, area_take_bottom(&area, CAPTION_HEIGHT));
    draw_rows(&picture, scroll, area_inset(area, 1));
}
