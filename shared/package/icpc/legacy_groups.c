/* The legacy format: every folder is a group, and a grader gives its result.
 *
 * DOMjudge gives the same keys another meaning: accept_score is for a whole folder and is not
 * inherited, and a folder without settings, as the samples' usually is, does not count. */
#include "shared/package/icpc/groups.h"

#include "shared/base/text.h"
#include "shared/package/checkers.h"
#include "shared/package/labels.h"
#include "shared/problem/tally.h"

#include <string.h>

/* The flags of the default grader. Those that choose among failures change nothing here, since a
 * run has the verdict of its first failed test. */
static const char *const aggregation_flags[] = {[AGGREGATION_SUM] = "sum",
                                                [AGGREGATION_MIN] = "min",
                                                [AGGREGATION_MAX] = "max",
                                                [AGGREGATION_MEAN] = "avg"};
static const char *const strict_flags[] = {"worst_error", "first_error", "no_errors", NULL};

typedef struct {
    const IcpcData *data;
    bool follows_domjudge;
    Group *root;
    GHashTable *groups; /* By folder. */
    bool is_special;    /* Some group passes otherwise than by all of its tests. */
} Tree;

static void tree_free(Tree *tree)
{
    g_clear_pointer(&tree->root, group_free);
    g_hash_table_unref(tree->groups);
    g_free(tree);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

static const char *name_of(const char *folder)
{
    return folder + MIN(strlen(folder), strlen(ICPC_DATA "/"));
}

static bool has_flag(const IcpcSettings *settings, const char *flag)
{
    return !settings->legacy.has_grader &&
           g_strv_contains((const char *const *)settings->legacy.grader_flags, flag);
}

static bool states(const IcpcSettings *settings, const char *key)
{
    const Value *map = settings->document ? settings->document->root : NULL;
    return map && map->kind == VALUE_MAP && value_find(map, key);
}

static bool scores_as_whole(const Tree *tree, const IcpcSettings *settings)
{
    return tree->follows_domjudge && states(settings, "accept_score");
}

static void read_flags(const IcpcData *data, const char *folder, Group *group)
{
    const IcpcSettings *settings = icpc_settings_of_folder(data, folder);
    for (char **flag = settings->legacy.grader_flags; *flag; flag++) {
        int aggregation = text_index_of(*flag, aggregation_flags, G_N_ELEMENTS(aggregation_flags));
        if (aggregation >= 0)
            group->aggregation = aggregation;
        else if (g_strv_contains(strict_flags, *flag))
            group->passing = PASSES_IF_ALL_DO;
        else if (strcmp(*flag, "always_accept") == 0)
            group->passing = PASSES_ALWAYS;
        else if (strcmp(*flag, "accept_if_any_accepted") != 0 &&
                 strcmp(*flag, "ignore_sample") != 0 && settings->document)
            reader_error(data->reader, folder,
                         "the default grader has no flag \"%s\"; correct grader_flags, or write "
                         "grading: custom",
                         *flag);
    }
    if (group->passing != PASSES_ALWAYS && has_flag(settings, "accept_if_any_accepted"))
        group->passing = PASSES_IF_ANY_DOES;
}

static void configure(Tree *tree, const char *folder, Group *group)
{
    const IcpcSettings *settings = icpc_settings_of_folder(tree->data, folder);
    group->stops_at_failure = !settings->legacy.goes_on;
    group->failure_points = settings->legacy.reject_score;
    group->is_ignored =
        strcmp(group->name, "sample") == 0 &&
        (has_flag(icpc_settings_of_folder(tree->data, ICPC_DATA), "ignore_sample") ||
         (tree->follows_domjudge && !settings->document));
    if (settings->legacy.has_grader) {
        group->aggregation = AGGREGATION_GRADER;
        g_strfreev(group->grader_arguments);
        group->grader_arguments = g_strdupv(settings->legacy.grader_flags);
    } else {
        read_flags(tree->data, folder, group);
    }
    tree->is_special |=
        settings->legacy.has_grader || group->is_ignored || group->passing != PASSES_IF_ALL_DO;
}

static Group *group_for(Tree *tree, const char *folder)
{
    Group *group = g_hash_table_lookup(tree->groups, folder);
    if (group)
        return group;
    g_autofree char *parent = g_path_get_dirname(folder);
    group = *name_of(folder) ? group_add_group(group_for(tree, parent), name_of(folder))
                             : group_new("");
    configure(tree, folder, group);
    g_hash_table_insert(tree->groups, g_strdup(folder), group);
    return group;
}

static void add_test(Tree *tree, const IcpcPlace *place)
{
    const IcpcSettings *settings = icpc_settings_of_folder(tree->data, place->folder);
    Group *group = group_for(tree, place->folder);
    bool is_whole = scores_as_whole(tree, settings);
    if (is_whole)
        group->aggregation = AGGREGATION_MIN;
    group_add_test(group, place->test,
                   is_whole || !tree->follows_domjudge ? settings->legacy.accept_score : 0);
}

static Tree *tree_new(const IcpcData *data, const GArray *places, bool follows_domjudge)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){data, follows_domjudge,
                   .groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    tree->root = group_for(tree, ICPC_DATA);
    for (guint i = 0; i < places->len; i++)
        add_test(tree, &g_array_index(places, IcpcPlace, i));
    return tree;
}

/* Sets the group's points, and gives the most that it can score. The range bounds it; so do the
 * tests' points, unless a program of the jury's has a say in them. */
