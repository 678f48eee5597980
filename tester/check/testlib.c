/* Checkers and interactors written with testlib.h. Points are read from the message. */
#include "tester/check/protocol.h"

#include "shared/base/error.h"
#include "tester/check/checker_run.h"
#include "tester/slots/job.h"
#include "tester/slots/seeds.h"

#include <string.h>

/* ---- A checker that crashes often exits with 1 or 2, which to testlib mean WA and PE. */

/* Where a runtime allows it, the status is changed, since no text that a team prints can fake that.
 * Nor is a checker mistaken for a crashed one if it catches an error, prints it, and exits with 1.
 */

#define PYTHON_HOOK "sitecustomize.py"

/* For the job: makes Python, Perl, Node and Go end with a status that is no verdict. */
static const char *const crash_environment[] = {
    "PYTHONPATH=.",
    /* Perl's die exits with errno. The option takes no spaces, and runs code only after -M. */
    "PERL5OPT=-M-strict;$SIG{__DIE__}=sub{$!=3}",
    "NODE_OPTIONS=--abort-on-uncaught-exception",
    "GOTRACEBACK=crash",
    NULL,
};

/* What that needs in the job's work folder. It is written in the checker run's folder. */
static Asset *crash_hook_write(const CheckerRun *checker_run, GError **error)
{
    static const char hook[] =
        "import os, sys, threading\n"
        "def fail(*exception):\n"
        "    sys.__excepthook__(*exception)\n"
        "    sys.stderr.flush()\n"
        "    os._exit(3)\n"
        "sys.excepthook = fail\n"
        "threading.excepthook = lambda e: e[0] is SystemExit or fail(e[0], e[1], e[2])\n";
    g_autofree char *path = g_build_filename(checker_run->folder, PYTHON_HOOK, NULL);
    return g_file_set_contents_full(path, hook, -1, G_FILE_SET_CONTENTS_NONE, 0644, error)
               ? asset_new(PYTHON_HOOK, path)
               : NULL;
}

/* Each report starts a line, and its group is the part that only the runtime would print. */
static const struct {
    const char *command; /* In a language's compile or run command; NULL for run scripts alone. */
    const char *report;
} reports[] = {
    /* After an exception in another thread than the first, the status is even 0. */
    {"java", "(Exception in thread) .*\\n(?:.*\\n){0,3}?\\s+at "},
    {"java", "(Error: Could not find or load main class|Error occurred during initialization)"},
    {"fpc", "(Runtime error \\d+ at) \\$\\w+\\n +\\$"},
    {"swipl", "(ERROR: -g) .*(?<!: false)$"},
    {"perl", "(BEGIN failed--compilation aborted) at "},
    {"ruby", "\\S+(:\\d+:in) [`'].*Error\\)$"},
    /* A shell goes on after a missing command, so any status may follow. */
    {NULL, "\\S*(/[^/\\s]+: (?:line )?\\d+:) (?:\\S+: (?:command )?not found$|[Ss]yntax error)"},
    {NULL, "\\S+(: can't open file) "},
};

/* testlib's words for a verdict. What follows them may quote the team. */
#define VERDICT_WORDS "wrong answer|wrong output format|unexpected eof"

/* A language without endings is that of run scripts, which may start any runtime. */
static bool may_use(const Language *language, const char *command)
{
    if (!language->extensions[0])
        return true;
    return command && (g_strcmp0(language->run[0], command) == 0 ||
                       g_strcmp0(language->compile[0], command) == 0);
}

/* A checker that quotes the output may have changed its white space. */
static bool is_in_output(const CheckerRun *checker_run, const char *text)
{
    g_autoptr(GMappedFile) output =
        checker_run->output_path ? g_mapped_file_new(checker_run->output_path, false, NULL) : NULL;
    if (!output || g_mapped_file_get_length(output) == 0)
        return false;
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
    g_autofree char *pattern = g_strjoinv("\\s++", words);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(regex, g_mapped_file_get_contents(output),
                              (gssize)g_mapped_file_get_length(output), 0, 0, NULL, NULL);
}

