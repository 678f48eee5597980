#include "console/client/words.h"

#include "shared/base/text.h"
#include "shared/contest/settings.h"
#include "shared/problem/problem.h"

#include <inttypes.h>
#include <string.h>

Phrase phrase_of(Tone tone, const char *format, ...)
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
        return phrase_of(TONE_WAITING, _("Testing"));
    if (run->stage == WIRE__STAGE__TESTING)
        return phrase_of(TONE_WAITING, _("Testing, %u of %u"),
                         MIN(run->tests_passed + 1, run->test_count), run->test_count);
    if (run->stage == WIRE__STAGE__IN_REVIEW)
        return phrase_of(TONE_WAITING, _("Waiting for a judge"));
    if (run->stage == WIRE__STAGE__QUEUED && run->queue_place)
        return phrase_of(TONE_WAITING, _("In the queue, place %u"), run->queue_place);
    return phrase_of(TONE_WAITING,
                     run->stage == WIRE__STAGE__COMPILING ? _("Compiling") : _("In the queue"));
}

Phrase words_for_outcome(Verdict verdict, uint32_t failed_test)
{
    const char *words = _(verdict_words(verdict));
    if (verdict == VERDICT_CE || verdict == VERDICT_JE)
        return phrase_of(TONE_ODD, "%s", words);
    if (failed_test)
        return phrase_of(TONE_BAD, _("%s on test %u"), words, failed_test);
    return phrase_of(verdict == VERDICT_AC ? TONE_GOOD : TONE_BAD, "%s", words);
}

Phrase words_for_verdict(Verdict verdict)
{
    return words_for_outcome(verdict, 0);
}

static Phrase with_remark(Phrase result, const Wire__Run *run)
{
    if (run->counting == WIRE__COUNTING__IGNORED)
        return phrase_of(TONE_PLAIN, _("%s (ignored)"), result.text);
    const char *remark = run->is_overridden                          ? _(" (ruling)")
                         : run->counting == WIRE__COUNTING__LATE     ? _(" (late)")
                         : run->counting == WIRE__COUNTING__PRACTICE ? _(" (practice)")
                                                                     : "";
    return phrase_of(result.tone, "%s%s", result.text, remark);
}

static Phrase words_for_judging(const Wire__Run *run)
{
    if (run->stage != WIRE__STAGE__JUDGED)
        return words_for_progress(run);
    if (run->is_samples_only && run->verdict == VERDICT_AC && !run->is_overridden)
        return phrase_of(TONE_WAITING, _("Passed the samples"));
    return words_for_outcome(run->verdict, run->failed_test);
}

Phrase words_for_run(const Wire__Run *run)
{
    return with_remark(words_for_judging(run), run);
}

/* What follows a score. A fraction has one form, whatever its value. */
static const char *unit_of_score(const Model *model, Score score)
{
    bool counts_cases = model->contest->scoring == SCORING_RUNTIME;
    unsigned long whole = (unsigned long)ABS(score / POINTS(1));
    if (score % POINTS(1) != 0)
        return counts_cases ? _("cases") : _("points");
    return counts_cases ? ngettext("case", "cases", whole) : ngettext("point", "points", whole);
}

Phrase words_for_score(const Model *model, const Wire__ProblemSummary *problem, Score score)
{
    Score full = problem->full_score;
    Tone tone = score <= 0 ? TONE_BAD : score < full ? TONE_PARTLY : TONE_GOOD;
    return phrase_of(tone, "%s %s", format_score(score).text, unit_of_score(model, score));
}

static Phrase words_with_score(const Model *model, const Wire__Run *run)
{
    if (!model_shows_score(model, run))
        return words_for_judging(run);
    Phrase score = words_for_score(model, model_problem(model, run->problem), run->score);
    return phrase_of(score.tone, "%s, %s", _(verdict_words(run->verdict)), score.text);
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
                        {{_("Solved"), format_number(place->solved), _("solved")},
                         {_("Penalty"), format_number(place->penalty_min), _("min penalty")}}};
    const char *unit = unit_of_score(model, place->score);
    if (model->contest->scoring == SCORING_RUNTIME)
        return (Totals){2,
                        {{_("Cases"), format_score(place->score), unit},
                         {_("Time"), format_seconds(place->time_ms), _("in all")}}};
    return (Totals){1, {{_("Score"), format_score(place->score), unit}}};
}

Totals words_for_row(const Model *model, const Wire__Row *row)
{
    return words_for_place(model, &(Wire__Place){.solved = row->solved,
                                                 .penalty_min = row->penalty_min,
                                                 .score = row->score,
                                                 .time_ms = row->time_ms});
}

