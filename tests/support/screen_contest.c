#include "tests/support/screen_contest.h"

#include <stdlib.h>
#include <string.h>

#define TEST_COUNT 20

/* A cell is ".", "+TRIES@MINUTE", "-TRIES" or "?TRIES". */
static const char *const teams[][3] = {
    {"wrens", "Wrapping Wrens", "+0@6 +0@27 +0@71 +1@110 +0@55"},
    {"newts", "Nested Newts", "+0@9 +1@40 +0@95 -1 +0@70"},
    {"llamas", "The Logarithmic Llamas of the Lower Lake", "+0@11 +0@33 -2 . +0@80"},
    {"otters", "Optimal Otters", "+0@14 +1@52 -2 ?1 +0@97"},
    {"moles", "Merging Moles", "+2@30 -1 -1 . ."},
    {"bats", "Binary Bats", ". . . . ."},
};

static const struct {
    const char *team, *problem;
    int64_t contest_ms;
    uint32_t id;
    Verdict verdict;
} runs[] = {
    {"wrens", "A", AT(0, 6), 2, VERDICT_AC},       {"otters", "A", AT(0, 14), 9, VERDICT_AC},
    {"otters", "B", AT(0, 43), 46, VERDICT_CE},    {"otters", "B", AT(0, 45), 49, VERDICT_TLE},
    {"otters", "B", AT(0, 52), 57, VERDICT_AC},    {"otters", "E", AT(1, 37), 104, VERDICT_AC},
    {"llamas", "C", AT(1, 40), 110, VERDICT_WA},   {"otters", "C", AT(1, 46), 118, VERDICT_WA},
    {"moles", "C", AT(1, 52), 125, VERDICT_RTE},   {"otters", "C", AT(1, 58), 131, VERDICT_WA},
    {"otters", "D", AT(2, 11), 142, VERDICT_NONE},
};

static char *text(const Screen *screen, const char *content)
{
    return arena_text(screen->arena, content);
}

static char *team_name(const Screen *screen, const char *login)
{
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++)
        if (strcmp(teams[i][0], login) == 0)
            return text(screen, teams[i][1]);
    return text(screen, "");
}

static bool may_see(const Screen *screen, const char *team)
{
    return app_is_jury(screen->app) || strcmp(team, screen->app->me->login) == 0;
}

void sample_add_problem(Screen *screen, Wire__Contest *contest, const char *name)
{
    Wire__ProblemSummary *problem = wire_new(screen->arena, problem_summary);
    problem->label = problem->id = text(screen, (char[]){(char)('A' + contest->n_problems), 0});
    problem->name = text(screen, name);
    problem->limits = wire_new(screen->arena, limits);
    problem->limits->time_ms = 2 * MS_PER_S;
    problem->limits->memory_kib = 256 * KIB;
    problem->limits->source_bytes = 64 * KIB;
    wire_append(screen->arena, contest, problems, problem);
}

static void add_language(Screen *screen, Wire__Contest *contest, const char *id, const char *name)
{
    Wire__Language *language = wire_new(screen->arena, language);
    language->id = text(screen, id);
    language->name = text(screen, name);
    language->extensions =
        arena_texts(screen->arena, (char *[]){language->id, NULL}, &language->n_extensions);
    wire_append(screen->arena, contest, languages, language);
}

static Wire__Contest *sample_contest(Screen *screen)
{
    static const char *const problems[] = {"Kite Strings", "Night Buses", "Hedge Maze",
                                           "Bell Towers", "Canal Gates"};
    Wire__Contest *contest = wire_new(screen->arena, contest);
    contest->name = text(screen, "Spring Cup");
    contest->phase = PHASE_RUNNING;
    contest->has_start = contest->has_freeze = true;
    contest->now_contest_ms = AT(2, 12);
    contest->duration_ms = AT(5, 0);
    contest->freeze_contest_ms = AT(4, 0);
    contest->penalty_min = 20;
    if (app_is_jury(screen->app))
        contest->stock_answers =
            arena_texts(screen->arena, (char *[]){text(screen, "Yes."), text(screen, "No."), NULL},
                        &contest->n_stock_answers);
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++)
        sample_add_problem(screen, contest, problems[i]);
    add_language(screen, contest, "cpp", "C++");
    add_language(screen, contest, "py", "Python 3");
    return contest;
}

