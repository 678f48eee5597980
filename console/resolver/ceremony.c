#include "console/resolver/ceremony.h"

#include "shared/base/text.h"

#include <string.h>

typedef struct {
    const Wire__Row *frozen;
    const Placing *final;
    uint32_t secret_count; /* Problems with hidden runs; or 1, if only a ruling is hidden. */
    uint32_t revealed_count;
    Wire__Row mixed; /* While it is partly revealed. */
    int64_t mixed_order[ORDER_LENGTH];
} Team;

struct Ceremony {
    const Wire__Contest *contest;
    uint32_t team_count;
    Team *teams;         /* In the final order. */
    Team **board;        /* In the order shown. */
    uint32_t open_count; /* Teams without a place: the top of the board. */
    GArray *steps;
};

static const Wire__Row *row_of(const Team *team)
{
    if (team->revealed_count == team->secret_count)
        return team->final->item;
    return team->revealed_count ? &team->mixed : team->frozen;
}

static int compare_teams(const void *first, const void *second)
{
    const Team *a = *(Team *const *)first;
    const Team *b = *(Team *const *)second;
    Placing one = board_placing(row_of(a));
    Placing other = board_placing(row_of(b));
    for (size_t i = 0; i < ORDER_LENGTH; i++)
        if (one.order[i] != other.order[i])
            return one.order[i] < other.order[i] ? -1 : 1;
    int by_name = text_compare_naturally(one.name, other.name);
    return by_name ? by_name : (a > b) - (a < b);
}

/* The problem of the team's secret with this number. */
static int secret_problem(const Team *team, uint32_t number)
{
    for (size_t i = 0; i < team->frozen->n_cells; i++)
        if (team->frozen->cells[i]->pending && number-- == 0)
            return (int)i;
    return NO_PROBLEM;
}

static void count_cell(const Wire__Contest *contest, Wire__Row *row, const Wire__Cell *cell,
                       int sign)
{
    row->solved += sign * cell->is_solved;
    row->score += sign * cell->score;
    row->time_ms += sign * cell->time_ms;
    if (contest->scoring == SCORING_ICPC && cell->is_solved)
        row->penalty_min += sign * (cell->solved_minute + cell->rejected * contest->penalty_min);
}

static void order_mixed(const Wire__Contest *contest, Team *team)
{
    Wire__Row *row = &team->mixed;
    int64_t last_minute = 0;
    for (size_t i = 0; i < row->n_cells; i++)
        last_minute = MAX(last_minute, row->cells[i]->solved_minute);
    bool is_icpc = contest->scoring == SCORING_ICPC;
    row->n_order = ORDER_LENGTH;
    row->order = team->mixed_order;
    row->order[0] = row->is_disqualified ? INT64_MAX
                    : is_icpc            ? -(int64_t)row->solved
                                         : score_order(row->score);
    row->order[1] = is_icpc ? row->penalty_min : row->time_ms;
    /* Where the last solve breaks no ties, the final figure is 0. */
    row->order[2] = MIN(last_minute, team->final->order[2]);
}

/* The broker has scored the first row and the last; those between are sums of their cells. */
static void reveal(const Wire__Contest *contest, Team *team, uint32_t count)
{
    const Wire__Row *final = team->final->item;
    g_free(team->mixed.cells);
    team->revealed_count = count;
    team->mixed = *team->frozen;
    team->mixed.cells = g_memdup2(team->frozen->cells, final->n_cells * sizeof(Wire__Cell *));
    for (size_t i = 0; i < final->n_cells && count > 0; i++) {
        if (!team->frozen->cells[i]->pending)
            continue;
        count_cell(contest, &team->mixed, team->frozen->cells[i], -1);
        count_cell(contest, &team->mixed, final->cells[i], 1);
        team->mixed.cells[i] = final->cells[i];
        count--;
    }
    order_mixed(contest, team);
}

