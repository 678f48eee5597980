#include "console/jury/effects.h"

#include "console/ui/grid.h"

#include <string.h>

unsigned effects_count_changes(const Model *model, const Wire__Rejudge *rejudge)
{
    unsigned count = 0;
    for (size_t i = 0; i < rejudge->n_changes; i++)
        count += change_matters(model, rejudge->changes[i]);
    return count;
}

static void write_grid(Page *page, const Grid *grid, size_t count, size_t most_rows)
{
    page_gap(page);
    page->indent = 0;
    grid_write(grid, page);
    if (count > most_rows)
        page_write(page, STYLE_PLAIN, "And %zu more.\n", count - most_rows);
}

void effects_write_changes(Page *page, const Model *model, const Wire__Rejudge *rejudge,
                           Direction direction, size_t most_rows)
{
    static const Column columns[] = {
        {"Run", .alignment = ALIGN_RIGHT},
        {"Team", 8, .most_width = 28},
        {.title = ""},
        {.title = "Now"},
        {.title = "After"},
        {0},
    };
    g_autoptr(Grid) grid = grid_new(columns);
    size_t count = 0;
    for (size_t i = 0; i < rejudge->n_changes; i++) {
        const Wire__VerdictChange *change = rejudge->changes[i];
        if (!change_matters(model, change) || count++ >= most_rows)
            continue;
        Phrase results[] = {words_before_change(model, change), words_after_change(model, change)};
        grid_add(grid, STYLE_PLAIN, "%u", change->run->id);
        grid_add(grid, STYLE_PLAIN, "%s", change->run->team_name);
        grid_add(grid, STYLE_STRONG, "%s", change->run->problem);
        grid_add_phrase(grid, results[direction == AS_UNDONE]);
        grid_add_phrase(grid, results[direction == AS_DONE]);
    }
    if (count > 0)
        write_grid(page, grid, count, most_rows);
}

static void add_step(Grid *grid, const char *before, const char *after)
{
    if (strcmp(before, after) == 0)
        grid_add(grid, STYLE_FAINT, "%s", before);
    else
        grid_add(grid, STYLE_PLAIN, "%s → %s", before, after);
}

static void add_move(Grid *grid, const Model *model, const Wire__Move *move, Direction direction)
{
    const Wire__Place *from = direction == AS_DONE ? move->before : move->after;
    const Wire__Place *to = direction == AS_DONE ? move->after : move->before;
    Totals before = words_for_place(model, from);
    Totals after = words_for_place(model, to);
    grid_add(grid, STYLE_PLAIN, "%s", move->name);
    for (size_t i = 0; i < before.count; i++)
        add_step(grid, before.at[i].value.text, after.at[i].value.text);
    add_step(grid, words_for_rank(from->rank).text, words_for_rank(to->rank).text);
}

/* Only others have passed the team, or fallen behind it. */
static bool is_bystander(const Wire__Move *move)
{
    const Wire__Place *a = move->before;
    const Wire__Place *b = move->after;
    return a->solved == b->solved && a->penalty_min == b->penalty_min && a->score == b->score &&
           a->time_ms == b->time_ms && a->rank && b->rank;
}

void effects_write_moves(Page *page, const Model *model, Wire__Move *const *moves, size_t count,
                         Direction direction, size_t most_rows)
{
    Totals totals = words_for_place(model, &(Wire__Place){0});
    Column columns[G_N_ELEMENTS(totals.at) + 3] = {{"Standings", 10, .most_width = 33}};
    for (size_t i = 0; i <= totals.count; i++)
        columns[i + 1] =
            (Column){i < totals.count ? totals.at[i].title : "Rank", .alignment = ALIGN_RIGHT};
    g_autoptr(Grid) grid = grid_new(columns);
    size_t rows = 0;
    for (int bystanders = 0; bystanders < 2; bystanders++)
        for (size_t i = 0; i < count; i++)
            if (moves[i]->before && moves[i]->after && is_bystander(moves[i]) == bystanders &&
                rows++ < most_rows)
                add_move(grid, model, moves[i], direction);
    if (rows > 0)
        write_grid(page, grid, rows, most_rows);
}

static void write_step(Page *page, const char *what, int64_t before_ms, int64_t after_ms)
{
    /* The clock has gone on a little between the two readings. */
    if (ABS(before_ms - after_ms) >= MS_PER_S)
        page_write(page, STYLE_PLAIN, "%s %s → %s\n", what, format_clock(before_ms).text,
                   format_clock(after_ms).text);
}

static void write_clock(Page *page, RulingKind kind, const Wire__Contest *now,
                        const Wire__Contest *then)
{
    page_gap(page);
    write_step(page,
               kind == RULING_EXTRA_TIME ? "The last team's end:" : "The end:", now->duration_ms,
               then->duration_ms);
    if (now->has_freeze && then->has_freeze)
        write_step(page, "The freeze:", now->freeze_contest_ms, then->freeze_contest_ms);
    if (kind == RULING_REMOVE_INTERVAL || (kind == RULING_UNDO && then->has_start))
        page_write(page, STYLE_PLAIN, "The clock will then show %s.\n",
                   format_clock(MAX(then->now_contest_ms, 0)).text);
}

static void write_check(Page *page, const Wire__Check *check)
{
    Tone tone = check->is_met ? TONE_GOOD : check->is_required ? TONE_BAD : TONE_WAITING;
    page_label(page, (Style)tone, (char[]){tone_sign(tone), '\0'}, 2);
    page_write(page, (Style)tone, "%s%s", check->text,
               tone == TONE_WAITING ? " (advice only)" : "");
}

void effects_write_preview(Page *page, const Model *model, RulingKind kind,
                           const Wire__Preview *preview, size_t most_rows)
{
    page->indent = 0;
    if (preview->contest)
        write_clock(page, kind, model->contest, preview->contest);
    page_gap(page);
    for (size_t i = 0; i < preview->n_checklist; i++)
        write_check(page, preview->checklist[i]);
    effects_write_moves(page, model, preview->moves, preview->n_moves, AS_DONE, most_rows);
    RulingSubject about = ruling_forms[kind].subject;
    if (preview->n_moves == 0 && !ruling_forms[kind].leaves_standings && about != ABOUT_CLOCK &&
        about != ABOUT_TEAM_OR_ROOM)
        page_write(page, STYLE_PLAIN, "No team's line in the standings changes.");
}

void effects_write_entry(Page *page, const Model *model, const Wire__Preview *preview,
                         size_t most_rows)
{
    page_gap(page);
    page_write(page, STYLE_PLAIN, "If it is accepted%s",
               preview->n_moves ? ":" : ", no team's line in the standings changes.");
    effects_write_moves(page, model, preview->moves, preview->n_moves, AS_DONE, most_rows);
}
