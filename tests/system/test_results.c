/* Standings from files: histories, stores, summed rounds and exports. */
#include "tests/support/contest_rig.h"

#include <signal.h>

#define REAL_CONTESTS AGON_SOURCE_DIR "/../shared/standings"
#define HEADER "team,problem,contest_time_ms,verdict\n"
#define SCORED_HEADER "team,problem,contest_time_ms,verdict,score,subtask_scores\n"
#define ROSTER "login,name,group\nann,Ann,North\nbob,Bob,South\ncat,Cat,south\n"

/* A folder with no packages, and its history as runs.csv. */
static const char *past_contest(const char *settings, const char *roster, const char *runs)
{
    const char *folder = scratch_folder();
    g_autofree char *yaml = g_strconcat("name: Past\n", settings, NULL);
    scratch_file(folder, "contest.yaml", yaml);
    scratch_file(folder, "problems.yaml", "- {id: pa, label: A}\n- {id: pb, label: B}\n");
    scratch_file(folder, "teams.csv", roster);
    scratch_file(folder, "runs.csv", runs);
    return folder;
}

#define ROUND(folder) "--contest", (folder), "--history", scratch_path(folder, "runs.csv")

static const char *file_text(const char *path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_intern_string(text);
}

static void a_history_needs_no_broker_and_no_packages(void **state)
{
    const char *folder = past_contest("gold_medals: 1\n", ROSTER,
                                      HEADER "bob,A,1800000,AC\nbob,A,600000,WA\nann,B,-5,AC\n"
                                             "cat,B,60000,\nann,A,18000000,AC\nann,A,60000,AC\n");

    Ran ran = agon(*state, NULL, "standings", ROUND(folder));

    assert_status(ran, 0);
    assert_string_equal(ran.out,
                        "Rank  Team  Group  In group  Solved  Penalty   A   B\n"
                        "   1  Ann   North         1       1        1   +   .  gold, group winner\n"
                        "   2  Bob   South         1       1       50  +1   .  group winner\n"
                        "   3  Cat   south         2       0        0   .  ?1\n");
}

static void a_group_is_shown_alone_with_its_ranks(void **state)
{
    const char *folder = past_contest("", ROSTER, HEADER "ann,A,0,AC\ncat,A,60000,AC\n");

    json_t *south =
        agon(*state, NULL, "standings", ROUND(folder), "--group", "SOUTH", "--json").json;
    Ran east = agon(*state, NULL, "standings", ROUND(folder), "--group", "East");

    assert_string_equal(json_at(south, "rows.0.team"), "cat");
    assert_string_equal(json_at(south, "rows.0.rank"), "2");
    assert_string_equal(json_at(south, "rows.0.group_rank"), "1");
    assert_string_equal(json_at(south, "rows.2"), "absent");
    assert_status(east, 2);
    assert_contains(east.err, "choose North or south");
}

static void a_history_is_read_as_spreadsheets_save_it(void **state)
{
    const char *folder =
        past_contest("scoring: ioi\n", ROSTER,
                     "\xef\xbb\xbfRuns of day 1\r\n\r\n"
                     "Problem;Team;Subtask scores;Score;Contest time ms;Verdict\r\n"
                     "a;ANN;\"30;10,5\";;1 200 000;\r\n"
                     "pa;ann;\"0;40\";40;0:30:00.5;Wrong answer\r\n"
                     "B;ann;;12,25;1.800.000;\r\n"
                     "B;bob;;100;60000.0;\r\n");

    json_t *json = agon(*state, NULL, "standings", ROUND(folder), "--json").json;

    assert_string_equal(json_at(json, "rows.0.score"), "100");
    assert_string_equal(json_at(json, "rows.0.problems.1.minute"), "1");
    assert_string_equal(json_at(json, "rows.1.score"), "82.25");
    assert_string_equal(json_at(json, "rows.1.penalty"), "null");
}

