#include "shared/package/labels.h"

#include "shared/base/spelling.h"

#define PARTIAL "partially_accepted"
#define SCORE_TAG "@EXPECTED_SCORE@: *([0-9.]+)"

static const struct {
    const char *words;
    VerdictSet strict;
    VerdictSet legacy_too;
} labels[] = {
    {"accepted correct main ac", VERDICTS_ACCEPTED, 0},
    {PARTIAL, VERDICTS_ACCEPTED | VERDICTS_REJECTED, 0},
    {"wrong_answer no_output wa", VERDICTS_WRONG, 0},
    {"presentation_error pe", VERDICTS_WRONG, 0},
    {"time_limit_exceeded time_limit tle", VERDICTS_SLOW, VERDICTS_WRONG},
    {"run_time_error run_error rte", VERDICTS_CRASHED, VERDICTS_WRONG | VERDICTS_SLOW},
    {"memory_limit_exceeded memory_limit mle", VERDICT_BIT(VERDICT_MLE), 0},
    {"output_limit_exceeded output_limit ole", VERDICT_BIT(VERDICT_OLE), 0},
    {"compiler_error compile_error compilation_error ce", VERDICT_BIT(VERDICT_CE), 0},
    {"rejected", VERDICTS_REJECTED, 0},
    {"brute_force", VERDICTS_SLOW | VERDICTS_CRASHED, 0},
};

static VerdictSet verdicts_of_word(const char *word, LabelRules rules)
{
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_auto(GStrv) spellings = g_strsplit(labels[i].words, " ", -1);
        for (size_t j = 0; spellings[j]; j++)
            if (spelling_matches(word, spellings[j]))
                return labels[i].strict | (rules == LABELS_LEGACY ? labels[i].legacy_too : 0);
    }
    return 0;
}

VerdictSet label_verdicts(const char *label, LabelRules rules)
{
    g_auto(GStrv) words = g_regex_split_simple(",|[-_]or[-_]", label, G_REGEX_RAW, 0);
    VerdictSet verdicts = 0;
    for (size_t i = 0; words[i]; i++) {
        VerdictSet own = verdicts_of_word(g_strstrip(words[i]), rules);
        if (!own)
            return 0;
        verdicts |= own;
    }
    return verdicts;
}

Score labels_highest_score(const Reader *reader)
{
    /* Reading the solutions reports what is wrong with them. */
    g_autoptr(Findings) unheard = findings_new();
    Reader quiet = *reader;
    quiet.findings = unheard;
    g_auto(GStrv) names = reader_walk(&quiet, "submissions");
    Score highest = 0;
    for (size_t i = 0; names[i]; i++) {
        Asset *file = reader_asset(&quiet, names[i], names[i]);
        g_autofree char *tag = file ? programs_search_file(file, SCORE_TAG) : NULL;
        Score score = 0;
        if (tag && score_parse(tag, &score))
            highest = MAX(highest, score);
        g_clear_pointer(&file, asset_free);
    }
    return highest;
}

static void demand_score(const Reader *reader, const Solution *solution, const char *source,
                         Score least, Score most)
{
    Demand *demand = demand_new(source);
    demand->has_score = true;
    demand->least_score = least;
    demand->most_score = most;
    verify_data_add_demand(reader->verify_data, solution, demand);
}

static void label_score(const Reader *reader, Solution *solution, const char *folder)
{
    g_autofree char *tag = programs_search(solution->program, SCORE_TAG);
    Score score = 0;
    Score full = reader->problem->root->points;
    if (tag && score_parse(tag, &score)) {
        demand_score(reader, solution, "@EXPECTED_SCORE@", score, score);
        solution->expected = VERDICTS_ACCEPTED | VERDICTS_REJECTED;
    } else if (full && spelling_matches(folder, PARTIAL)) {
        demand_score(reader, solution, PARTIAL, 2 * SCORE_ROUNDING, full - 2 * SCORE_ROUNDING);
    }
}

void label_solution(const Reader *reader, Solution *solution, const char *folder, LabelRules rules)
{
    if (reader->problem->is_scored)
        label_score(reader, solution, folder);
    g_autofree char *tag = programs_search(
        solution->program, "@EXPECTED_RESULTS@:[ \\t]*(\\w[-\\w]*\\w( *, *\\w[-\\w]*\\w)*)");
    VerdictSet named = tag ? label_verdicts(tag, LABELS_STRICT) : label_verdicts(folder, rules);
    if (named)
        solution->expected = named;
}