Phrase words_for_awards(const Placing *placing)
{
    static const char *const medals[MEDAL_COUNT] = {
        [MEDAL_GOLD] = N_("gold"), [MEDAL_SILVER] = N_("silver"), [MEDAL_BRONZE] = N_("bronze")};
    const char *medal = medals[placing->medal];
    return phrase_of(TONE_GOOD, "%s%s%s", medal ? _(medal) : "",
                     medal && placing->is_group_winner ? ", " : "",
                     placing->is_group_winner ? _("group winner") : "");
}

char *words_as_sentence(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    char capital[8] = {0};
    g_unichar_to_utf8(g_unichar_toupper(g_utf8_get_char(valid)), capital);
    return g_strconcat(capital, *valid ? g_utf8_next_char(valid) : "", NULL);
}

const char *words_for_language(const char *code)
{
    return *code ? code : _("default");
}

char *words_for_kind(const Wire__ProblemSummary *problem)
{
    static const char *const sentences[KIND_COUNT] = {
        [KIND_INTERACTIVE] =
            N_("Interactive: talk through standard input and output; flush each line."),
        [KIND_OUTPUT_ONLY] = N_("Output only: send one file for each test, named after the test."),
        [KIND_RUNNER] = N_("Send the files of a project. It is built, and then run on each case."),
    };
    if (problem->kind < KIND_COUNT && sentences[problem->kind])
        return g_strdup(_(sentences[problem->kind]));
    return g_strdup_printf(_("Read from %s, write to %s."),
                           *problem->input_file ? problem->input_file : _("standard input"),
                           *problem->output_file ? problem->output_file : _("standard output"));
}

const char *words_for_meaning(Verdict verdict)
{
    static const char *const meanings[VERDICT_COUNT] = {
        [VERDICT_WA] = N_("The program ran, but its output is not the right answer."),
        [VERDICT_PE] = N_("The output is not in the form that the statement asks for."),
        [VERDICT_TLE] = N_("The program was too slow, or waited for more input."),
        [VERDICT_MLE] = N_("The program needed more memory than the limit."),
        [VERDICT_OLE] = N_("The program printed far too much."),
        [VERDICT_RTE] = N_("The program crashed, or its exit status was not 0."),
        [VERDICT_SV] = N_("The program asked the system for something that is not allowed."),
        [VERDICT_JE] = N_("The fault is ours and costs you nothing. The jury can see it."),
    };
    return verdict < VERDICT_COUNT && meanings[verdict] ? _(meanings[verdict]) : NULL;
}

Phrase words_for_origin(const Wire__ShelvedFile *file)
{
    if (file->run)
        return phrase_of(TONE_PLAIN, _("run %u on %s"), file->run, file->problem);
    return phrase_of(TONE_PLAIN, _("backed up"));
}

Phrase words_for_own_task(const Wire__Task *task)
{
    bool is_call = task->kind == WIRE__TASK_KIND__HELP;
    if (*task->fault)
        return phrase_of(TONE_ODD, _("Not printed; the staff know"));
    if (task->state == WIRE__TASK_STATE__WAITING)
        return phrase_of(TONE_WAITING, is_call ? _("Your call is waiting") : _("Being printed"));
    if (task->state == WIRE__TASK_STATE__TAKEN)
        return phrase_of(TONE_WAITING,
                         is_call ? _("Somebody is coming") : _("Your pages are coming"));
    return phrase_of(TONE_GOOD, is_call ? _("Your call was seen to") : _("Delivered"));
}

const char *words_for_category(const char *category)
{
    static const char *const built_in[] = {N_("General"), N_("Technical"), N_("Rejudge")};
    int index = *category ? text_index_of(category, built_in, G_N_ELEMENTS(built_in)) : 0;
    return index >= 0 ? _(built_in[index]) : category;
}

/* A verdict's English words, and perhaps a score in brackets. */
static char *translate_attempt(const char *attempt)
{
    const char *score = strstr(attempt, " (") ? strstr(attempt, " (") : strchr(attempt, '\0');
    g_autofree char *verdict = g_strndup(attempt, (gsize)(score - attempt));
    return g_strconcat(*verdict ? _(verdict) : "", score, NULL);
}

const char *words_for_answer(const Wire__Clarification *thread)
{
    if (strcmp(thread->category, "Rejudge") != 0)
        return thread->answer;
    g_autoptr(GString) pattern = g_string_new("^" REJUDGE_NOTICE "$");
    g_string_replace(pattern, "%u", "([0-9]+)", 0);
    g_string_replace(pattern, "%s", "(.+)", 0);
    g_autofree char *valid = g_utf8_make_valid(thread->answer, -1);
    g_auto(GStrv) parts = g_regex_split_simple(pattern->str, valid, 0, 0);
    if (g_strv_length(parts) < 4)
        return thread->answer;
    g_autofree char *was = translate_attempt(parts[2]);
    g_autofree char *is = translate_attempt(parts[3]);
    g_autofree char *notice =
        g_strdup_printf(_(REJUDGE_NOTICE), (unsigned)g_ascii_strtoull(parts[1], NULL, 10), was, is);
    return g_intern_string(notice);
}