static Wire__Cell *parse_cell(Screen *screen, const char *word)
{
    Wire__Cell *cell = wire_new(screen->arena, cell);
    char *rest = NULL;
    *(*word == '?' ? &cell->pending : &cell->rejected) = (uint32_t)strtol(word + 1, &rest, 10);
    cell->is_solved = *word == '+';
    cell->solved_contest_ms = cell->is_solved ? AT(0, strtol(rest + 1, NULL, 10)) : 0;
    return cell;
}

Wire__Row *sample_row(Screen *screen, const char *login, const char *name, const char *cells)
{
    Wire__Row *row = wire_new(screen->arena, row);
    row->team = text(screen, login);
    row->name = text(screen, name);
    row->is_ranked = true;
    g_auto(GStrv) words = g_strsplit(cells, " ", -1);
    for (size_t i = 0; words[i]; i++) {
        Wire__Cell *cell = parse_cell(screen, words[i]);
        cell->is_first = cell->is_solved && strcmp(login, teams[0][0]) == 0;
        row->solved += cell->is_solved;
        if (cell->is_solved)
            row->penalty_min += cell->solved_contest_ms / MS_PER_MIN + 20 * cell->rejected;
        wire_append(screen->arena, row, cells, cell);
    }
    row->n_order = 2;
    row->order = arena_alloc(screen->arena, row->n_order, sizeof *row->order);
    row->order[0] = -(int64_t)row->solved;
    row->order[1] = row->penalty_min;
    return row;
}

Wire__Run *sample_run(Screen *screen, uint32_t id, const char *team, const char *problem,
                      Verdict verdict)
{
    Wire__Run *run = wire_new(screen->arena, run);
    run->id = id;
    run->team = text(screen, team);
    run->team_name = team_name(screen, team);
    run->problem = text(screen, problem);
    run->language = text(screen, "cpp");
    run->file_name = text(screen, "main.cpp");
    run->tester = text(screen, app_is_jury(screen->app) ? "lab-1" : "");
    run->contest_ms = AT(2, 12);
    run->verdict = verdict;
    run->stage = verdict == VERDICT_NONE ? WIRE__STAGE__TESTING : WIRE__STAGE__JUDGED;
    run->test_count = TEST_COUNT;
    if (verdict == VERDICT_CE || verdict == VERDICT_JE)
        return run;
    run->tests_passed = verdict == VERDICT_AC ? TEST_COUNT : 3;
    run->failed_test = verdict == VERDICT_AC || verdict == VERDICT_NONE ? 0 : 4;
    run->cpu_ms = verdict == VERDICT_TLE ? 2010 : 40;
    run->memory_kib = 3 * KIB;
    return run;
}

Wire__Clarification *sample_question(Screen *screen, uint32_t id, const char *team,
                                     const char *problem, const char *question)
{
    Wire__Clarification *thread = wire_new(screen->arena, clarification);
    thread->id = id;
    thread->team = text(screen, team);
    thread->team_name = team_name(screen, team);
    thread->problem = text(screen, problem);
    thread->question = text(screen, question);
    thread->asked_contest_ms = AT(2, id);
    return thread;
}

static void add_clarifications(Screen *screen, Wire__Update *update)
{
    Wire__Clarification *all[] = {
        sample_question(screen, 1, "", "", ""),
        sample_question(screen, 2, "otters", "C", "May the path cross itself?"),
        sample_question(screen, 3, "moles", "B", "Do the buses run after midnight?"),
        sample_question(screen, 4, "otters", "D", "Can two towers stand in the same place?"),
    };
    all[0]->answer = text(screen, "Lunch is in the hall.");
    all[0]->answered_contest_ms = AT(1, 20);
    all[1]->answer = text(screen, "It may touch itself, but not cross.");
    all[1]->answered_contest_ms = AT(2, 5);
    all[0]->is_public = all[1]->is_public = true;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i]->is_public || may_see(screen, all[i]->team))
            wire_append(screen->arena, update, clarifications, all[i]);
}

