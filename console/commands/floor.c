/* Floor work from a shell, for the jury and for volunteers. */
#include "console/commands/commands.h"
#include "console/commands/listing.h"
#include "console/jury/actions.h"
#include "console/jury/names.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

static json_t *task_to_json(const Wire__Task *task)
{
    g_autofree char *what = task_describe(task);
    return json_pack("{sI ss ss so so so so sI so so sb so so so}", "task", (json_int_t)task->id,
                     "kind", task_kind_name(task->kind), "state", task_state_name(task->state),
                     "team", json_text(task->team), "name", json_text(task->team_name), "room",
                     listing_text(task->room), "seat", listing_text(task->seat), "contest_time_ms",
                     (json_int_t)task->contest_ms, "problem", listing_text(task->problem), "color",
                     listing_text(task->color), "first", task->is_first, "what", listing_text(what),
                     "by", listing_text(task->taken_by), "fault", listing_text(task->fault));
}

static bool run_tasks(Invocation *invocation, GError **error)
{
    static const ListingColumn columns[] = {
        {"Task", "task", SHOWN_AS_NUMBER}, {"At", "contest_time_ms", SHOWN_AS_CLOCK},
        {"Room", "room", SHOWN_AS_TEXT},   {"Seat", "seat", SHOWN_AS_TEXT},
        {"Team", "name", SHOWN_AS_TEXT},   {"State", "state", SHOWN_AS_TEXT},
        {"By", "by", SHOWN_AS_TEXT},       {"Kind", "kind", SHOWN_AS_TEXT},
        {"What", "what", SHOWN_AS_TEXT},   {0},
    };
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_TASKS, error);
    if (!client)
        return false;
    const GPtrArray *tasks = client->model->tasks;
    bool wants_all = invocation_has(invocation, "all");
    json_t *rows = json_array();
    for (guint i = 0; i < tasks->len; i++)
        if (wants_all || task_is_open(tasks->pdata[i]))
            json_array_append_new(rows, task_to_json(tasks->pdata[i]));
    listing_report(invocation, "tasks", rows, columns, "There is nothing to do.");
    return true;
}

const Command tasks_command = {
    .name = "jury tasks",
    .summary = "List the balloons, printouts and calls for help",
    .example = "agon jury tasks",
    .options = (const Option[]){{"all", NULL, "Also those that are done"}, {0}},
    .has_json = true,
    .run = run_tasks,
};

static bool run_task(Invocation *invocation, GError **error)
{
    enum { PRINT = WIRE__TASK_STATE__DONE + 1 };
    static const char *const steps[] = {[WIRE__TASK_STATE__WAITING] = "give-back",
                                        [WIRE__TASK_STATE__TAKEN] = "take",
                                        [WIRE__TASK_STATE__DONE] = "done",
                                        [PRINT] = "print"};
    uint32_t id = 0;
    int step = text_index_of(invocation->arguments[1], steps, G_N_ELEMENTS(steps));
    if (!listing_parse_id(invocation->arguments[0], "a task's number; see agon jury tasks", &id,
                          error))
        return false;
    if (step < 0)
        return error_set(error, ERROR_INPUT, "\"%s\" is not take, done, give-back or print",
                         invocation->arguments[1]);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Wire__Reply) reply = listing_call(
        invocation,
        step == PRINT ? action_print_again(arena, id) : action_handle_task(arena, id, step), error);
    if (reply)
        listing_tell(invocation, task_to_json(reply->task), "Task %u is %s.", id,
                     task_state_name(reply->task->state));
    return reply != NULL;
}

const Command task_command = {
    .name = "jury task",
    .usage = "NUMBER take|done|give-back|print",
    .summary = "Take a task, finish it, or print it again",
    .example = "agon jury task 12 done",
    .least_arguments = 2,
    .most_arguments = 2,
    .has_json = true,
    .run = run_task,
};
