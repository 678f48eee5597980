#include "shared/package/subtasks.h"

#include "shared/package/name_ranges.h"

#include <string.h>

#define MAX_SUBTASKS 5000 /* Each is compared with all before it. */

typedef struct {
    char *name;
    Score points;
    const Value *tests;
    const Value *needs;
    unsigned scoring; /* Aggregation */
} Subtask;

static const char *const scorings[] = {[AGGREGATION_SUM] = "sum", [AGGREGATION_MIN] = "min"};

static const Key keys[] = {
    {"name", KEY_LINE(Subtask, name)},
    {"points", KEY_POINTS(Subtask, points), .also = "score", .is_required = true},
    {"tests", KEY_VALUE(Subtask, tests), .is_required = true},
    {"needs", KEY_VALUE(Subtask, needs), .also = "depends_on dependencies requires"},
    {"scoring", KEY_ENUM(Subtask, scoring, scorings)},
    {0},
};

static const Test *test_at(const Problem *problem, guint index)
{
    return problem->tests->pdata[index];
}

/* A pattern that fits a folder takes all that is in it. */
static bool choose_matches(const Problem *problem, const char *pattern, bool *is_chosen)
{
    g_autofree char *inside =
        g_strconcat(pattern, g_str_has_suffix(pattern, "/") ? "*" : "/*", NULL);
    g_autoptr(GPatternSpec) as_name = g_pattern_spec_new(pattern);
    g_autoptr(GPatternSpec) as_folder = g_pattern_spec_new(inside);
    bool has_match = false;
    for (guint i = 0; i < problem->tests->len; i++) {
        const char *name = test_at(problem, i)->name;
        if (g_pattern_spec_match_string(as_name, name) ||
            g_pattern_spec_match_string(as_folder, name))
            is_chosen[i] = has_match = true;
    }
    return has_match;
}

static void choose_by_word(const Problem *problem, const Value *value, const char *word,
                           bool *is_chosen)
{
    if (choose_matches(problem, word, is_chosen))
        return;
    /* YAML takes the brackets off [1-5]. */
    bool is_bare_range = g_regex_match_simple("^\\d+-\\d+$", word, 0, 0);
    g_autofree char *pattern = g_strdup_printf(is_bare_range ? "[%s]" : "%s", word);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!name_ranges_expand(value, pattern, names))
        return;
    for (guint i = 0; i < names->len; i++) {
        if (!choose_matches(problem, names->pdata[i], is_chosen)) {
            value_error(value, "no test is called %s; name tests without their endings, as in %s",
                        (const char *)names->pdata[i],
                        test_at(problem, problem->tests->len - 1)->name);
            return;
        }
    }
}

static void add_tests(const Problem *problem, const Value *value, Group *group, bool *is_used)
{
    g_auto(GStrv) words = NULL;
    problem_yaml_read_patterns(value, NULL, &words);
    g_autofree bool *is_chosen = g_new0(bool, problem->tests->len);
    for (size_t i = 0; words && words[i]; i++)
        choose_by_word(problem, value, words[i], is_chosen);
    if (words && !words[0])
        value_error(value, "this subtask has no tests; name some");
    for (guint i = 0; i < problem->tests->len; i++) {
        is_used[i] |= is_chosen[i];
        if (is_chosen[i])
            group_add_test(group, i, group->points);
    }
    if (group->aggregation == AGGREGATION_SUM)
        group_share_points(group);
}

static bool has_member(const Group *root, const char *name)
{
    for (guint i = 0; i < root->members->len; i++)
        if (strcmp(g_array_index(root->members, GroupMember, i).group->name, name) == 0)
            return true;
    return false;
}

static GStrv read_needs(const Group *root, const Value *value)
{
    GStrv needs = g_new0(char *, 1);
    if (value)
        key_read_words(value, NULL, &needs);
    for (size_t i = 0; needs[i]; i++)
        if (!has_member(root, needs[i]))
            value_error(value, "no subtask before this one is called %s; name an earlier one",
                        needs[i]);
    return needs;
}

static void add_subtask(Problem *problem, const Value *value, guint number, bool *is_used)
{
    Subtask subtask = {.scoring = AGGREGATION_MIN};
    keys_read(value, keys, &subtask);
    g_autofree char *name = subtask.name ? subtask.name : g_strdup_printf("%u", number);
    if (has_member(problem->root, name))
        value_error(value, "the name %s is taken; give each subtask its own", name);
    GStrv needs = read_needs(problem->root, subtask.needs);
    Group *group = group_add_group(problem->root, name);
    g_strfreev(group->needs);
    group->needs = needs;
    group->is_subtask = true;
    group->points = subtask.points;
    group->aggregation = subtask.scoring;
    group->stops_at_failure = subtask.scoring == AGGREGATION_MIN;
    problem->root->points += subtask.points;
    if (subtask.tests)
        add_tests(problem, subtask.tests, group, is_used);
}

/* They run first, and count only through the subtasks that have them or need "samples". */
static void add_samples(Problem *problem, bool *is_used)
{
    Group *samples = group_add_group(problem->root, "samples");
    samples->is_ignored = true;
    samples->stops_at_failure = false;
    for (guint i = 0; i < problem->tests->len; i++) {
        is_used[i] = test_at(problem, i)->is_sample;
        if (is_used[i])
            group_add_test(samples, i, 0);
    }
}

static void read_list(Problem *problem, const Value *list)
{
    problem->is_scored = true;
    problem->root = group_new("");
    problem->root->stops_at_failure = false;
    g_autofree bool *is_used = g_new0(bool, problem->tests->len);
    add_samples(problem, is_used);
    for (guint i = 0; i < value_count(list); i++)
        add_subtask(problem, value_at(list, i), i + 1, is_used);
    const bool *unused = memchr(is_used, false, problem->tests->len);
    if (unused)
        value_error(list, "the test %s is in no subtask; add it to one, or remove it",
                    test_at(problem, (guint)(unused - is_used))->name);
}

void subtasks_read(const Reader *reader, const ProblemYaml *yaml)
{
    Problem *problem = reader->problem;
    if (problem->tests->len == 0)
        return;
    if (!yaml->subtasks && (yaml->points || yaml->types & TYPE_SCORING))
        problem_score_by_tests(problem, yaml->points ? yaml->points : POINTS(100));
    if (!yaml->subtasks || !value_expect(yaml->subtasks, VALUE_LIST))
        return;
    if (value_count(yaml->subtasks) > MAX_SUBTASKS) {
        value_error(yaml->subtasks, "there are more than %d subtasks; join some", MAX_SUBTASKS);
        return;
    }
    read_list(problem, yaml->subtasks);
    if (yaml->points && yaml->points != problem->root->points)
        value_error(yaml->subtasks,
                    "the subtasks add up to %s points, not %s; correct them, or remove points",
                    format_score(problem->root->points).text, format_score(yaml->points).text);
}
