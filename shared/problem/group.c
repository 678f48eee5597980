#include "shared/problem/group.h"

static void member_clear(void *member)
{
    g_clear_pointer(&((GroupMember *)member)->group, group_free);
}

Group *group_new(const char *name)
{
    Group *group = g_new(Group, 1);
    *group = (Group){.name = g_strdup(name),
                     .members = g_array_new(false, false, sizeof(GroupMember)),
                     .needs = g_new0(char *, 1),
                     .stops_at_failure = true,
                     .grader_arguments = g_new0(char *, 1)};
    g_array_set_clear_func(group->members, member_clear);
    return group;
}

void group_free(Group *group)
{
    g_free(group->name);
    g_array_unref(group->members);
    g_strfreev(group->needs);
    g_strfreev(group->grader_arguments);
    g_free(group);
}

void group_add_test(Group *group, uint32_t test, Score points)
{
    GroupMember member = {.test = test, .points = points};
    g_array_append_val(group->members, member);
}

Group *group_add_group(Group *group, const char *name)
{
    GroupMember member = {.group = group_new(name)};
    g_array_append_val(group->members, member);
    return member.group;
}

void group_share_points(Group *group)
{
    for (guint i = 0; i < group->members->len; i++)
        g_array_index(group->members, GroupMember, i).points =
            score_share(group->points, i, group->members->len);
}

static void add_subtasks(const Group *group, GPtrArray *subtasks)
{
    if (group->is_subtask)
        g_ptr_array_add(subtasks, (void *)group);
    for (guint i = 0; !group->is_subtask && i < group->members->len; i++)
        if (g_array_index(group->members, GroupMember, i).group)
            add_subtasks(g_array_index(group->members, GroupMember, i).group, subtasks);
}

GPtrArray *group_subtasks(const Group *group)
{
    GPtrArray *subtasks = g_ptr_array_new();
    add_subtasks(group, subtasks);
    return subtasks;
}

Score group_test_points(const Group *group, uint32_t test)
{
    Score most = 0;
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        Score points = member->group          ? group_test_points(member->group, test)
                       : member->test == test ? member->points
                                              : 0;
        most = MAX(most, points);
    }
    return most;
}