static Wire__Tester *add_tester(Screen *screen, Wire__Health *health, const char *login)
{
    Wire__Toolchain *toolchain = wire_new(screen->arena, toolchain);
    toolchain->language = text(screen, "cpp");
    toolchain->version = text(screen, "g++ 12.2.0");
    Wire__Tester *tester = wire_new(screen->arena, tester);
    tester->login = text(screen, login);
    tester->address = text(screen, "192.0.2.7");
    tester->judged_count = 61;
    tester->since_contest_ms = AT(2, 11);
    tester->offer = wire_new(screen->arena, offer);
    tester->offer->slots = 2;
    tester->offer->problems_in_stock = 5;
    tester->offer->is_warm = true;
    tester->offer->sandbox = text(screen, "namespaces, Landlock and seccomp");
    wire_append(screen->arena, tester->offer, toolchains, toolchain);
    wire_append(screen->arena, health, testers, tester);
    return tester;
}

static Wire__Health *sample_health(Screen *screen)
{
    static uint32_t busy_with[] = {142};
    Wire__Health *health = wire_new(screen->arena, health);
    health->team_count = G_N_ELEMENTS(teams);
    health->teams_online = health->team_count - 1;
    Wire__Tester *busy = add_tester(screen, health, "lab-1");
    busy->is_online = true;
    busy->runs = busy_with;
    busy->n_runs = G_N_ELEMENTS(busy_with);
    add_tester(screen, health, "lab-2");
    return health;
}

Wire__Update *sample_snapshot(Screen *screen)
{
    Wire__Update *update = wire_new(screen->arena, update);
    update->is_snapshot = true;
    update->contest = sample_contest(screen);
    update->health = app_is_jury(screen->app) ? sample_health(screen) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(teams); i++)
        wire_append(screen->arena, update, rows,
                    sample_row(screen, teams[i][0], teams[i][1], teams[i][2]));
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        Wire__Run *run =
            sample_run(screen, runs[i].id, runs[i].team, runs[i].problem, runs[i].verdict);
        run->contest_ms = runs[i].contest_ms;
        if (may_see(screen, run->team))
            wire_append(screen->arena, update, runs, run);
    }
    add_clarifications(screen, update);
    return update;
}

static void score_row(Screen *screen, Wire__Row *row, size_t place, Scoring scoring)
{
    row->group = text(screen, place % 2 ? "Juniors" : "Seniors");
    for (size_t i = 0; i < row->n_cells; i++) {
        Wire__Cell *cell = row->cells[i];
        cell->has_score = cell->is_solved || cell->rejected;
        cell->score = cell->is_solved ? POINTS(100) : POINTS(15) * cell->rejected;
        if (scoring == SCORING_RUNTIME && cell->has_score) {
            cell->score = POINTS(1 + cell->is_solved);
            cell->n_cases_ms = 2;
            cell->cases_ms = arena_alloc(screen->arena, 2, sizeof *cell->cases_ms);
            cell->cases_ms[0] = 900 - 100 * (int64_t)place;
            cell->cases_ms[1] = cell->is_solved ? 1200 + 100 * (int64_t)place : -1;
            row->time_ms += 2100;
        }
        row->score += cell->score;
    }
    row->order[0] = -row->score;
    row->order[1] = row->time_ms;
}

Wire__Update *sample_scored_snapshot(Screen *screen, Scoring scoring)
{
    Wire__Update *update = sample_snapshot(screen);
    Wire__ProblemSummary *problem = update->contest->problems[2];
    update->contest->scoring = scoring;
    update->contest->attempt_penalty = 1;
    update->n_runs = 0;
    problem->full_score = POINTS(100);
    for (int points = 30; points <= 70; points += 40) {
        Wire__Subtask *subtask = wire_new(screen->arena, subtask);
        subtask->full_score = POINTS(points);
        wire_append(screen->arena, problem, subtasks, subtask);
    }
    for (size_t i = 0; i < update->n_rows; i++)
        score_row(screen, update->rows[i], i, scoring);
    return update;
}

Wire__Run *sample_scored_run(Screen *screen, uint32_t id, int first_points, int second_points)
{
    int points = first_points + second_points;
    Wire__Run *run = sample_run(screen, id, "otters", "C", points == 100 ? VERDICT_AC : VERDICT_WA);
    run->has_score = true;
    run->score = POINTS(points);
    run->n_subtask_scores = 2;
    run->subtask_scores = arena_alloc(screen->arena, 2, sizeof *run->subtask_scores);
    run->subtask_scores[0] = POINTS(first_points);
    run->subtask_scores[1] = POINTS(second_points);
    return run;
}

static Screen *screen_of(const char *login, const char *name, Role role)
{
    Screen *screen = screen_new();
    screen_admit(screen, login, name, role);
    screen_update(screen, sample_snapshot(screen));
    return screen;
}