static void each_mistake_in_a_history_is_named_with_its_line(void **state)
{
    const char *folder =
        past_contest("", ROSTER,
                     SCORED_HEADER "dan,A,1,AC\nann,Z,1,AC\nann,A,5:04,AC\nann,A,1,OK\n"
                                   "ann,A,1,,\"1,250\"\nann,A,１２,AC\n");

    Ran ran = agon(*state, NULL, "standings", ROUND(folder));

    assert_status(ran, 2);
    assert_string_equal(ran.out, "");
    assert_contains(ran.err, "runs.csv:2: no team has the login \"dan\"");
    assert_contains(ran.err, "runs.csv:3: no problem has the label \"Z\"");
    assert_contains(ran.err, "runs.csv:4: contest_time_ms is \"5:04\"");
    assert_contains(ran.err, "runs.csv:5: the verdict \"OK\" is unknown");
    assert_contains(ran.err, "runs.csv:6: score is \"1,250\"");
    assert_contains(ran.err, "runs.csv:7: contest_time_ms is");
}

/* Written with ' for ". */
static const char *feed_file(const char *lines)
{
    g_autofree char *text = g_strdelimit(g_strdup(lines), "'", '"');
    return scratch_file(scratch_folder(), "event-feed.ndjson", text);
}

#define SUBMISSION(id, team, time)                                               \
    "{'type':'submissions','id':'" id "','data':{'id':'" id "','team_id':'" team \
    "','problem_id':'sum','contest_time':'" time "'}}\n"
#define JUDGEMENT(id, submission, rest)                                                     \
    "{'type':'judgements','id':'" id "','data':{'id':'" id "','submission_id':'" submission \
    "'" rest "}}\n"

static const char *modern_feed(void)
{
    static const char *const lines[] = {
        "{'type':'contest','data':{'id':'c','duration':'1:00:00','penalty_time':'0:10:00.000'}}"
        "\n\n",
        "{'type':'judgement-types','id':null,'data':[{'id':'AC','solved':true,'penalty':false},"
        "{'id':'NO','solved':false,'penalty':true},{'id':'PE','solved':false,'penalty':false},"
        "{'id':'CE','solved':false,'penalty':true}]}\n",
        "{'type':'problems','id':null,'data':[{'id':'late','label':'B','ordinal':2},"
        "{'id':'sum','label':'A','ordinal':1}]}\n",
        "{'type':'groups','id':'g','data':{'id':'g','name':'North'}}\n",
        "{'type':'accounts','id':'a','data':{'id':'a','username':'bob','team_id':'1'}}\n",
        "{'type':'teams','id':null,'data':[{'id':'1','name':'One','group_ids':['g']},"
        "{'id':'2','name':'Jury','hidden':true},{'id':'3','name':'Gone'}]}\n",
        "{'type':'teams','id':'3','data':null}\n",
        SUBMISSION("1", "2", "0:01:00") JUDGEMENT("1", "1", ",'judgement_type_id':'AC'"),
        SUBMISSION("2", "1", "0:02:00") JUDGEMENT("2", "2", ",'judgement_type_id':'AC'"),
        SUBMISSION("3", "1", "0:03:00") JUDGEMENT("3", "3", ",'judgement_type_id':'PE'"),
        SUBMISSION("4", "1", "0:04:00") JUDGEMENT("4", "4", ",'judgement_type_id':'CE'"),
        SUBMISSION("5", "1", "0:05:59.999") JUDGEMENT("5", "5", ",'judgement_type_id':'AC'"),
        JUDGEMENT("6", "2", ",'judgement_type_id':'NO'") JUDGEMENT("7", "5", ""),
        JUDGEMENT("8", "5", ",'judgement_type_id':'NO','current':false"),
        NULL,
    };
    g_autofree char *text = g_strjoinv("", (char **)lines);
    return feed_file(text);
}

