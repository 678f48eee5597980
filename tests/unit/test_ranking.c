/* Ranks, groups, medals and group winners, from rows as a console gets them. */
#include "shared/wire/board.h"
#include "tests/support/testing.h"

typedef struct {
    const char *name;
    const char *group;
    uint32_t solved;
    bool is_guest;
} Entrant;

/* "NAME RANK/GROUP_RANK", with the medal and a star for a group's winner. The list ends with {0}.
 */
static void assert_awards(Wire__Contest contest, const Entrant *entrants, const char *expected)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) placings = g_array_new(false, false, sizeof(Placing));
    for (; entrants->name; entrants++) {
        Wire__Row *row = wire_new(arena, row);
        row->name = arena_text(arena, entrants->name);
        row->group = arena_text(arena, entrants->group);
        row->solved = entrants->solved;
        row->is_ranked = !entrants->is_guest;
        row->n_order = 1;
        row->order = &(int64_t){-(int64_t)entrants->solved};
        Placing placing = board_placing(row);
        g_array_append_val(placings, placing);
    }
    board_rank(&contest, placings);

    g_autoptr(GString) told = g_string_new(NULL);
    for (guint i = 0; i < placings->len; i++) {
        const Placing *placing = &g_array_index(placings, Placing, i);
        g_string_append_printf(told, "%s%s %u/%u%s%s", i ? ", " : "", placing->name, placing->rank,
                               placing->group_rank,
                               placing->medal ? medal_name(placing->medal) : "",
                               placing->is_group_winner ? "*" : "");
    }
    assert_string_equal(told->str, expected);
}

static const Wire__Contest one_of_each = {
    .gold_medals = 1, .silver_medals = 1, .bronze_medals = 1, .group_winners = 1};

static void a_tie_shares_its_medal_and_uses_up_the_next(void **state)
{
    const Entrant entrants[] = {{"t10", .solved = 5}, {"t9", .solved = 5}, {"c", .solved = 3},
                                {"d", .solved = 3},   {"e", .solved = 1},  {0}};
    assert_awards(one_of_each, entrants,
                  "t9 1/0gold, t10 1/0gold, c 3/0bronze, d 3/0bronze, e 5/0");
}

static void guests_and_teams_without_a_result_get_nothing(void **state)
{
    const Entrant entrants[] = {
        {"guest", "N", 9, true}, {"a", "N", .solved = 1}, {"b", "S", .solved = 0}, {0}};
    assert_awards(one_of_each, entrants, "guest 0/0, a 1/1gold*, b 2/1");
}

static void each_group_has_its_own_ranks_and_winners(void **state)
{
    const Entrant entrants[] = {{"a", "North", .solved = 5}, {"b", "South", .solved = 4},
                                {"c", "south", .solved = 4}, {"d", "NORTH", .solved = 3},
                                {"e", "South", .solved = 2}, {0}};
    assert_awards((Wire__Contest){.group_winners = 2}, entrants,
                  "a 1/1*, b 2/1*, c 2/1*, d 4/2*, e 5/3");
}

static void a_cell_is_told_in_a_word(void **state)
{
    const Wire__Cell solved = {.is_solved = true, .rejected = 2};
    const Wire__Cell open = {.rejected = 1, .pending = 2, .has_score = true, .score = POINTS(70)};
    assert_string_equal(board_cell_text(SCORING_ICPC, &solved).text, "+2");
    assert_string_equal(board_cell_text(SCORING_ICPC, &open).text, "?2");
    assert_string_equal(board_cell_text(SCORING_IOI, &open).text, "70?");
    assert_string_equal(board_cell_text(SCORING_IOI, &(Wire__Cell){.rejected = 0}).text, ".");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_shares_its_medal_and_uses_up_the_next),
        cmocka_unit_test(guests_and_teams_without_a_result_get_nothing),
        cmocka_unit_test(each_group_has_its_own_ranks_and_winners),
        cmocka_unit_test(a_cell_is_told_in_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
