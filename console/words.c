#include "console/words.h"

#include "shared/contest/settings.h"
#include "shared/problem/problem.h"

#include <inttypes.h>
#include <string.h>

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
    return " +-?!~"[tone];
}

static Phrase words_for_progress(const Wire__Run *run)
{
    if (run->stage == WIRE__STAGE__TESTING && run->test_count == 0)
        return phrase(TONE_WAITING, "Testing");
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

static Phrase with_remark(Phrase result, const Wire__Run *run)
{
    if (run->counting == WIRE__COUNTING__IGNORED)
        return phrase(TONE_PLAIN, "%s (ignored)", result.text);
    const char *remark = run->is_overridden                          ? " (ruling)"
                         : run->counting == WIRE__COUNTING__LATE     ? " (late)"
                         : run->counting == WIRE__COUNTING__PRACTICE ? " (practice)"
                                                                     : "";
    return phrase(result.tone, "%s%s", result.text, remark);
}

static Phrase words_for_judging(const Wire__Run *run)
{
    if (run->stage != WIRE__STAGE__JUDGED)
        return words_for_progress(run);
    if (run->is_samples_only && run->verdict == VERDICT_AC && !run->is_overridden)
        return phrase(TONE_WAITING, "Passed the samples");
    return words_for_outcome(run->verdict, run->failed_test);
}

Phrase words_for_run(const Wire__Run *run)
{
    return with_remark(words_for_judging(run), run);
}

Phrase words_for_score(const Model *model, const Wire__ProblemSummary *problem, Score score)
{
    Score full = problem->full_score;
    Tone tone = score <= 0 ? TONE_BAD : score < full ? TONE_PARTLY : TONE_GOOD;
    return phrase(tone, "%s %s%s", format_score(score).text,
                  model->contest->scoring == SCORING_RUNTIME ? "case" : "point",
                  score == POINTS(1) ? "" : "s");
}

static Phrase words_with_score(const Model *model, const Wire__Run *run)
{
    if (!model_shows_score(model, run))
        return words_for_judging(run);
    Phrase score = words_for_score(model, model_problem(model, run->problem), run->score);
    return phrase(score.tone, "%s, %s", verdict_words(run->verdict), score.text);
}

Phrase words_for_result(const Model *model, const Wire__Run *run)
{
    return with_remark(words_with_score(model, run), run);
}

Phrase words_before_change(const Model *model, const Wire__VerdictChange *change)
{
    Wire__Run run = *change->run;
    run.failed_test = 0;
    return words_with_score(model, &run);
}

Phrase words_after_change(const Model *model, const Wire__VerdictChange *change)
{
    Wire__Run run = *change->run;
    run.failed_test = 0;
    run.verdict = change->after;
    run.score = change->score_after;
    run.has_score |= run.score != 0;
    return words_with_score(model, &run);
}

bool change_matters(const Model *model, const Wire__VerdictChange *change)
{
    return change->run && strcmp(words_before_change(model, change).text,
                                 words_after_change(model, change).text) != 0;
}

static Figure format_number(int64_t number)
{
    Figure figure;
    g_snprintf(figure.text, sizeof figure.text, "%" PRId64, number);
    return figure;
}

Figure words_for_rank(uint32_t rank)
{
    return rank ? format_number(rank) : (Figure){"-"};
}

Totals words_for_place(const Model *model, const Wire__Place *place)
{
    if (model->contest->scoring == SCORING_ICPC)
        return (Totals){2,
                        {{"Solved", format_number(place->solved), "solved"},
                         {"Penalty", format_number(place->penalty_min), "min penalty"}}};
    bool is_one = place->score == POINTS(1);
    if (model->contest->scoring == SCORING_RUNTIME)
        return (Totals){2,
                        {{"Cases", format_score(place->score), is_one ? "case" : "cases"},
                         {"Time", format_seconds(place->time_ms), "in all"}}};
    return (Totals){1, {{"Score", format_score(place->score), is_one ? "point" : "points"}}};
}

Totals words_for_row(const Model *model, const Wire__Row *row)
{
    return words_for_place(model, &(Wire__Place){.solved = row->solved,
                                                 .penalty_min = row->penalty_min,
                                                 .score = row->score,
                                                 .time_ms = row->time_ms});
}

Figure words_for_awards(const Placing *placing)
{
    const char *medal = medal_name(placing->medal);
    Figure awards;
    g_snprintf(awards.text, sizeof awards.text, "%s%s%s", medal ? medal : "",
               medal && placing->is_group_winner ? ", " : "",
               placing->is_group_winner ? "group winner" : "");
    return awards;
}

const char *words_for_language(const char *code)
{
    return *code ? code : "default";
}

char *words_for_kind(const Wire__ProblemSummary *problem)
{
    static const char *const sentences[KIND_COUNT] = {
        [KIND_INTERACTIVE] =
            "Interactive: talk through standard input and output; flush each line.",
        [KIND_OUTPUT_ONLY] = "Output only: send one file for each test, named after the test.",
        [KIND_RUNNER] = "Send the files of a project. It is built, and then run on each case.",
    };
    if (problem->kind < KIND_COUNT && sentences[problem->kind])
        return g_strdup(sentences[problem->kind]);
    return g_strdup_printf("Read from %s, write to %s.",
                           *problem->input_file ? problem->input_file : "standard input",
                           *problem->output_file ? problem->output_file : "standard output");
}