static void a_feed_brings_its_own_teams_problems_and_rules(void **state)
{
    Ran ran = agon(*state, NULL, "standings", "--history", modern_feed());

    assert_status(ran, 0);
    assert_string_equal(ran.out,
                        "Rank  Team  Group  In group  Solved  Penalty   A  B\n"
                        "      Jury                        1        1   +  .\n"
                        "   1  One   North         1       1       25  +2  .  group winner\n");
}

static void the_folder_wins_over_the_feed_key_by_key(void **state)
{
    const char *folder = past_contest("compile_error_penalty: false\n", ROSTER, "");

    json_t *json =
        agon(*state, NULL, "standings", "--contest", folder, "--history", modern_feed(), "--json")
            .json;

    assert_string_equal(json_at(json, "rows.0.rank"), "absent");
    assert_string_equal(json_at(json, "rows.1.name"), "Bob");
    assert_string_equal(json_at(json, "rows.1.penalty"), "15");
}

static void a_feed_of_the_older_style_is_read_too(void **state)
{
    const char *feed =
        feed_file("{'type':'contests','id':'e1','op':'create','data':{'id':'c','duration':'02:00:"
                  "00','penalty_time':7}}\n"
                  "{'type':'problems','id':'e2','op':'create','data':{'id':'p','label':'A'}}\n"
                  "{'type':'teams','id':'e3','op':'create','data':{'id':'1','name':'Old'}}\n"
                  "{'type':'teams','id':'e4','op':'update','data':{'id':'1','name':'New'}}\n"
                  "{'type':'submissions','id':'e5','op':'create','data':{'id':'1','team_id':'1','"
                  "problem_id':'p','contest_time':'0:01:00'}}\n"
                  "{'type':'submissions','id':'e6','op':'create','data':{'id':'2','team_id':'1','"
                  "problem_id':'p','contest_time':'0:02:00'}}\n"
                  "{'type':'judgements','id':'e7','op':'create','data':{'id':'1','submission_id':'"
                  "1','judgement_type_id':'WA'}}\n"
                  "{'type':'judgements','id':'e8','op':'create','data':{'id':'2','submission_id':'"
                  "1','judgement_type_id':'AC'}}\n"
                  "{'type':'judgements','id':'e9','op':'create','data':{'id':'3','submission_id':'"
                  "2','judgement_type_id':'AC'}}\n"
                  "{'type':'judgements','id':'e10','op':'delete','data':{'id':'2'}}\n");

    json_t *json = agon(*state, NULL, "standings", "--history", feed, "--json").json;

    assert_string_equal(json_at(json, "rows.0.name"), "New");
    assert_string_equal(json_at(json, "rows.0.penalty"), "9");
}

static void a_feed_of_scores_is_ranked_by_points(void **state)
{
    const char *feed = feed_file(
        "{'type':'contest','data':{'id':'c','scoreboard_type':'score'}}\n"
        "{'type':'problems','id':'sum','data':{'id':'sum','label':'A','max_score':50}}\n"
        "{'type':'teams','id':null,'data':[{'id':'1','name':'One'},{'id':'2','name':'Two'}]}"
        "\n" SUBMISSION("1", "1", "0:01:00")
            JUDGEMENT("1", "1", ",'judgement_type_id':'AC','score':12.5")
                SUBMISSION("2", "2", "0:02:00") JUDGEMENT("2", "2", ",'judgement_type_id':'AC'"));

    json_t *json = agon(*state, NULL, "standings", "--history", feed, "--json").json;

    assert_string_equal(json_at(json, "rows.0.score"), "50");
    assert_string_equal(json_at(json, "rows.1.score"), "12.5");
}

static void a_feed_that_is_cut_short_is_refused(void **state)
{
    Ran ran = agon(*state, NULL, "standings", "--history",
                   feed_file("{'type':'state','data':{}}\n{'type':'tea"));

    assert_status(ran, 2);
    assert_contains(ran.err, "event-feed.ndjson:2: ");
}

