/* A contest under seeded faults: kills, hangs, partitions, packet loss and changes of jury machine,
 * among edits of the folder, reloads and backups.
 *
 * AGON_FAULT_RUNS is the number of receipts to collect, with a kill or a partition for every ten at
 * least; AGON_FAULT_SEED chooses the runs and the faults. A run is known by its team and its file's
 * name, and few sources differ, so that the time goes to the queue and not to the compiler.
 *
 * A result may change only through a logged fact. One team, the witness, sends its runs before the
 * faults. After each fault, its result must be the one that the log's penalty_time gives. */
#include "shared/base/error.h"
#include "shared/package/contest_files.h"
#include "shared/problem/language.h"
#include "tests/support/network_rig.h"
#include "tests/support/standby_rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define TEAM_COUNT 100
#define PROBLEM_COUNT 3
#define TESTER_COUNT 2
#define CONSOLE_COUNT 6
#define RUNS_PER_FAULT 10
#define PATIENCE_MS (5 * MS_PER_MIN)

#define USUAL_PENALTY_MIN 20
/* It is written only beside a mistake, so it must never come into force. */
#define REFUSED_PENALTY_MIN 999

#define SOLUTION(last_step)                                          \
    "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n" \
    "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); usleep(9000); " last_step " }\n"

/* The wrong ones fail only the last test, so a verdict from part of the tests would show. */
static const struct {
    const char *verdict;
    const char *source;
    int share;
} solutions[] = {
    {"AC", SOLUTION("printf(\"%d\\n\", a + b);"), 2},
    {"WA", SOLUTION("printf(\"%d\\n\", a + b + (a == 3));"), 11},
    {"RTE", SOLUTION("if (a == 3) abort(); printf(\"%d\\n\", a + b);"), 6},
    {"CE", "int main(\n", 1},
};

typedef struct {
    size_t solution;
    int64_t run; /* From its receipt, or 0. */
    int64_t contest_ms;
    bool is_stored;
} Sent;

typedef struct {
    GSubprocess *process; /* Or NULL. */
    guint sent;
} Console;

static const char *const hosts[] = {"tester1", "tester2", "lab1", "lab2", "jury1", "jury2"};
enum {
    FIRST_LAB = TESTER_COUNT,
    LAB_COUNT = 2,
    FIRST_JURY = FIRST_LAB + LAB_COUNT,
    HOST_COUNT = G_N_ELEMENTS(hosts)
};

typedef struct {
    Rig *rig;
    bool has_lan;
    GRand *run_random;
    GRand *fault_random;
    Pair pair;
    const char *sources_folder;
    GSubprocess *testers[TESTER_COUNT];
    int64_t wake_mono_ms[TESTER_COUNT]; /* These two are 0 while all is well. */
    int64_t restore_mono_ms[HOST_COUNT];
    Console consoles[CONSOLE_COUNT];
    GArray *sent;
    guint receipt_count;

    const char *backup_folder;
    int64_t witness_solved_min;
    int64_t logged_penalty_min;  /* When the log was last read. */
    int64_t written_penalty_min; /* The latest that was not meant to be refused. */
    bool are_files_sound;
    guint edit_count;
} Trouble;

static guint choose(const Trouble *trouble, guint count)
{
    return g_rand_int_range(trouble->fault_random, 0, (gint32)count);
}

/* Most are short; one in four outlasts a session. */
static int64_t choose_end_mono_ms(const Trouble *trouble)
{
    return now_mono_ms() + choose(trouble, 2 * MS_PER_S) +
           (choose(trouble, 4) ? 0 : WIRE_SILENCE_MS);
}

static void enter(const Trouble *trouble, guint host)
{
    if (trouble->has_lan)
        network_enter(hosts[host]);
}

static const char *team_login(guint team)
{
    g_autofree char *login = g_strdup_printf("t%u", team);
    return g_intern_string(login);
}

