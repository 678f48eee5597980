/* Calls for help, printouts, and handling them. */
#include "broker/requests/sources.h"

#define MAX_PRINTOUT_BYTES (64 * KIB)
#define MAX_PRINTOUT_LINES 1000
#define MAX_RECENT_TASKS 10 /* Of one kind, from one team. */
#define RECENT_MIN 10

static bool check_recent(Call *call, Wire__TaskKind kind, GError **error)
{
    const GPtrArray *tasks = call->ledger->tasks;
    uint32_t count = 0;
    for (guint i = tasks->len; i-- > 0;) {
        const Task *task = tasks->pdata[i];
        if (task->made_unix_ms < call->ledger->now_unix_ms - RECENT_MIN * MS_PER_MIN)
            break;
        if (task->team != call->session->member || task->kind != kind)
            continue;
        if (kind == WIRE__TASK_KIND__HELP && task->state == WIRE__TASK_STATE__WAITING)
            return error_set(error, ERROR_REFUSED, N_("you have called already; raise your hand"));
        count++;
    }
    return count < MAX_RECENT_TASKS ||
           refuse(call, error, ERROR_REFUSED,
                  N_("a team may ask for that {1} times in {2} minutes"),
                  format_count(MAX_RECENT_TASKS).text, format_count(RECENT_MIN).text);
}

static bool handle_call_for_help(Call *call, GError **error)
{
    const char *text = call->request->call_for_help->text;
    if ((*text && !request_check_text(call, text, "call", error)) ||
        !check_recent(call, WIRE__TASK_KIND__HELP, error))
        return false;
    call->reply->task =
        audience_task(&call->audience, tasks_add_call(call->ledger, call->session->member, text));
    return true;
}

static bool check_pages(Call *call, ProtobufCBinaryData content, GError **error)
{
    size_t line_count = 0;
    for (size_t i = 0; i < content.len; i++) {
        if (content.data[i] == '\0')
            return error_set(error, ERROR_INPUT, N_("only text can be printed"));
        line_count += content.data[i] == '\n';
    }
    return line_count <= MAX_PRINTOUT_LINES ||
           refuse(call, error, ERROR_INPUT, N_("a printout may have {1} lines at most"),
                  format_count(MAX_PRINTOUT_LINES).text);
}

static bool handle_print(Call *call, GError **error)
{
    Wire__Source *file = call->request->print;
    if (!call->ledger->settings->print_command)
        return error_set(error, ERROR_REFUSED, N_("this contest has no printer"));
    if (!sources_check(call, &file, 1, MAX_PRINTOUT_BYTES, error) ||
        !check_pages(call, file->content, error) ||
        !check_recent(call, WIRE__TASK_KIND__PRINTOUT, error))
        return false;
    call->reply->task = audience_task(
        &call->audience, tasks_add_printout(call->ledger, call->session->member, file));
    return true;
}

static bool may_handle(const Call *call, const Task *task, GError **error)
{
    const Wire__HandleTask *handle = call->request->handle_task;
    if (handle->prints_again)
        return (task->kind == WIRE__TASK_KIND__PRINTOUT && !task->awaits_printer) ||
               error_set(error, ERROR_REFUSED,
                         "that is no printout that has been through the printer");
    if (handle->state >= WIRE__TASK_STATE__VOID)
        return error_set(error, ERROR_INPUT, "a task can be taken, given back or done");
    if (task->state == WIRE__TASK_STATE__VOID)
        return error_set(error, ERROR_REFUSED, "that balloon is no longer due");
    bool is_anothers = task->state != WIRE__TASK_STATE__WAITING &&
                       g_strcmp0(task->taken_by, call->session->member->login) != 0;
    return handle->state != WIRE__TASK_STATE__TAKEN || !is_anothers ||
           error_set(error, ERROR_REFUSED, "%s has taken it already", task->taken_by);
}

static bool handle_handle_task(Call *call, GError **error)
{
    const Wire__HandleTask *handle = call->request->handle_task;
    Task *task = tasks_find(call->ledger, handle->task);
    if (!task)
        return error_set(error, ERROR_INPUT, "there is no task %u", handle->task);
    if (!may_handle(call, task, error))
        return false;
    if (handle->prints_again)
        tasks_print_again(call->ledger, task, call->session->member);
    else
        tasks_set_state(call->ledger, task, handle->state, call->session->member);
    call->reply->task = audience_task(&call->audience, task);
    return true;
}

const RequestSpec floor_requests[] = {
    {WIRE__REQUEST__BODY_CALL_FOR_HELP, ROLE_BIT(ROLE_TEAM), WIRE__REPLY__BODY_TASK,
     .adds_facts = true, .handle = handle_call_for_help},
    {WIRE__REQUEST__BODY_PRINT, ROLE_BIT(ROLE_TEAM), WIRE__REPLY__BODY_TASK, .adds_facts = true,
     .handle = handle_print},
    {WIRE__REQUEST__BODY_HANDLE_TASK, ROLES_STAFF, WIRE__REPLY__BODY_TASK, .adds_facts = true,
     .handle = handle_handle_task},
    {0},
};