static void rounds_are_summed_by_login(void **state)
{
    const char *first =
        past_contest("scoring: ioi\n", ROSTER, SCORED_HEADER "ann,A,1,,100\nbob,B,1,,60\n");
    const char *second =
        past_contest("scoring: kirov\ngold_medals: 1\n", "login,name\nBOB,Bobby\ndan,Dan\n",
                     SCORED_HEADER "bob,A,1,,10\nbob,A,2,,41\ndan,B,1,,7.5\n");

    Ran ran = agon(*state, NULL, "standings", ROUND(first), ROUND(second));

    assert_string_equal(
        ran.out, "Rank  Team   Group  In group  Score  R1.A  R1.B  R2.A  R2.B\n"
                 "   1  Ann    North         1    100   100     .     .     .  gold, group winner\n"
                 "   1  Bobby  South         1    100     .    60    40     .  gold, group winner\n"
                 "   3  Dan                       7.5     .     .     .   7.5\n"
                 "   4  Cat    south         2      0     .     .     .     .\n");
}

static void rounds_that_rank_by_different_things_are_not_summed(void **state)
{
    const char *first = past_contest("scoring: ioi\n", ROSTER, HEADER);
    const char *second = past_contest("", ROSTER, HEADER);

    Ran ran = agon(*state, NULL, "standings", ROUND(first), ROUND(second));

    assert_status(ran, 2);
    assert_contains(ran.err, "round 1 ranks by points, and round 2 by problems and penalty");
    assert_status(agon(*state, NULL, "standings", ROUND(first), "--contest", first), 2);
}

static void an_export_keeps_names_as_text(void **state)
{
    const char *folder = past_contest("", "login,name\nann,=1+1\nbob,\"Ёж, \"\"the\"\" best\"\n",
                                      HEADER "ann,A,1,WA\nann,A,120000,AC\nbob,B,1,\n");
    const char *output = scratch_path(folder, "results.csv");

    assert_status(agon(*state, NULL, "export", folder, "--history",
                       scratch_path(folder, "runs.csv"), "--format", "csv", "--output", output),
                  0);

    assert_string_equal(
        file_text(output),
        "rank,team,name,group,group_rank,group_winner,medal,disqualified,solved,penalty,"
        "A minute,A rejected,A pending,B minute,B rejected,B pending\n"
        "1,ann,'=1+1,,,,,,1,22,2,1,,,,\n"
        "2,bob,\"Ёж, \"\"the\"\" best\",,,,,,0,0,,,,,,1\n");
    assert_status(agon(*state, NULL, "export", folder, "--output", folder), 2);
}

static const char *exported(Rig *rig, const char *option)
{
    const char *output = scratch_path(scratch_folder(), "results.csv");
    assert_status(agon(rig, NULL, "export", rig_folder(rig), "--output", output, option), 0);
    return file_text(output);
}

