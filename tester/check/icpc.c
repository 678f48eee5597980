/* ICPC output validators: they exit with 42 or 43, and leave all else in a feedback folder. */
#include "tester/check/protocol.h"

#include "shared/base/error.h"
#include "tester/job.h"

#include <fcntl.h>
#include <stdio.h>

enum { EXIT_ACCEPTED = 42, EXIT_WRONG_ANSWER = 43 };

static char *read_message(const Hearing *hearing)
{
    g_autofree char *path = hearing_note(hearing, "judgemessage.txt");
    g_auto(Descriptor) fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    char *message = capture_text(fd, MOST_MESSAGE_BYTES);
    if (*message)
        return message;
    g_free(message);
    return capture_text(hearing->streams_fd, MOST_MESSAGE_BYTES);
}

static bool read_number(const char *path, Score *out)
{
    g_autoptr(GBytes) text = file_read(path, KIB, NULL);
    return text && score_parse(g_bytes_get_data(text, NULL), out);
}

static bool read_credit(const Hearing *hearing, Credit *credit, GError **error)
{
    const Test *test = hearing->matter.problem->tests->pdata[hearing->matter.test];
    g_autofree char *points = hearing_note(hearing, "score.txt");
    g_autofree char *fraction = hearing_note(hearing, "score_multiplier.txt");
    if (points && fraction)
        return error_set(error, ERROR_UNAVAILABLE, "left both score.txt and score_multiplier.txt");
    if (!points && test->needs_score)
        return error_set(error, ERROR_UNAVAILABLE, "left no score.txt");
    if (points && !read_number(points, &credit->value))
        return error_set(error, ERROR_UNAVAILABLE, "left no number in score.txt");
    if (points &&
        !hearing_check_points(hearing, credit->value,
                              "have it write a share from 0 to 1 to score_multiplier.txt", error))
        return false;
    if (fraction && !(read_number(fraction, &credit->value) && credit->value >= 0 &&
                      credit->value <= POINTS(1)))
        return error_set(error, ERROR_UNAVAILABLE,
                         "left no number from 0 to 1 in score_multiplier.txt");
    if (points || fraction)
        credit->kind = points ? CREDIT_POINTS : CREDIT_FRACTION;
    return true;
}

/* The file moves out of the notes, which the next pass starts with. */
static bool take_next_input(Hearing *hearing, const char *path, Verdict verdict, GError **error)
{
    if (verdict != VERDICT_AC)
        return error_set(error, ERROR_UNAVAILABLE, "rejected the output but left nextpass.in");
    if (hearing->matter.pass == hearing->matter.problem->passes)
        return error_set(error, ERROR_UNAVAILABLE, "asked for more than %u passes",
                         hearing->matter.pass);
    hearing->next_input_path = g_build_filename(hearing->folder, "next", NULL);
    return rename(path, hearing->next_input_path) == 0 ||
           error_from_errno(error, ERROR_UNAVAILABLE, "left a nextpass.in that cannot be moved");
}

static bool read_verdict(Hearing *hearing, int status, TestResult *result, GError **error)
{
    if (status != EXIT_ACCEPTED && status != EXIT_WRONG_ANSWER)
        return false;
    const Problem *problem = hearing->matter.problem;
    result->verdict = status == EXIT_ACCEPTED ? VERDICT_AC : VERDICT_WA;
    g_autofree char *next_input = problem->passes > 1 ? hearing_note(hearing, "nextpass.in") : NULL;
    if (next_input)
        return take_next_input(hearing, next_input, result->verdict, error);
    return result->verdict != VERDICT_AC || !problem->is_scored ||
           read_credit(hearing, &result->credit, error);
}

static const char *const arguments[] = {INPUT_ARGUMENT, ANSWER_ARGUMENT, "./", NULL};

const ProtocolOps icpc_protocol = {
    .checker_arguments = arguments,
    .interactor_arguments = arguments,
    .read_message = read_message,
    .read_verdict = read_verdict,
};