static void write_problem(const char *folder)
{
    static const char *const files[][2] = {
        {"problem.yaml", "name: Sum\nlimits:\n  time_limit: 10\n"},
        {"statement.md", "Add.\n"},
        {"tests/sample1.in", "1 1\n"},
        {"tests/sample1.ans", "2\n"},
        {"tests/2.in", "2 2\n"},
        {"tests/2.ans", "4\n"},
        {"tests/3.in", "3 3\n"},
        {"tests/3.ans", "6\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        scratch_file(folder, files[i][0], files[i][1]);
}

/* In one step, since a standby may be copying, and half of the tests would be a sound problem. */
static void add_problem(const char *contest, const char *id)
{
    const char *place = scratch_path(scratch_path(contest, "problems"), id);
    if (g_file_test(place, G_FILE_TEST_EXISTS))
        return;
    const char *draft = scratch_folder();
    write_problem(draft);
    assert_int_equal(rename(draft, place), 0);
}

static void write_settings(const char *contest, const char *duration, int64_t penalty_min)
{
    g_autofree char *text = g_strdup_printf("name: Faults\nruns_per_minute: 1000\nduration: %s\n"
                                            "penalty_time: %" PRId64 "\n",
                                            duration, penalty_min);
    scratch_file(contest, "contest.yaml", text);
}

/* The order of the teams and their names depend on the number. */
static void write_roster(const char *contest, guint number)
{
    g_autoptr(GString) roster =
        g_string_new("login,name,role\ntester2,Second,tester\nwitness,Witness,\n");
    for (guint team = 0; team < TEAM_COUNT; team++)
        g_string_append_printf(roster, "%s,Team %u,\n", team_login((team + number) % TEAM_COUNT),
                               team);
    scratch_file(contest, "teams.csv", roster->str);
}

/* Or each tester that is started again would try out every compiler. */
static void leave_only_c(Rig *rig)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(rig_folder(rig), findings);
    g_autoptr(GString) changes = g_string_new(NULL);
    for (guint i = 0; i < languages->len; i++) {
        const char *id = ((const Language *)languages->pdata[i])->id;
        if (!g_str_equal(id, "c"))
            g_string_append_printf(changes, "%s: {version: /bin/false}\n", id);
    }
    rig_write(rig, "languages.yaml", changes->str);
}

static void write_contest(Rig *rig)
{
    write_roster(rig_folder(rig), 0);
    write_settings(rig_folder(rig), "100h", USUAL_PENALTY_MIN);
    leave_only_c(rig);
    static const char *const ids[PROBLEM_COUNT] = {"p0", "p1", "p2"};
    for (guint i = 0; i < PROBLEM_COUNT; i++)
        add_problem(rig_folder(rig), ids[i]);
}

static void start_tester(Trouble *trouble, guint index)
{
    enter(trouble, index);
    trouble->testers[index] = rig_add_tester(trouble->rig, hosts[index], 2);
    trouble->wake_mono_ms[index] = 0;
}

static size_t choose_solution(GRand *random)
{
    int total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(solutions); i++)
        total += solutions[i].share;
    size_t chosen = 0;
    for (int left = g_rand_int_range(random, 0, total); (left -= solutions[chosen].share) >= 0;)
        chosen++;
    return chosen;
}