static void a_store_gives_the_brokers_standings_and_keeps_the_freeze(void **state)
{
    Rig *rig = *state;
    rig_start_contest(rig);
    assert_status(agon(rig, "admin", "jury", "disqualify", "team01", "--reason", "A phone"), 0);
    assert_status(agon(rig, "admin", "jury", "freeze"), 0);
    assert_string_equal(rig_judge(rig, "team02", SUM_RIGHT), "AC");
    json_t *live = agon(rig, "admin", "standings", "--json").json;
    assert_true(json_equal(
        live, agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--json").json));
    assert_contains(exported(rig, NULL), ",0,0,,,1\n");

    rig_stop(rig_broker(rig), SIGKILL);

    assert_true(json_equal(
        live, agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--json").json));
    assert_contains(exported(rig, NULL), ",0,0,,,1\n");
    assert_lacks(exported(rig, "--unfrozen"), ",0,0,,,1\n");
    const char *past = past_contest("", "login,name\nteam01,One\nteam02,Two\n",
                                    HEADER "team01,A,1,AC\nteam02,A,1,AC\n");
    json_t *sum = agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--history", "store",
                       ROUND(past), "--json")
                      .json;
    assert_string_equal(json_at(sum, "rows.0.solved"), "2");
    assert_string_equal(json_at(sum, "rows.2.disqualified"), "true");
}

static void a_round_that_has_not_started_shows_the_public_no_problem(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *past = past_contest("", "login,name\nteam02,Two\n", HEADER "team02,A,1,AC\n");

    Ran alone = agon(rig, NULL, "standings", "--contest", rig_folder(rig), "--public", "--json");
    Ran sum = agon(rig, NULL, "standings", ROUND(past), "--contest", rig_folder(rig), "--history",
                   "store", "--public", "--json");

    assert_string_equal(json_at(alone.json, "rows.0.problems"), "[]");
    assert_string_equal(json_at(sum.json, "rows.0.team"), "team02");
    assert_contains(sum.out, "R1.A");
    assert_lacks(sum.out, "R2.A");
    assert_contains(agon(rig, NULL, "standings", ROUND(past), "--contest", rig_folder(rig),
                         "--history", "store")
                        .out,
                    "R2.A");
}

static const json_t *row_of(const json_t *rows, const char *team)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_equal(json_string_value(json_object_get(json_array_get(rows, i), "team")), team))
            return json_array_get(rows, i);
    return NULL;
}

/* Some sources give only the order of the rows, in which tied teams stand as they please. */
static void compare_with_published(const json_t *rows, const char *published)
{
    g_auto(GStrv) lines = g_regex_split_simple("\\R", published, 0, 0);
    g_auto(GStrv) titles = g_strsplit(lines[0], ",", -1);
    json_int_t previous_rank = 1;
    assert_true(g_strv_length(lines) > 2);
    for (guint i = 1; lines[i] && *lines[i]; i++) {
        g_auto(GStrv) cells = g_strsplit(lines[i], ",", -1);
        const json_t *row = row_of(rows, cells[1]);
        for (size_t column = 0; titles[column]; column++)
            if (*cells[column])
                assert_string_equal(json_at(row, titles[column]), cells[column]);
        json_int_t rank = json_integer_value(json_object_get(row, "rank"));
        assert_true(rank == previous_rank || rank == i);
        previous_rank = rank;
    }
}

static void real_contests_come_out_as_published(void **state)
{
    static const char *const names[] = {"iiot2025",  "nerc2022",         "nwerc2007",
                                        "nwerc2017", "spb-regional2022", "spbsu2023"};
    skip_unless(g_file_test(REAL_CONTESTS, G_FILE_TEST_IS_DIR), "../shared/standings is absent");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *folder = scratch_path(REAL_CONTESTS, names[i]);
        Ran ran = agon(*state, NULL, "standings", ROUND(folder), "--json");

        assert_status(ran, 0);
        compare_with_published(json_object_get(ran.json, "rows"),
                               file_text(scratch_path(folder, "expected.csv")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_history_needs_no_broker_and_no_packages),
        rig_test(a_group_is_shown_alone_with_its_ranks),
        rig_test(a_history_is_read_as_spreadsheets_save_it),
        rig_test(each_mistake_in_a_history_is_named_with_its_line),
        rig_test(a_feed_brings_its_own_teams_problems_and_rules),
        rig_test(the_folder_wins_over_the_feed_key_by_key),
        rig_test(a_feed_of_the_older_style_is_read_too),
        rig_test(a_feed_of_scores_is_ranked_by_points),
        rig_test(a_feed_that_is_cut_short_is_refused),
        rig_test(rounds_are_summed_by_login),
        rig_test(rounds_that_rank_by_different_things_are_not_summed),
        rig_test(an_export_keeps_names_as_text),
        rig_test(a_store_gives_the_brokers_standings_and_keeps_the_freeze),
        rig_test(a_round_that_has_not_started_shows_the_public_no_problem),
        rig_test(real_contests_come_out_as_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
