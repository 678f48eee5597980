/* The format of 2025-09: secret holds either tests or one level of groups. */
#include "shared/package/icpc/groups.h"

#include <string.h>

#define SECRET ICPC_DATA "/secret"

/* The folder in secret that the place lies in, at any depth; or NULL. Caller frees. */
static char *top_folder(const IcpcPlace *place)
{
    if (!g_str_has_prefix(place->folder, SECRET "/"))
        return NULL;
    return g_strndup(place->folder,
                     strlen(SECRET "/") + strcspn(place->folder + strlen(SECRET "/"), "/"));
}

static bool has_groups(const IcpcData *data, const GArray *places)
{
    for (guint i = 0; i < places->len; i++) {
        g_autofree char *folder = top_folder(&g_array_index(places, IcpcPlace, i));
        if (folder && icpc_settings_of_folder(data, folder)->document)
            return true;
    }
    return false;
}

static Group *last_group(const Group *parent)
{
    return parent->members->len
               ? g_array_index(parent->members, GroupMember, parent->members->len - 1).group
               : NULL;
}

static bool is_earlier_group(const Group *secret, const Group *group, const char *name)
{
    for (guint i = 0;
         group != secret && g_array_index(secret->members, GroupMember, i).group != group; i++)
        if (strcmp(g_array_index(secret->members, GroupMember, i).group->name, name) == 0)
            return true;
    return strcmp(name, "sample") == 0;
}

static void read_needs(const Group *secret, Group *group, const Value *value)
{
    key_read_words(value, NULL, &group->needs);
    for (char **name = group->needs; *name; name++)
        if (!is_earlier_group(secret, group, *name))
            value_error(value,
                        "require_pass names %s, which is not an earlier group; write sample or a "
                        "name such as secret/group1",
                        *name);
}

static void share_points(const IcpcData *data, Group *group, bool is_bounded)
{
    for (guint i = 0; i < group->members->len; i++) {
        GroupMember *member = &g_array_index(group->members, GroupMember, i);
        if (member->group)
            return;
        member->points = group->points;
        Test *test = data->reader->problem->tests->pdata[member->test];
        test->needs_score |= !is_bounded;
    }
    if (group->aggregation == AGGREGATION_SUM)
        group_share_points(group);
}

static void configure(const IcpcData *data, const Group *secret, Group *group)
{
    g_autofree char *folder = g_build_filename(ICPC_DATA, group->name, NULL);
    const IcpcSettings *settings = icpc_settings_of_folder(data, folder);
    Score most = settings->max_score != SCORE_UNSTATED ? settings->max_score
                 : group == secret                     ? POINTS(100)
                                                       : SCORE_UNBOUNDED;
    bool is_bounded = most != SCORE_UNBOUNDED;
    group->points = is_bounded ? most : 0;
    group->aggregation = settings->aggregation >= 0 ? (Aggregation)settings->aggregation
                         : group == secret          ? AGGREGATION_SUM
                                                    : AGGREGATION_ALL_OR_NOTHING;
    group->stops_at_failure = group->aggregation != AGGREGATION_SUM;
    group->is_subtask = group != secret && secret->aggregation == AGGREGATION_SUM;
    if (settings->require_pass)
        read_needs(secret, group, settings->require_pass);
    share_points(data, group, is_bounded);
    if (!is_bounded &&
        (group->aggregation == AGGREGATION_ALL_OR_NOTHING || (group != secret && secret->points)))
        reader_error(data->reader, folder,
                     "this group needs a max_score; write it in test_group.yaml");
}

static Group *group_for(const IcpcData *data, Group *secret, const IcpcPlace *place)
{
    g_autofree char *folder = top_folder(place);
    const char *name = folder ? folder + strlen(ICPC_DATA "/") : "";
    Group *last = last_group(secret);
    if (last && strcmp(last->name, name) == 0)
        return last;
    if (!folder || !icpc_settings_of_folder(data, folder)->document)
        reader_error(data->reader, folder ? folder : SECRET,
                     "secret has groups, but these tests are in none; put them in a folder with a "
                     "test_group.yaml");
    return group_add_group(secret, name);
}

static void compare_with_groups(const IcpcData *data, const Group *secret)
{
    Score sum = 0;
    for (guint i = 0; i < secret->members->len; i++)
        sum += g_array_index(secret->members, GroupMember, i).group->points;
    if (secret->aggregation == AGGREGATION_SUM && secret->points && sum != secret->points)
        reader_warn(data->reader, SECRET,
                    "its max_score is %s, but its groups add up to %s%s; make them agree",
                    format_score(secret->points).text, format_score(sum).text,
                    sum > secret->points ? ", and a higher score is a judge error" : "");
}

void icpc_groups_read(const IcpcData *data, const GArray *places)
{
    Problem *problem = data->reader->problem;
    if (!(data->yaml->types & TYPE_SCORING))
        return;
    problem->is_scored = true;
    problem->has_strict_scores = problem->validators->len || problem->interactor;
    problem->root = group_new("");
    Group *sample = group_add_group(problem->root, "sample");
    Group *secret = group_add_group(problem->root, "secret");
    sample->is_ignored = true;
    sample->stops_at_failure = false;
    bool is_grouped = has_groups(data, places);
    for (guint i = 0; i < places->len; i++) {
        const IcpcPlace *place = &g_array_index(places, IcpcPlace, i);
        bool is_secret = g_str_has_prefix(place->folder, SECRET);
        group_add_test(!is_secret   ? sample
                       : is_grouped ? group_for(data, secret, place)
                                    : secret,
                       place->test, 0);
    }
    configure(data, secret, secret);
    for (guint i = 0; is_grouped && i < secret->members->len; i++)
        configure(data, secret, g_array_index(secret->members, GroupMember, i).group);
    problem->root->points = secret->points;
    if (is_grouped)
        compare_with_groups(data, secret);
    if (data->yaml->is_draft && *data->scheme == SCHEME_UNSTATED)
        reader_warn(data->reader, SECRET,
                    "the tests share 100 points, but drafts of the format from before August 2024 "
                    "give 1 for each; write the total as max_score in test_group.yaml");
}