static Team team_of(const Placing *final, const Placing *frozen)
{
    const Wire__Row *row = final->item;
    /* The folder may have been reloaded between the two looks at the standings. */
    if (!frozen || ((const Wire__Row *)frozen->item)->n_cells != row->n_cells)
        frozen = final;
    Team team = {.frozen = frozen->item, .final = final};
    for (size_t i = 0; i < row->n_cells; i++)
        team.secret_count += team.frozen->cells[i]->pending > 0;
    if (team.secret_count == 0 && memcmp(frozen->order, final->order, sizeof final->order) != 0)
        team.secret_count = 1;
    return team;
}

Ceremony *ceremony_new(const Wire__Contest *contest, const GArray *frozen, const GArray *final)
{
    g_autoptr(GHashTable) by_login = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < frozen->len; i++) {
        Placing *placing = &g_array_index(frozen, Placing, i);
        g_hash_table_insert(by_login, ((const Wire__Row *)placing->item)->team, placing);
    }
    Ceremony *ceremony = g_new(Ceremony, 1);
    *ceremony = (Ceremony){.contest = contest,
                           .team_count = final->len,
                           .teams = g_new(Team, final->len),
                           .board = g_new(Team *, final->len + 1),
                           .open_count = final->len,
                           .steps = g_array_new(false, true, sizeof(CeremonyStep))};
    for (guint i = 0; i < final->len; i++) {
        const Placing *placing = &g_array_index(final, Placing, i);
        const Wire__Row *row = placing->item;
        ceremony->teams[i] = team_of(placing, g_hash_table_lookup(by_login, row->team));
        ceremony->board[i] = &ceremony->teams[i];
    }
    qsort(ceremony->board, final->len, sizeof(Team *), compare_teams);
    g_array_append_vals(ceremony->steps, &(CeremonyStep){.act = ACT_OPEN, .problem = NO_PROBLEM},
                        1);
    return ceremony;
}

void ceremony_free(Ceremony *ceremony)
{
    for (uint32_t i = 0; i < ceremony->team_count; i++)
        g_free(ceremony->teams[i].mixed.cells);
    g_free(ceremony->teams);
    g_free(ceremony->board);
    g_array_unref(ceremony->steps);
    g_free(ceremony);
}

CeremonyStep ceremony_step(const Ceremony *ceremony)
{
    return g_array_index(ceremony->steps, CeremonyStep, ceremony->steps->len - 1);
}

