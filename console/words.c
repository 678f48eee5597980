#include "console/words.h"

G_GNUC_PRINTF(2, 3)
static Phrase phrase(Tone tone, const char *format, ...)
{
    Phrase result = {.tone = tone};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

char tone_sign(Tone tone)
{
    return " +-?!"[tone];
}

static Phrase words_for_progress(const Wire__Run *run)
{
    if (run->stage == WIRE__STAGE__TESTING)
        return phrase(TONE_WAITING, "Testing, %u of %u",
                      MIN(run->tests_passed + 1, run->test_count), run->test_count);
    return phrase(TONE_WAITING,
                  run->stage == WIRE__STAGE__COMPILING ? "Compiling" : "In the queue");
}

Phrase words_for_outcome(Verdict verdict, uint32_t failed_test)
{
    const char *words = verdict_words(verdict);
    if (verdict == VERDICT_CE || verdict == VERDICT_JE)
        return phrase(TONE_ODD, "%s", words);
    if (failed_test)
        return phrase(TONE_BAD, "%s on test %u", words, failed_test);
    return phrase(verdict == VERDICT_AC ? TONE_GOOD : TONE_BAD, "%s", words);
}

Phrase words_for_verdict(Verdict verdict)
{
    return words_for_outcome(verdict, 0);
}

Phrase words_for_run(const Wire__Run *run)
{
    Phrase result = run->stage == WIRE__STAGE__JUDGED
                        ? words_for_outcome(run->verdict, run->failed_test)
                        : words_for_progress(run);
    if (run->counting == WIRE__COUNTING__LATE)
        g_strlcat(result.text, " (late)", sizeof result.text);
    return result;
}

Phrase words_for_cell(const Wire__Cell *cell)
{
    if (cell->is_solved)
        return cell->rejected ? phrase(TONE_GOOD, "+%u", cell->rejected) : phrase(TONE_GOOD, "+");
    if (cell->pending)
        return phrase(TONE_WAITING, "?%u", cell->pending);
    return cell->rejected ? phrase(TONE_BAD, "-%u", cell->rejected) : phrase(TONE_PLAIN, ".");
}