Screen *screen_of_team(void)
{
    return screen_of("otters", "Optimal Otters", ROLE_TEAM);
}

Screen *screen_of_jury(void)
{
    return screen_of("admin", "admin", ROLE_ADMIN);
}

Wire__Excerpt *sample_excerpt(Screen *screen, const char *content)
{
    Wire__Excerpt *excerpt = wire_new(screen->arena, excerpt);
    excerpt->head = (ProtobufCBinaryData){strlen(content), (uint8_t *)text(screen, content)};
    excerpt->size_bytes = (int64_t)excerpt->head.len;
    return excerpt;
}

static Wire__TestResult *sample_test(Screen *screen, const Wire__Run *run, uint32_t index)
{
    Wire__TestResult *test = wire_new(screen->arena, test_result);
    test->test = index;
    test->verdict = index < run->tests_passed ? VERDICT_AC : run->verdict;
    test->cpu_ms = test->wall_ms = 10 * (index + 1);
    test->memory_kib = run->memory_kib;
    if (test->verdict == VERDICT_AC || !app_is_jury(screen->app))
        return test;
    test->name = text(screen, "secret/late");
    test->message = text(screen, "line 5: expected \"00:05\", found \"24:05\"");
    test->input = sample_excerpt(screen, "6\n1 2 3 4 5 6\n");
    test->input->size_bytes = 2 * MIB;
    test->answer = sample_excerpt(screen, "06:00\n07:30\n08:15\n23:50\nbus 00:05\n11:30\n");
    test->output = sample_excerpt(screen, "06:00\n07:30\n08:15 \n23:50\nbus 24:05\n11:30\n");
    test->errors = sample_excerpt(screen, "debug: \033[2Jn = 6\n");
    return test;
}

Wire__RunDetail *sample_detail(Screen *screen, uint32_t id)
{
    const Wire__Run *run = model_run(screen->app->model, id);
    Wire__RunDetail *detail = wire_new(screen->arena, run_detail);
    Wire__Source *source = wire_new(screen->arena, source);
    source->content = sample_excerpt(screen, "int main()\r\n{\r\n\treturn x;\r\n}")->head;
    wire_append(screen->arena, detail, sources, source);
    if (run->verdict == VERDICT_CE)
        detail->compiler_output = text(screen, "main.cpp:3:9: error: 'x' was not declared\n"
                                               "    3 |         return x;\n"
                                               "      |                ^\n");
    for (uint32_t i = 0; i < MAX(run->tests_passed, run->failed_test); i++)
        wire_append(screen->arena, detail, tests, sample_test(screen, run, i));
    return detail;
}

void screen_push_run(Screen *screen, Wire__Run *run)
{
    Wire__Update *update = wire_new(screen->arena, update);
    wire_append(screen->arena, update, runs, run);
    screen_update(screen, update);
}

void screen_push_clarification(Screen *screen, Wire__Clarification *clarification)
{
    Wire__Update *update = wire_new(screen->arena, update);
    wire_append(screen->arena, update, clarifications, clarification);
    screen_update(screen, update);
}

void screen_push_phase(Screen *screen, Phase phase, int64_t contest_ms)
{
    Wire__Update *update = sample_snapshot(screen);
    Wire__Contest *contest = update->contest;
    bool is_team = !app_is_jury(screen->app);
    contest->phase = phase;
    contest->now_contest_ms = contest_ms;
    contest->has_start = contest_ms != -1;
    contest->is_thawed = phase >= PHASE_THAWED;
    contest->is_finalized = phase >= PHASE_FINALIZED;
    contest->are_rows_frozen = is_team && (phase == PHASE_FROZEN || phase == PHASE_ENDED);
    if (contest_ms <= 0)
        update->n_runs = update->n_clarifications = update->n_rows = 0;
    if (phase == PHASE_BEFORE && is_team)
        contest->n_problems = 0;
    screen_update(screen, update);
}

void screen_reply_preview(Screen *screen, const char *effect)
{
    Wire__Preview *preview = wire_new(screen->arena, preview);
    preview->effect = text(screen, effect);
    screen_request(screen, WIRE__REQUEST__BODY_PREVIEW);
    screen_reply(screen, WIRE__REPLY__BODY_PREVIEW, preview);
}