/* Where the team at this position belongs among the others without a place, who are in order. */
static uint32_t rightful_position(const Ceremony *ceremony, uint32_t position)
{
    uint32_t low = 0;
    for (uint32_t high = ceremony->open_count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        Team *const *other = &ceremony->board[middle + (middle >= position)];
        if (compare_teams(other, &ceremony->board[position]) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The lowest team, unless that only waits for one that a ruling or a worse last run brings down. */
static uint32_t next_position(const Ceremony *ceremony)
{
    uint32_t position = ceremony->open_count - 1;
    const Team *lowest = ceremony->board[position];
    const Team *due = &ceremony->teams[position];
    while (lowest->revealed_count == lowest->secret_count && ceremony->board[position] != due)
        position--;
    return position;
}

static CeremonyStep next_step(const Ceremony *ceremony, CeremonyStep last)
{
    if (ceremony->open_count == 0)
        return (CeremonyStep){.act = ACT_CLOSE, .problem = NO_PROBLEM};
    uint32_t position =
        last.act == ACT_REVEAL ? rightful_position(ceremony, last.position) : last.position;
    if (position != last.position)
        return (CeremonyStep){ACT_MOVE, position, last.position, last.problem};
    position = next_position(ceremony);
    const Team *team = ceremony->board[position];
    if (team->revealed_count == team->secret_count)
        return (CeremonyStep){ACT_PLACE, position, position, NO_PROBLEM};
    bool is_called = last.act != ACT_OPEN && last.position == position;
    return (CeremonyStep){is_called ? ACT_REVEAL : ACT_CALL, position, position,
                          secret_problem(team, team->revealed_count)};
}

static void move(Team **board, uint32_t from, uint32_t to)
{
    Team *team = board[from];
    if (to < from)
        memmove(&board[to + 1], &board[to], (from - to) * sizeof(Team *));
    else
        memmove(&board[from], &board[from + 1], (to - from) * sizeof(Team *));
    board[to] = team;
}

/* A direction of -1 undoes the step. */
static void perform(Ceremony *ceremony, CeremonyStep step, int direction)
{
    if (step.act == ACT_REVEAL) {
        Team *team = ceremony->board[step.position];
        reveal(ceremony->contest, team, team->revealed_count + direction);
    } else if (step.act == ACT_MOVE) {
        move(ceremony->board, direction > 0 ? step.origin : step.position,
             direction > 0 ? step.position : step.origin);
    } else if (step.act == ACT_PLACE) {
        ceremony->open_count -= direction;
    }
}

bool ceremony_forward(Ceremony *ceremony)
{
    if (ceremony_step(ceremony).act == ACT_CLOSE)
        return false;
    CeremonyStep step = next_step(ceremony, ceremony_step(ceremony));
    perform(ceremony, step, 1);
    g_array_append_val(ceremony->steps, step);
    return true;
}

bool ceremony_back(Ceremony *ceremony)
{
    if (ceremony_step(ceremony).act == ACT_OPEN)
        return false;
    perform(ceremony, ceremony_step(ceremony), -1);
    g_array_set_size(ceremony->steps, ceremony->steps->len - 1);
    return true;
}

void ceremony_skip_to(Ceremony *ceremony, uint32_t rank)
{
    while (ceremony->open_count > 0) {
        const Placing *due = ceremony->teams[ceremony->open_count - 1].final;
        if (due->rank && due->rank <= rank)
            return;
        ceremony_forward(ceremony);
    }
}

bool ceremony_has_placed(const Ceremony *ceremony, uint32_t position)
{
    return position >= ceremony->open_count;
}

GArray *ceremony_standings(const Ceremony *ceremony)
{
    GArray *placings = g_array_sized_new(false, false, sizeof(Placing), ceremony->team_count);
    Placing above = {0};
    for (uint32_t i = 0, ranked_count = 0; i < ceremony->team_count; i++) {
        Placing placing = board_placing(row_of(ceremony->board[i]));
        if (placing.is_ranked) {
            bool is_tied =
                above.rank && memcmp(above.order, placing.order, sizeof above.order) == 0;
            ranked_count++;
            placing.rank = is_tied ? above.rank : ranked_count;
            above = placing;
        }
        g_array_append_vals(placings,
                            i < ceremony->open_count ? &placing : ceremony->board[i]->final, 1);
    }
    return placings;
}

GPtrArray *ceremony_awards(const Ceremony *ceremony)
{
    GPtrArray *awards = g_ptr_array_new_with_free_func(g_free);
    if (ceremony_step(ceremony).act != ACT_PLACE)
        return awards;
    const Placing *placing = ceremony->board[ceremony->open_count]->final;
    const Wire__Row *row = placing->item;
    if (placing->rank == 1 && placing->has_result)
        g_ptr_array_add(awards, g_strdup("winner"));
    if (placing->medal)
        g_ptr_array_add(awards, g_strconcat(medal_name(placing->medal), " medal", NULL));
    if (placing->is_group_winner)
        g_ptr_array_add(awards, g_strconcat("winner of ", placing->group, NULL));
    g_autoptr(GString) firsts = g_string_new(NULL);
    for (size_t i = 0; i < MIN(row->n_cells, ceremony->contest->n_problems); i++)
        if (row->cells[i]->is_first)
            g_string_append_printf(firsts, "%s%s", firsts->len ? ", " : "first to solve ",
                                   ceremony->contest->problems[i]->label);
    if (firsts->len)
        g_ptr_array_add(awards, g_strdup(firsts->str));
    return awards;
}
