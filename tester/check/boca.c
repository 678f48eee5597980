/* BOCA's compare scripts. They print a long difference, and then a line for the jury. */
#include "tester/check/protocol.h"

#include "tester/slots/job.h"

#include <string.h>

enum { EXIT_ACCEPTED = 4, EXIT_PRESENTATION, EXIT_WRONG, EXIT_COUNT };

static const Verdict verdicts[EXIT_COUNT] = {
    [EXIT_ACCEPTED] = VERDICT_AC, [EXIT_PRESENTATION] = VERDICT_PE, [EXIT_WRONG] = VERDICT_WA};

static char *read_message(const CheckerRun *checker_run)
{
    g_autofree char *tail = capture_tail(checker_run->streams_fd, MAX_MESSAGE_BYTES);
    const char *line_break = strrchr(tail, '\n');
    return g_strdup(line_break ? line_break + 1 : tail);
}

static bool read_verdict(CheckerRun *checker_run, int status, TestResult *result, GError **error)
{
    result->verdict = status < EXIT_COUNT ? verdicts[status] : VERDICT_NONE;
    return result->verdict != VERDICT_NONE;
}

const ProtocolOps boca_protocol = {
    .checker_arguments =
        (const char *const[]){OUTPUT_ARGUMENT, ANSWER_ARGUMENT, INPUT_ARGUMENT, NULL},
    .read_message = read_message,
    .read_verdict = read_verdict,
};