static void submit(Trouble *trouble, Console *console)
{
    guint index = trouble->sent->len;
    Sent sent = {.solution = choose_solution(trouble->run_random)};
    g_array_append_val(trouble->sent, sent);
    g_autofree char *name = g_strdup_printf("%zu/s%u.c", sent.solution, index / TEAM_COUNT);
    const char *path = scratch_path(trouble->sources_folder, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        scratch_file(trouble->sources_folder, name, solutions[sent.solution].source);
    char label[] = {(char)('A' + g_rand_int_range(trouble->run_random, 0, PROBLEM_COUNT)), 0};
    enter(trouble, FIRST_LAB + index % LAB_COUNT);
    *console =
        (Console){rig_launch(trouble->rig, team_login(index % TEAM_COUNT),
                             (const char *[]){"submit", path, "--problem", label, "--json", NULL}),
                  index};
}

static void collect(Trouble *trouble, Console *console)
{
    g_autofree char *output = NULL;
    g_subprocess_communicate_utf8(console->process, NULL, NULL, &output, NULL, NULL);
    g_input_stream_close(g_subprocess_get_stdout_pipe(console->process), NULL, NULL);
    json_t *receipt = json_loads(output, 0, NULL);
    Sent *sent = &g_array_index(trouble->sent, Sent, console->sent);
    sent->run = json_integer_value(json_object_get(receipt, "run"));
    sent->contest_ms = json_integer_value(json_object_get(receipt, "contest_time_ms"));
    json_decref(receipt);
    trouble->receipt_count += sent->run != 0;
    /* A fault may keep a run from its receipt, but is no ground to refuse it. */
    if (!sent->run && g_subprocess_get_if_exited(console->process))
        assert_contains(output, "cannot reach the broker");
    console->process = NULL;
}

static int64_t read_logged_penalty_min(const char *folder)
{
    g_autofree char *reason =
        store_rows(folder, "SELECT substr(reason, instr(reason, 'penalty_time is ')) FROM log"
                           " WHERE reason LIKE '%penalty_time is %' AND action LIKE '%read again'"
                           " ORDER BY id DESC LIMIT 1");
    return *reason ? g_ascii_strtoll(reason + strlen("penalty_time is "), NULL, 10)
                   : USUAL_PENALTY_MIN;
}

static void check_witness(const Trouble *trouble, Ran standings)
{
    assert_status(standings, 0);
    const json_t *rows = json_object_get(standings.json, "rows");
    size_t place = 0;
    while (place < json_array_size(rows) &&
           !g_str_equal(json_at(json_array_get(rows, place), "team"), "witness"))
        place++;
    assert_string_equal(
        json_at(json_array_get(rows, place), "penalty"),
        format_count(trouble->witness_solved_min + trouble->logged_penalty_min).text);
}

/* That the folder's log and its standings both have the penalty that the test expects. */
static void check_folder(const Trouble *trouble, const char *folder)
{
    assert_int_equal(read_logged_penalty_min(folder), trouble->logged_penalty_min);
    check_witness(trouble, agon(trouble->rig, NULL, "standings", "--contest", folder, "--json"));
}

/* After a reload or a restart. */
static void expect_sound_files_taken(Trouble *trouble)
{
    if (trouble->are_files_sound)
        trouble->logged_penalty_min = trouble->written_penalty_min;
}

/* Takes back each mistake, and gives the folder. */
static const char *correct_files(Trouble *trouble)
{
    const char *folder = trouble->pair.jury.folder;
    write_settings(folder, "100h", trouble->written_penalty_min);
    write_roster(folder, ++trouble->edit_count);
    add_problem(folder, "p0");
    scratch_file(folder, "problems/p1/tests/3.ans", "6\n");
    trouble->are_files_sound = true;
    return folder;
}

/* Each fault gives false if it found nothing to strike. */

/* The teams get other names and another order. A new problem would sort before all the others. */
static bool edit_harmlessly(Trouble *trouble)
{
    g_autofree char *id = g_strdup_printf("a%u", choose(trouble, 5));
    add_problem(correct_files(trouble), id);
    return true;
}

static bool edit_penalty(Trouble *trouble)
{
    trouble->written_penalty_min = (trouble->written_penalty_min + 1 + choose(trouble, 50)) % 60;
    correct_files(trouble);
    return true;
}

static bool break_files(Trouble *trouble)
{
    const char *folder = correct_files(trouble);
    guint choice = choose(trouble, 3);
    if (choice == 0)
        write_settings(folder, "[long", REFUSED_PENALTY_MIN);
    else if (choice == 1)
        scratch_file(folder, "teams.csv", "login,name\nt0,One\nt0,Two\n");
    else
        assert_int_equal(unlink(scratch_path(folder, "problems/p1/tests/3.ans")), 0);
    trouble->are_files_sound = false;
    return true;
}

/* An end in the past, or the removal of a problem on which a team has runs. */
static bool edit_what_is_forbidden(Trouble *trouble)
{
    const char *folder = correct_files(trouble);
    if (choose(trouble, 2))
        write_settings(folder, "1s", REFUSED_PENALTY_MIN);
    else
        assert_int_equal(rename(scratch_path(folder, "problems/p0"), scratch_folder()), 0);
    trouble->are_files_sound = false;
    return true;
}

static bool reload(Trouble *trouble)
{
    /* If its reply were lost, the test could not know whether the reload was made. */
    for (guint host = FIRST_JURY; host < HOST_COUNT; host++)
        if (trouble->restore_mono_ms[host])
            return false;
    enter(trouble, FIRST_JURY);
    Ran ran = agon(trouble->rig, "admin", "jury", "reload");
    if (trouble->are_files_sound)
        assert_status(ran, 0);
    else
        assert_in_range(ran.status, ERROR_REFUSED, ERROR_INPUT);
    expect_sound_files_taken(trouble);
    check_witness(trouble, agon(trouble->rig, "admin", "standings", "--json"));
    return true;
}

static void back_up_to(const Trouble *trouble, const char *copy)
{
    assert_status(agon(trouble->rig, NULL, "backup", trouble->pair.jury.folder, copy), 0);
    check_folder(trouble, copy);
}

static bool back_up(Trouble *trouble)
{
    back_up_to(trouble, trouble->backup_folder);
    return true;
}

static bool kill_broker(Trouble *trouble)
{
    assert_int_equal(rig_stop(trouble->pair.jury.process, SIGKILL), -1);
    pair_serve(&trouble->pair);
    expect_sound_files_taken(trouble);
    return true;
}

static bool kill_standby(Trouble *trouble)
{
    assert_int_equal(rig_stop(trouble->pair.standby.process, SIGKILL), -1);
    pair_start_standby(&trouble->pair);
    return true;
}

static bool kill_jury_machine(Trouble *trouble)
{
    Pair *pair = &trouble->pair;
    if (!g_file_test(scratch_path(pair->standby.folder, "state/contest.db"), G_FILE_TEST_EXISTS))
        return false;
    assert_int_equal(rig_stop(pair->jury.process, SIGKILL), -1);
    assert_int_equal(rig_stop(pair->standby.process, SIGKILL), -1);
    pair_promote(pair);
    /* The copy may be behind in its log and in its files, so only the new log can say. */
    trouble->logged_penalty_min = read_logged_penalty_min(pair->jury.folder);
    assert_int_not_equal(trouble->logged_penalty_min, REFUSED_PENALTY_MIN);
    correct_files(trouble);
    pair_start_standby(pair);
    return true;
}

static void await_receipts(Trouble *trouble, guint count);

/* The backup is some runs behind, and has the files as they are, with any mistake. */
static bool promote_backup(Trouble *trouble)
{
    Pair *pair = &trouble->pair;
    assert_int_equal(rig_stop(pair->standby.process, SIGKILL), -1);
    pair->standby.folder = scratch_folder();
    back_up_to(trouble, pair->standby.folder);
    await_receipts(trouble, trouble->receipt_count + RUNS_PER_FAULT / 2);
    assert_int_equal(rig_stop(pair->jury.process, SIGKILL), -1);
    pair_promote(pair);
    expect_sound_files_taken(trouble);
    correct_files(trouble);
    pair_start_standby(pair);
    return true;
}

static bool kill_tester(Trouble *trouble)
{
    guint index = choose(trouble, TESTER_COUNT);
    assert_int_equal(rig_stop(trouble->testers[index], SIGKILL), -1);
    start_tester(trouble, index);
    return true;
}

static bool hang_tester(Trouble *trouble)
{
    guint index = choose(trouble, TESTER_COUNT);
    g_subprocess_send_signal(trouble->testers[index], SIGSTOP);
    trouble->wake_mono_ms[index] = choose_end_mono_ms(trouble);
    return true;
}

static bool kill_slot(Trouble *trouble)
{
    g_autoptr(GArray) slots = rig_children(trouble->testers[choose(trouble, TESTER_COUNT)]);
    guint place = choose(trouble, G_MAXINT32);
    return slots->len && kill(g_array_index(slots, pid_t, place % slots->len), SIGKILL) == 0;
}

static bool kill_console(Trouble *trouble)
{
    GSubprocess *process = trouble->consoles[choose(trouble, CONSOLE_COUNT)].process;
    return process && rig_stop(process, SIGKILL) == -1;
}

static bool lose_share(Trouble *trouble, unsigned percent)
{
    guint host = choose(trouble, HOST_COUNT);
    if (!trouble->has_lan)
        return false;
    network_lose(hosts[host], percent);
    trouble->restore_mono_ms[host] = choose_end_mono_ms(trouble);
    return true;
}

static bool cut_host(Trouble *trouble)
{
    return lose_share(trouble, 100);
}

static bool lose_packets(Trouble *trouble)
{
    return lose_share(trouble, 5 + choose(trouble, 26));
}

static const struct {
    const char *name;
    bool (*strike)(Trouble *trouble);
    guint share;
    bool counts; /* As a kill or a partition. */
} faults[] = {
    {"edits that change results", edit_penalty, 3, false},
    {"reloads", reload, 5, false},
    {"forbidden edits", edit_what_is_forbidden, 1, false},
    {"brokers killed", kill_broker, 3, true},
    {"harmless edits", edit_harmlessly, 2, false},
    {"backups", back_up, 2, false},
    {"testers killed", kill_tester, 3, true},
    {"slots killed", kill_slot, 5, true},
    {"consoles killed", kill_console, 5, true},
    {"standbys killed", kill_standby, 1, true},
    {"jury machines replaced", kill_jury_machine, 1, true},
    {"edits with a mistake", break_files, 1, false},
    {"backups promoted", promote_backup, 1, true},
    {"partitions", cut_host, 3, true},
    {"spells of packet loss", lose_packets, 1, false},
    {"testers hung", hang_tester, 1, false},
};

/* Every kind once, so that a short run has them all, and then at random. */
static size_t choose_fault(const Trouble *trouble, guint turn)
{
    guint total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        total += faults[i].share;
    size_t chosen = 0;
    for (guint left = choose(trouble, total); left >= faults[chosen].share; chosen++)
        left -= faults[chosen].share;
    return turn < G_N_ELEMENTS(faults) ? turn : chosen;
}

static void heal(Trouble *trouble, int64_t due_mono_ms)
{
    for (guint i = 0; i < TESTER_COUNT; i++) {
        if (trouble->wake_mono_ms[i] && trouble->wake_mono_ms[i] <= due_mono_ms) {
            g_subprocess_send_signal(trouble->testers[i], SIGCONT);
            trouble->wake_mono_ms[i] = 0;
        }
    }
    for (guint i = 0; i < HOST_COUNT; i++) {
        if (trouble->restore_mono_ms[i] && trouble->restore_mono_ms[i] <= due_mono_ms) {
            network_lose(hosts[i], 0);
            trouble->restore_mono_ms[i] = 0;
        }
    }
}

static int64_t count_unjudged(const Trouble *trouble)
{
    return store_number(trouble->pair.jury.folder,
                        "SELECT (SELECT count(*) FROM runs) - count(DISTINCT run) FROM judgings");
}

/* The teams hold back while the queue is long, or most runs would be judged after the faults. */
static void keep_consoles_busy(Trouble *trouble)
{
    int may_submit = -1;
    for (Console *console = trouble->consoles; console < trouble->consoles + CONSOLE_COUNT;
         console++) {
        if (console->process && !g_subprocess_get_identifier(console->process))
            collect(trouble, console);
        if (!console->process && may_submit < 0)
            may_submit = count_unjudged(trouble) < 4 * RUNS_PER_FAULT;
        if (!console->process && may_submit)
            submit(trouble, console);
    }
}

static void await_receipts(Trouble *trouble, guint count)
{
    for (int64_t end_mono_ms = now_mono_ms() + PATIENCE_MS; trouble->receipt_count < count;) {
        assert_true(now_mono_ms() < end_mono_ms);
        heal(trouble, now_mono_ms());
        keep_consoles_busy(trouble);
        g_usleep(20 * US_PER_MS);
    }
}

static void make_trouble(Trouble *trouble, guint run_count)
{
    guint counts[G_N_ELEMENTS(faults)] = {0};
    for (guint turn = 0, struck = 0;
         struck < run_count / RUNS_PER_FAULT || turn < G_N_ELEMENTS(faults); turn++) {
        await_receipts(trouble, (struck + 1) * RUNS_PER_FAULT);
        size_t fault = choose_fault(trouble, turn);
        g_usleep(choose(trouble, 10 * US_PER_MS));
        bool has_struck = faults[fault].strike(trouble);
        check_folder(trouble, trouble->pair.jury.folder);
        counts[fault] += has_struck;
        struck += has_struck && faults[fault].counts;
    }
    heal(trouble, INT64_MAX);
    for (guint i = 0; i < CONSOLE_COUNT; i++)
        if (trouble->consoles[i].process)
            collect(trouble, &trouble->consoles[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        print_message("%6u %s\n", counts[i], faults[i].name);
}

/* Any command of a team hands in what a promoted copy has missed. */
static void await_calm(Trouble *trouble)
{
    for (guint team = 0; team < TEAM_COUNT; team++) {
        enter(trouble, FIRST_LAB + team % LAB_COUNT);
        assert_status(agon(trouble->rig, team_login(team), "problems"), 0);
    }
    for (int64_t end_mono_ms = now_mono_ms() + PATIENCE_MS; count_unjudged(trouble);) {
        assert_true(now_mono_ms() < end_mono_ms);
        g_usleep(100 * US_PER_MS);
    }
}

/* A team's standing under the ICPC's rules, from the verdicts that its runs ought to have. */
typedef struct {
    int rejections[PROBLEM_COUNT];
    bool is_solved[PROBLEM_COUNT];
    json_int_t solved;
    json_int_t solved_min;
    json_int_t penalty_count;
} Tally;

static void tally_run(Tally *tally, int problem, const char *verdict, int64_t contest_ms)
{
    if (tally->is_solved[problem] || g_str_equal(verdict, "CE"))
        return;
    if (!g_str_equal(verdict, "AC")) {
        tally->rejections[problem]++;
        return;
    }
    tally->is_solved[problem] = true;
    tally->solved++;
    tally->solved_min += contest_ms / MS_PER_MIN;
    tally->penalty_count += tally->rejections[problem];
}

static void check_run(Trouble *trouble, const char *row, Tally *tallies)
{
    enum { ID, TEAM, SERIAL, PROBLEM, CONTEST_MS, JUDGING_COUNT, VERDICT };
    g_auto(GStrv) cells = g_strsplit(row, "\t", -1);
    int64_t numbers[VERDICT];
    for (size_t i = 0; i < VERDICT; i++)
        numbers[i] = g_ascii_strtoll(cells[i], NULL, 10);
    int64_t index = numbers[SERIAL] * TEAM_COUNT + numbers[TEAM];
    assert_in_range(index, 0, trouble->sent->len - 1);
    Sent *sent = &g_array_index(trouble->sent, Sent, index);
    const char *verdict = solutions[sent->solution].verdict;
    if (sent->is_stored || numbers[JUDGING_COUNT] != 1 || !g_str_equal(cells[VERDICT], verdict))
        fail_msg("this run is doubled, or does not have %s as its one verdict: %s", verdict, row);
    if (sent->run && (sent->run != numbers[ID] || sent->contest_ms != numbers[CONTEST_MS]))
        fail_msg("run %" PRId64 " has lost its number or its time: %s", sent->run, row);
    sent->is_stored = true;
    tally_run(&tallies[numbers[TEAM]], (int)numbers[PROBLEM], verdict, numbers[CONTEST_MS]);
}

static void check_runs(Trouble *trouble, Tally *tallies)
{
    g_autofree char *text = store_rows(
        trouble->pair.jury.folder,
        "SELECT r.id, substr(team, 2), substr(f.name, 2), unicode(label) - unicode('A'),"
        " received_unix_ms - (SELECT at_unix_ms FROM rulings WHERE kind = 'start'),"
        " (SELECT count(*) FROM judgings WHERE run = r.id), verdict, fault FROM runs AS r"
        " JOIN run_files AS f ON f.run = r.id JOIN problems ON problems.id = problem"
        " LEFT JOIN current_judgings AS j ON j.run = r.id WHERE team != 'witness'"
        " ORDER BY received_unix_ms, r.id");
    g_auto(GStrv) rows = g_strsplit(g_strchomp(text), "\n", -1);
    for (size_t i = 0; rows[i]; i++)
        check_run(trouble, rows[i], tallies);
    for (guint i = 0; i < trouble->sent->len; i++) {
        const Sent *sent = &g_array_index(trouble->sent, Sent, i);
        if (sent->run && !sent->is_stored)
            fail_msg("run %" PRId64 " had a receipt, and is lost", sent->run);
    }
    print_message("%6u submissions, %u with a receipt, %u stored, %" PRId64
                  " of them from receipts\n",
                  trouble->sent->len, trouble->receipt_count, g_strv_length(rows),
                  store_number(trouble->pair.jury.folder,
                               "SELECT count(*) FROM log WHERE action LIKE '%from its receipt'"));
}

static void check_standings(const Trouble *trouble, const Tally *tallies)
{
    json_t *rows = json_object_get(agon(trouble->rig, "admin", "standings", "--json").json, "rows");
    assert_int_equal(json_array_size(rows), TEAM_COUNT + 1);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (g_str_equal(json_at(row, "team"), "witness"))
            continue;
        const Tally *tally = &tallies[g_ascii_strtoull(json_at(row, "team") + 1, NULL, 10)];
        assert_int_equal(json_integer_value(json_object_get(row, "solved")), tally->solved);
        assert_int_equal(json_integer_value(json_object_get(row, "penalty")),
                         tally->solved_min + tally->penalty_count * trouble->logged_penalty_min);
    }
    Ran afresh =
        agon(trouble->rig, NULL, "standings", "--contest", trouble->pair.jury.folder, "--json");
    assert_true(json_equal(json_object_get(afresh.json, "rows"), rows));
}

static guint number_from(const char *variable, guint usual)
{
    return g_getenv(variable) ? (guint)g_ascii_strtoull(g_getenv(variable), NULL, 10) : usual;
}

/* A wrong run and then a right one, so that its penalty shows the contest's penalty_time. */
static void submit_as_witness(Trouble *trouble)
{
    for (size_t solution = 2; solution-- > 0;) {
        const char *path = rig_source(trouble->rig, "a.c", solutions[solution].source);
        Ran ran = agon(trouble->rig, "witness", "submit", path, "--wait", "--json");
        assert_string_equal(json_at(ran.json, "verdict"), solutions[solution].verdict);
        trouble->witness_solved_min =
            json_integer_value(json_object_get(ran.json, "contest_time_ms")) / MS_PER_MIN;
    }
}

static void open_contest(Trouble *trouble)
{
    write_contest(trouble->rig);
    trouble->pair = trouble->has_lan ? pair_open(trouble->rig, "jury1", "jury2")
                                     : pair_open(trouble->rig, NULL, NULL);
    assert_status(agon(trouble->rig, "admin", "jury", "start"), 0);
    pair_start_standby(&trouble->pair);
    for (guint i = 0; i < TESTER_COUNT; i++)
        start_tester(trouble, i);
    /* So that a duration of one second lies in the past. */
    g_usleep(MS_PER_S * US_PER_MS);
    submit_as_witness(trouble);
    pair_await_copy(&trouble->pair);
}

static void hold_contest(Rig *rig, bool has_lan)
{
    guint seed = number_from("AGON_FAULT_SEED", 1);
    g_autoptr(GRand) run_random = g_rand_new_with_seed(seed);
    g_autoptr(GRand) fault_random = g_rand_new_with_seed(~seed);
    g_autoptr(GArray) sent = g_array_new(false, false, sizeof(Sent));
    Trouble trouble = {rig,
                       has_lan,
                       run_random,
                       fault_random,
                       .sources_folder = scratch_folder(),
                       .sent = sent,
                       .backup_folder = scratch_folder(),
                       .logged_penalty_min = USUAL_PENALTY_MIN,
                       .written_penalty_min = USUAL_PENALTY_MIN,
                       .are_files_sound = true};
    open_contest(&trouble);

    make_trouble(&trouble, number_from("AGON_FAULT_RUNS", 100));
    await_calm(&trouble);

    Tally tallies[TEAM_COUNT] = {0};
    check_runs(&trouble, tallies);
    check_standings(&trouble, tallies);
    pair_await_copy(&trouble.pair);
}

static void kills_and_hangs_lose_no_run_and_change_no_verdict(void **state)
{
    skip_unless(!g_getenv("AGON_FAULT_RUNS") || !is_full_test_run(), "the long run is on the LAN");
    hold_contest(*state, false);
}

static void nor_do_partitions_and_packet_loss_on_top_of_them(void **state)
{
    network_open();
    for (size_t i = 0; i < HOST_COUNT; i++)
        network_add_host(hosts[i]);
    hold_contest(*state, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(kills_and_hangs_lose_no_run_and_change_no_verdict),
        rig_test(nor_do_partitions_and_packet_loss_on_top_of_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
