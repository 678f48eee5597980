#include "shared/package/polygon/polygon.h"

#include <string.h>

/* For the tests that name no group, in a problem that has groups. */
#define OTHER_TESTS "other tests"
#define MAX_GROUPS 1000

typedef struct {
    const Polygon *polygon;
    GHashTable *declared; /* Value by the group's name. */
    GHashTable *members;  /* An array of the tests' numbers, likewise. */
    GHashTable *open;     /* The names of the groups whose dependencies are being added. */
    GHashTable *added;
} Groups;

static Score read_points(const Value *element)
{
    const Value *value = xml_find(element, "points");
    Score points = 0;
    if (value && (!score_parse(value->text, &points) || points < 0))
        value_error(value, "points is \"%s\"; write a number", value->text);
    return points;
}

static const char *group_of(const Value *test)
{
    return xml_find(test, "group") ? xml_text(test, "group") : OTHER_TESTS;
}

static void add_test(const Polygon *polygon, Group *group, uint32_t test)
{
    Score points = read_points(polygon->test_elements->pdata[test]);
    group_add_test(group, test, points);
    group->points += points;
}

static void apply_policy(const Problem *problem, Group *group, const Value *element)
{
    const char *policy = xml_text(element, "points-policy");
    group->stops_at_failure = strcmp(policy, "complete-group") == 0;
    if (!group->stops_at_failure && *policy && strcmp(policy, "each-test") != 0)
        value_error(element,
                    "Agon does not support the points policy \"%s\"; choose "
                    "complete-group or each-test",
                    policy);
    Score sum = group->points;
    Score stated = xml_find(element, "points") ? read_points(element) : sum;
    if (group->stops_at_failure)
        group->points = stated;
    /* A jury may leave either of the two at 0. */
    Score unused = group->stops_at_failure ? sum : stated;
    if (unused && ABS(stated - sum) > SCORE_PER_POINT / 100)
        value_warn(element,
                   "the group %s has %s points and its tests have %s, and it is worth %s; make the "
                   "two agree",
                   group->name, format_score(stated).text, format_score(sum).text,
                   format_score(group->points).text);
    if (xml_find_text(element, "feedback-policy", "none"))
        value_warn(element,
                   "feedback-policy is none, but teams see the score of the group %s as of any "
                   "other; to hide all scores, choose a rule set that does",
                   group->name);
    if (!group->stops_at_failure)
        return;
    /* With a checker that gives percentages, the worst test decides the share. */
    group->aggregation =
        problem->checker_full_points ? AGGREGATION_MIN : AGGREGATION_ALL_OR_NOTHING;
    for (guint i = 0; problem->checker_full_points && i < group->members->len; i++)
        g_array_index(group->members, GroupMember, i).points = group->points;
}

static void add_group(const Groups *groups, const char *name);

/* Adds the groups that this one depends on, and names those that have tests. */
static GStrv add_dependencies(const Groups *groups, const Value *element)
{
    g_autoptr(GPtrArray) names = xml_find_all(element, "dependencies/dependency/group");
    g_autoptr(GStrvBuilder) needs = g_strv_builder_new();
    for (guint i = 0; i < names->len; i++) {
        const Value *name = names->pdata[i];
        if (g_hash_table_contains(groups->open, name->text)) {
            value_error(name, "the group %s depends on itself; remove a dependency", name->text);
        } else if (g_hash_table_contains(groups->members, name->text)) {
            add_group(groups, name->text);
            g_strv_builder_add(needs, name->text);
        } else if (!g_hash_table_contains(groups->declared, name->text)) {
            value_error(name, "there is no group %s; remove the dependency", name->text);
        }
    }
    return g_strv_builder_end(needs);
}

static void add_group(const Groups *groups, const char *name)
{
    if (!g_hash_table_add(groups->added, (void *)name))
        return;
    const Problem *problem = groups->polygon->reader->problem;
    const Value *element = g_hash_table_lookup(groups->declared, name);
    if (!element && g_hash_table_size(groups->declared) && strcmp(name, OTHER_TESTS) != 0)
        value_warn(groups->polygon->root,
                   "<groups> lacks the group %s, so each of its tests scores by itself; add it",
                   name);
    g_hash_table_add(groups->open, (void *)name);
    GStrv needs = add_dependencies(groups, element);
    g_hash_table_remove(groups->open, name);

    Group *group = group_add_group(problem->root, name);
    g_strfreev(group->needs);
    group->needs = needs;
    group->is_subtask = true;
    const GArray *tests = g_hash_table_lookup(groups->members, name);
    for (guint i = 0; i < tests->len; i++)
        add_test(groups->polygon, group, g_array_index(tests, uint32_t, i));
    group->stops_at_failure = false;
    if (element)
        apply_policy(problem, group, element);
    problem->root->points += group->points;
}

static GHashTable *sort_into_groups(const GPtrArray *tests)
{
    GHashTable *members =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < tests->len; i++) {
        const char *name = group_of(tests->pdata[i]);
        if (!g_hash_table_contains(members, name))
            g_hash_table_insert(members, (void *)name, g_array_new(false, false, sizeof i));
        g_array_append_val(g_hash_table_lookup(members, name), i);
    }
    return members;
}

static void add_groups(const Polygon *polygon, const Value *testset, GHashTable *members)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) open = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) elements = xml_find_all(testset, "groups/group");
    for (guint i = 0; i < elements->len; i++) {
        const Value *element = elements->pdata[i];
        const char *name = xml_text(element, "name");
        if (!g_hash_table_insert(declared, (void *)name, (void *)element))
            value_error(element, "there is a second group %s; remove one", name);
        if (!g_hash_table_contains(members, name) && read_points(element))
            value_warn(element,
                       "the group %s has no tests, so nobody gets its points; give it some", name);
    }
    const Groups groups = {polygon, declared, members, open, added};
    for (guint i = 0; i < polygon->test_elements->len; i++)
        add_group(&groups, group_of(polygon->test_elements->pdata[i]));
}

/* Where points are switched on but every test has none, they can only come from the checker. */
static bool checker_gives_points(const Polygon *polygon)
{
    const char *name = xml_text(polygon->root, "assets/checker/source/path");
    g_autoptr(GBytes) source = *name ? reader_bytes(polygon->reader, name, 8 * MIB) : NULL;
    return source && g_regex_match_simple("\\b(quitp|_points)\\b", g_bytes_get_data(source, NULL),
                                          G_REGEX_RAW, 0);
}

void polygon_read_scoring(const Polygon *polygon, const Value *testset)
{
    Problem *problem = polygon->reader->problem;
    if (!xml_find(testset, "tests/test/points") && !xml_find(testset, "groups/group/points")) {
        if (problem->checker_full_points)
            value_warn(testset, "the checker's points are percentages, but no test has points; "
                                "enable points in Polygon");
        return;
    }
    problem->root = group_new("");
    problem->root->stops_at_failure = false;
    g_autoptr(GHashTable) members = sort_into_groups(polygon->test_elements);
    if (g_hash_table_size(members) > MAX_GROUPS)
        value_error(testset, "there are more than %d groups; merge some", MAX_GROUPS);
    else if (xml_find(testset, "tests/test/group"))
        add_groups(polygon, testset, members);
    else
        for (uint32_t i = 0; i < polygon->test_elements->len; i++)
            add_test(polygon, problem->root, i);
    problem->is_scored = problem->root->points > 0 || checker_gives_points(polygon);
    if (!problem->is_scored)
        g_clear_pointer(&problem->root, group_free);
}