static bool has_report(const CheckerRun *checker_run, const char *report)
{
    g_autofree char *tail = capture_tail(checker_run->streams_fd, 256 * KIB);
    g_autofree char *pattern = g_strconcat("^(?:" VERDICT_WORDS "|", report, ")", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *sign =
        g_regex_match(regex, tail, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return sign && *sign && !is_in_output(checker_run, sign);
}

/* Whether a runtime that cannot be told so has printed its report of a crash. */
static bool crash_is_reported(const CheckerRun *checker_run)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (may_use(checker_run->language, reports[i].command) &&
            has_report(checker_run, reports[i].report))
            return true;
    return false;
}

/* ---- The protocol. */

enum {
    EXIT_OK,
    EXIT_WRONG,
    EXIT_FORMAT,
    EXIT_FAIL,
    EXIT_DIRT,
    EXIT_POINTS = 7,
    EXIT_EOF,
    EXIT_COUNT
};

/* _pc(N) exits with N, or with this more where TESTSYS is defined. */
#define TESTSYS_PARTIAL_BASE 50

static const Verdict verdicts[EXIT_COUNT] = {
    [EXIT_OK] = VERDICT_AC,   [EXIT_WRONG] = VERDICT_WA, [EXIT_FORMAT] = VERDICT_PE,
    [EXIT_DIRT] = VERDICT_PE, [EXIT_EOF] = VERDICT_PE,
};

static bool add_files(CheckerRun *checker_run, GError **error)
{
    const Language *language = checker_run->language;
    g_autoptr(GPtrArray) programs = problem_programs(checker_run->subject.problem);
    for (guint i = 0; i < programs->len; i++) {
        const Program *program = programs->pdata[i];
        if (g_strcmp0(program->language, language->id) == 0)
            seeds_add_data(checker_run->own_files, program, language);
    }
    /* Only a script needs the hook, and a work folder with no files is the fastest. */
    if (language->keep[0])
        return true;
    Asset *hook = crash_hook_write(checker_run, error);
    if (hook)
        g_ptr_array_add(checker_run->own_files, hook);
    return hook != NULL;
}

static char *read_message(const CheckerRun *checker_run)
{
    return capture_text(checker_run->streams_fd, MAX_MESSAGE_BYTES);
}

/* What follows the words at the start of a line, up to a space; or NULL. testlib's own line comes
 * after whatever the checker printed. Caller frees. */
static char *word_after(const CheckerRun *checker_run, const char *words)
{
    g_autofree char *tail = capture_tail(checker_run->streams_fd, 64 * KIB);
    g_autofree char *lines = g_strconcat("\n", tail, NULL);
    g_autofree char *start = g_strconcat("\n", words, " ", NULL);
    const char *found = g_strrstr(lines, start);
    if (!found)
        return NULL;
    found += strlen(start);
    return g_strndup(found, strcspn(found, " \n"));
}

/* The N of _pc(N), or NULL. Its exit status could pass for any verdict, but its message cannot. */
static char *find_partial(const CheckerRun *checker_run, int status)
{
    g_autofree char *word = word_after(checker_run, "partially correct");
    if (!word || *word != '(')
        return NULL;
    char *end = NULL;
    uint64_t number = g_ascii_strtoull(word + 1, &end, 10);
    bool fits = (uint8_t)number == status || (uint8_t)(number + TESTSYS_PARTIAL_BASE) == status;
    return fits ? g_strndup(word + 1, end - word - 1) : NULL;
}

/* The most that the test can cost by failing: all the points of a group that is all or nothing. */
static Score points_at_stake(const Group *group, uint32_t test)
{
    Score most = 0;
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        Score points = member->group ? points_at_stake(member->group, test) : 0;
        if (!member->group && member->test == test &&
            group->aggregation == AGGREGATION_ALL_OR_NOTHING)
            points = group->points;
        most = MAX(most, points);
    }
    return most;
}

static bool read_points(const CheckerRun *checker_run, const char *number, TestResult *result,
                        GError **error)
{
    const Problem *problem = checker_run->subject.problem;
    Score points = 0;
    if (!number || !score_parse(number, &points) || points < 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "gave points that are not a number of 0 or more");
    Score full = problem->checker_full_points;
    if (full && points > full)
        return error_set(error, ERROR_UNAVAILABLE, "gave more than %s points",
                         format_score(full).text);
    if (!full && !problem->is_scored)
        return error_set(error, ERROR_UNAVAILABLE, "gave points, but the problem has none");
    if (!full &&
        !checker_run_check_points(
            checker_run, points,
            "write what it gives for a perfect output as checker_full_points in problem.yaml",
            error))
        return false;
    result->credit =
        full ? (Credit){CREDIT_FRACTION, (Score)((long double)points * SCORE_PER_POINT / full)}
             : (Credit){CREDIT_POINTS, points};
    if (!full)
        full = group_test_points(problem->root, checker_run->subject.test);
    if (!full)
        full = points_at_stake(problem->root, checker_run->subject.test);
    result->verdict = points > 0 && points >= full ? VERDICT_AC : VERDICT_WA;
    return true;
}

static bool read_verdict(CheckerRun *checker_run, int status, TestResult *result, GError **error)
{
    if (crash_is_reported(checker_run))
        return error_set(error, ERROR_UNAVAILABLE, "crashed");
    g_autofree char *points = find_partial(checker_run, status);
    if (!points && status == EXIT_POINTS)
        points = word_after(checker_run, "points");
    if (points || status == EXIT_POINTS)
        return read_points(checker_run, points, result, error);
    result->verdict = status < EXIT_COUNT ? verdicts[status] : VERDICT_NONE;
    if (result->verdict != VERDICT_AC ||
        checker_run->subject.pass == checker_run->subject.problem->passes)
        return result->verdict != VERDICT_NONE;
    checker_run->next_input_path = checker_run_note(checker_run, INTERACTOR_OUTPUT);
    return checker_run->next_input_path ||
           error_set(error, ERROR_UNAVAILABLE, "left no input for the next pass");
}

const ProtocolOps testlib_protocol = {
    .checker_arguments =
        (const char *const[]){INPUT_ARGUMENT, OUTPUT_ARGUMENT, ANSWER_ARGUMENT, NULL},
    .interactor_arguments =
        (const char *const[]){INPUT_ARGUMENT, INTERACTOR_OUTPUT, ANSWER_ARGUMENT, NULL},
    .environment = crash_environment,
    .add_files = add_files,
    .read_message = read_message,
    .read_verdict = read_verdict,
};