static Score settle_points(const Tree *tree, Group *group)
{
    const Problem *problem = tree->data->reader->problem;
    g_autofree char *folder = g_build_filename(ICPC_DATA, group->name, NULL);
    const IcpcSettings *settings = icpc_settings_of_folder(tree->data, folder);
    bool is_open =
        (problem->validators->len || problem->interactor) && !scores_as_whole(tree, settings);
    bool is_known = group->aggregation != AGGREGATION_GRADER;
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        Score most = member->group ? settle_points(tree, member->group)
                     : is_open     ? SCORE_UNBOUNDED
                                   : MAX(member->points, group->failure_points);
        if (member->group && member->group->is_ignored)
            continue;
        is_known &= most != SCORE_UNBOUNDED;
        g_array_append_vals(marks, &(Mark){VERDICT_AC, most}, 1);
    }
    Score most = MIN(settings->legacy.most_score,
                     is_known ? mark_of_group(group, marks).score : SCORE_UNBOUNDED);
    group->points = most == SCORE_UNBOUNDED ? 0 : MAX(most, 0);
    return most;
}

/* The folders in secret are subtasks if the run's score is their sum, with the samples if those
 * can score. */
static void mark_subtasks(const Tree *tree)
{
    Group *sample = g_hash_table_lookup(tree->groups, ICPC_DATA "/sample");
    const Group *secret = g_hash_table_lookup(tree->groups, ICPC_DATA "/secret");
    if (!secret || tree->root->aggregation != AGGREGATION_SUM ||
        secret->aggregation != AGGREGATION_SUM)
        return;
    for (guint i = 0; i < secret->members->len; i++)
        if (!g_array_index(secret->members, GroupMember, i).group)
            return;
    for (guint i = 0; i < secret->members->len; i++)
        g_array_index(secret->members, GroupMember, i).group->is_subtask = true;
    if (sample && !sample->is_ignored)
        sample->is_subtask = settle_points(tree, sample) != 0;
}

static bool needs_grader(const Group *group)
{
    bool is_needed = group && group->aggregation == AGGREGATION_GRADER;
    for (guint i = 0; group && !is_needed && i < group->members->len; i++)
        is_needed = needs_grader(g_array_index(group->members, GroupMember, i).group);
    return is_needed;
}

static void read_grader(Reader *reader)
{
    g_auto(GStrv) names = reader_list(reader, "graders");
    for (size_t i = 0; names[i]; i++) {
        if (programs_is_litter(reader, names[i]))
            continue;
        if (reader->problem->grader)
            reader_error(reader, names[i], "a problem has one grader at most; remove the others");
        else
            reader->problem->grader = checkers_read_program(reader, names[i]);
    }
    if (!reader->problem->grader)
        reader_error(reader, "graders", "grading is custom, but there is no grader; put it here");
}

/* A package for the format's own tools bounds the whole score with a range. One that does not shows
 * that it is DOMjudge's by the score that it expects of its best solution, or else by its INI. */
static Tree *domjudge_tree(const IcpcData *data, const GArray *places)
{
    const IcpcSettings *top = icpc_settings_of_folder(data, ICPC_DATA);
    const GradingKeys *grading = &data->yaml->grading;
    if (!top->document || states(top, "range") || grading->range || grading->accept_score)
        return NULL;
    g_autoptr(Tree) tree = tree_new(data, places, true);
    settle_points(tree, tree->root);
    Score expected = labels_highest_score(data->reader);
    bool fits = expected ? ABS(expected - tree->root->points) <= SCORE_ROUNDING
                         : reader_has(data->reader, DOMJUDGE_INI);
    return fits && !needs_grader(tree->root) ? g_steal_pointer(&tree) : NULL;
}

static void warn_of_scoring_samples(const Tree *tree)
{
    const Group *sample = g_hash_table_lookup(tree->groups, ICPC_DATA "/sample");
    const IcpcSettings *top = icpc_settings_of_folder(tree->data, ICPC_DATA);
    if (sample && sample->is_subtask && !states(top, "range") && !states(top, "accept_score") &&
        !icpc_settings_of_folder(tree->data, ICPC_DATA "/sample")->document)
        reader_warn(tree->data->reader, ICPC_DATA,
                    "the samples earn points and accept_score is for each test, as the format "
                    "says; if that is meant, write a range in testdata.yaml, and for DOMjudge's "
                    "way add an empty " DOMJUDGE_INI);
}

/* Takes the tree, and gives it or DOMjudge's in its place. */
static Tree *settle_scoring(Tree *tree, const GArray *places, bool is_sound)
{
    Reader *reader = tree->data->reader;
    /* accept_score is only what a test gets if the validator does not say. */
    if (reader->problem->protocol == PROTOCOL_ICPC)
        reader->problem->checker_full_points = SCORE_UNBOUNDED;
    settle_points(tree, tree->root);
    Tree *other = is_sound ? domjudge_tree(tree->data, places) : NULL;
    if (other && other->root->points != tree->root->points) {
        reader_warn(reader, ICPC_DATA,
                    "this is scored as DOMjudge does, with accept_score for a whole folder; for "
                    "the format's way, write a range in testdata.yaml");
        tree_free(tree);
        tree = g_steal_pointer(&other);
    }
    g_clear_pointer(&other, tree_free);
    mark_subtasks(tree);
    warn_of_scoring_samples(tree);
    return tree;
}

void icpc_groups_read_legacy(const IcpcData *data, const GArray *places)
{
    Problem *problem = data->reader->problem;
    unsigned earlier_errors = data->reader->findings->error_count;
    g_autoptr(Tree) tree = tree_new(data, places, false);
    problem->is_scored = data->yaml->types & TYPE_SCORING;
    if (problem->is_scored)
        tree = settle_scoring(tree, places, data->reader->findings->error_count == earlier_errors);
    if (needs_grader(tree->root))
        read_grader(data->reader);
    if (problem->is_scored || tree->is_special)
        problem->root = g_steal_pointer(&tree->root);
}
