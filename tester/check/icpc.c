/* ICPC output validators: they exit with 42 or 43, and leave all else in a feedback folder. */
#include "tester/check/protocol.h"

#include "shared/base/error.h"
#include "tester/slots/job.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_ACCEPTED = 42, EXIT_WRONG_ANSWER = 43 };

static char *read_message(const CheckerRun *checker_run)
{
    g_autofree char *path = checker_run_note(checker_run, "judgemessage.txt");
    g_auto(Descriptor) fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    char *message = capture_text(fd, MAX_MESSAGE_BYTES);
    if (*message)
        return message;
    g_free(message);
    return capture_text(checker_run->streams_fd, MAX_MESSAGE_BYTES);
}

/* The format allows decimals only. */
static bool read_number(const char *path, Score *out)
{
    g_autoptr(GBytes) bytes = file_read(path, KIB, NULL);
    const char *text = bytes ? g_bytes_get_data(bytes, NULL) : "";
    return !strpbrk(text, "xX") && score_parse(text, out);
}

/* The groups in which a test counts. */
typedef struct {
    const Group *pass_fail; /* One of them that gives all or nothing; or NULL. */
    Score least_points;
    Score most_points;
} Worth;

static void find_worth(const CheckerRun *checker_run, const Group *group, Worth *worth)
{
    const Problem *problem = checker_run->subject.problem;
    const Test *test = problem->tests->pdata[checker_run->subject.test];
    bool is_unbounded = test->needs_score && !group->points && !problem->root->points;
    for (guint i = 0; !group->is_ignored && i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        if (member->group) {
            find_worth(checker_run, member->group, worth);
        } else if (member->test == checker_run->subject.test) {
            Score points = is_unbounded ? SCORE_UNBOUNDED : member->points;
            worth->least_points = MIN(worth->least_points, points);
            worth->most_points = MAX(worth->most_points, points);
            if (group->aggregation == AGGREGATION_ALL_OR_NOTHING)
                worth->pass_fail = group;
        }
    }
}

static bool check_credit(const CheckerRun *checker_run, Credit credit, GError **error)
{
    const Problem *problem = checker_run->subject.problem;
    Worth worth = {.least_points = SCORE_UNBOUNDED};
    find_worth(checker_run, problem->root, &worth);
    if (worth.pass_fail)
        return error_set(error, ERROR_UNAVAILABLE,
                         "left a score for a test of %s, which is a pass-fail group; write "
                         "score_aggregation: sum or min in its test_group.yaml",
                         worth.pass_fail->name);
    /* The legacy format bounds only the scores of groups. */
    if (credit.kind == CREDIT_FRACTION || problem->checker_full_points == SCORE_UNBOUNDED)
        return true;
    if (credit.value < 0)
        return error_set(error, ERROR_UNAVAILABLE, "left a negative number in score.txt");
    Score most = problem->has_strict_scores ? worth.least_points : worth.most_points;
    return credit.value - SHARE_ROUNDING <= most ||
           error_set(error, ERROR_UNAVAILABLE,
                     "gave %.9g points for a test that is worth %.9g; have it write a share from 0 "
                     "to 1 to score_multiplier.txt",
                     score_to_points(credit.value), score_to_points(most));
}

static bool read_credit(const CheckerRun *checker_run, TestResult *result, GError **error)
{
    const Problem *problem = checker_run->subject.problem;
    const Test *test = problem->tests->pdata[checker_run->subject.test];
    g_autofree char *points = checker_run_note(checker_run, "score.txt");
    g_autofree char *fraction = checker_run_note(checker_run, "score_multiplier.txt");
    if (result->verdict != VERDICT_AC)
        return !problem->has_strict_scores || !(points || fraction) ||
               error_set(error, ERROR_UNAVAILABLE, "rejected the output but left %s",
                         points ? "score.txt" : "score_multiplier.txt");
    if (points && fraction)
        return error_set(error, ERROR_UNAVAILABLE, "left both score.txt and score_multiplier.txt");
    if (!points && test->needs_score)
        return error_set(error, ERROR_UNAVAILABLE, "left no score.txt");
    if (!points && !fraction)
        return true;
    Credit *credit = &result->credit;
    if (points && !read_number(points, &credit->value))
        return error_set(error, ERROR_UNAVAILABLE, "left no number in score.txt");
    if (fraction && !(read_number(fraction, &credit->value) && credit->value >= 0 &&
                      credit->value <= POINTS(1)))
        return error_set(error, ERROR_UNAVAILABLE,
                         "left no number from 0 to 1 in score_multiplier.txt");
    credit->kind = points ? CREDIT_POINTS : CREDIT_FRACTION;
    return check_credit(checker_run, *credit, error);
}

/* The file moves out of the notes, which the next pass starts with. */
static bool take_next_input(CheckerRun *checker_run, const char *path, Verdict verdict,
                            GError **error)
{
    if (verdict != VERDICT_AC)
        return error_set(error, ERROR_UNAVAILABLE, "rejected the output but left nextpass.in");
    if (checker_run->subject.problem->passes <= 1)
        return error_set(error, ERROR_UNAVAILABLE,
                         "left nextpass.in; write type: multi-pass in problem.yaml");
    if (checker_run->subject.pass == checker_run->subject.problem->passes)
        return error_set(error, ERROR_UNAVAILABLE, "asked for more than %u passes",
                         checker_run->subject.pass);
    checker_run->next_input_path = g_build_filename(checker_run->folder, "next", NULL);
    return rename(path, checker_run->next_input_path) == 0 ||
           error_from_errno(error, ERROR_UNAVAILABLE, "left a nextpass.in that cannot be moved");
}

static bool read_verdict(CheckerRun *checker_run, int status, TestResult *result, GError **error)
{
    if (status != EXIT_ACCEPTED && status != EXIT_WRONG_ANSWER)
        return false;
    const Problem *problem = checker_run->subject.problem;
    result->verdict = status == EXIT_ACCEPTED ? VERDICT_AC : VERDICT_WA;
    g_autofree char *next_input = checker_run_note(checker_run, "nextpass.in");
    if (next_input)
        return take_next_input(checker_run, next_input, result->verdict, error);
    return !problem->is_scored || checker_run_is_of_free_sample(checker_run) ||
           read_credit(checker_run, result, error);
}

static const char *const arguments[] = {INPUT_ARGUMENT, ANSWER_ARGUMENT, FEEDBACK_ARGUMENT, NULL};

const ProtocolOps icpc_protocol = {
    .checker_arguments = arguments,
    .interactor_arguments = arguments,
    .read_message = read_message,
    .read_verdict = read_verdict,
};
