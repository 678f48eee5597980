#include "console/jury/names.h"

#include "shared/base/text.h"

/* A later broker may know more of them. */
#define NAME_IN(names, number) \
    ((size_t)(number) < G_N_ELEMENTS(names) ? (names)[number] : "unknown")

const char *rejudge_state_name(Wire__RejudgeState state)
{
    static const char *const names[] = {"trying", "ready", "applied", "discarded", "undone"};
    return NAME_IN(names, state);
}

const char *task_kind_name(Wire__TaskKind kind)
{
    static const char *const names[] = {"balloon", "printout", "help"};
    return NAME_IN(names, kind);
}

const char *task_state_name(Wire__TaskState state)
{
    static const char *const names[] = {"waiting", "taken", "done", "void"};
    return NAME_IN(names, state);
}

const char *alert_kind_name(Wire__AlertKind kind)
{
    static const char *const names[] = {"warning", "suspect-test", "room-outage", "second-address"};
    return NAME_IN(names, kind);
}

const char *presence_name(Wire__Presence presence)
{
    static const char *const names[] = {"never connected", "online", "offline"};
    return NAME_IN(names, presence);
}

const char *account_role_name(const Wire__Account *account)
{
    return NAME_IN(role_names, account->role);
}

static int compare_places(const void *a, const void *b)
{
    const Wire__Account *x = *(Wire__Account *const *)a;
    const Wire__Account *y = *(Wire__Account *const *)b;
    if (x->role != y->role)
        return x->role < y->role ? -1 : 1;
    int order = text_compare_naturally(x->room, y->room);
    order = order ? order : text_compare_naturally(x->seat, y->seat);
    return order ? order : text_compare_naturally(x->login, y->login);
}

GPtrArray *accounts_in_order(const Model *model, RoleSet roles)
{
    GPtrArray *accounts = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, model->accounts);
    for (void *account; g_hash_table_iter_next(&all, NULL, &account);)
        if (roles & ROLE_BIT(((const Wire__Account *)account)->role % ROLE_COUNT))
            g_ptr_array_add(accounts, account);
    g_ptr_array_sort(accounts, compare_places);
    return accounts;
}

void backlog_count(QueueCounts *backlog, const Wire__Run *run)
{
    backlog->queued += run->stage == WIRE__STAGE__QUEUED;
    backlog->testing += run->stage == WIRE__STAGE__COMPILING || run->stage == WIRE__STAGE__TESTING;
    backlog->in_review += run->stage == WIRE__STAGE__IN_REVIEW;
}

bool task_is_open(const Wire__Task *task)
{
    return task->state == WIRE__TASK_STATE__WAITING || task->state == WIRE__TASK_STATE__TAKEN;
}

char *task_describe(const Wire__Task *task)
{
    if (task->kind == WIRE__TASK_KIND__BALLOON)
        return g_strconcat(task->problem, *task->color ? ", " : "", task->color,
                           task->is_first ? ", the first solve" : "", NULL);
    return g_strconcat(*task->fault ? "NOT PRINTED: " : "", task->text, *task->fault ? ": " : "",
                       task->fault, NULL);
}

int64_t alert_outage_ms(const Wire__Alert *alert)
{
    return MAX(alert->outage_ms / MS_PER_S, 1) * MS_PER_S;
}
