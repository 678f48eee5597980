#include "broker/ledger/tasks.h"

#include "broker/ledger/runs.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/text.h"

static const char *const kind_names[] = {
    [WIRE__TASK_KIND__BALLOON] = "balloon",
    [WIRE__TASK_KIND__PRINTOUT] = "printout",
    [WIRE__TASK_KIND__HELP] = "help",
};
static const char *const state_names[] = {
    [WIRE__TASK_STATE__WAITING] = "waiting",
    [WIRE__TASK_STATE__TAKEN] = "taken",
    [WIRE__TASK_STATE__DONE] = "done",
    [WIRE__TASK_STATE__VOID] = "void",
};

void task_free(Task *task)
{
    g_free(task->text);
    g_free(task->taken_by);
    g_free(task->fault);
    g_free(task);
}

bool task_kind_is_known(const char *name)
{
    return text_index_of(name, kind_names, G_N_ELEMENTS(kind_names)) >= 0;
}

bool task_state_is_known(const char *name)
{
    return text_index_of(name, state_names, G_N_ELEMENTS(state_names)) >= 0;
}

static void *cell_key(const Ledger *ledger, const Member *team, uint32_t problem)
{
    return GSIZE_TO_POINTER((size_t)team->index * ledger->problems->len + problem);
}

static void set_awaits_printer(Ledger *ledger, Task *task, bool awaits)
{
    if (awaits && !task->awaits_printer)
        g_queue_push_tail(&ledger->print_queue, task);
    if (!awaits && task->awaits_printer)
        g_queue_remove(&ledger->print_queue, task);
    task->awaits_printer = awaits;
}

static Task *enter(Ledger *ledger, Task fields)
{
    Task *task = g_memdup2(&fields, sizeof fields);
    set_awaits_printer(ledger, task, task->kind == WIRE__TASK_KIND__PRINTOUT);
    g_ptr_array_add(ledger->tasks, task);
    if (task->kind == WIRE__TASK_KIND__BALLOON)
        g_hash_table_insert(ledger->balloons, cell_key(ledger, task->team, task->problem), task);
    return task;
}

static void load_changes(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT task, state, author, awaits_printer, fault FROM task_changes ORDER BY rowid");
    while (rows_next(rows)) {
        Task *task = tasks_find(ledger, rows_count(rows, 0));
        if (!task)
            continue;
        task->state =
            MAX(text_index_of(rows_text(rows, 1), state_names, G_N_ELEMENTS(state_names)), 0);
        wire_read_text(&task->taken_by, rows_text(rows, 2));
        set_awaits_printer(ledger, task, rows_number(rows, 3));
        wire_read_text(&task->fault, rows_text(rows, 4));
    }
}

void tasks_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store, "SELECT id, kind, team, problem, text, made_unix_ms FROM tasks ORDER BY id");
    while (rows_next(rows)) {
        int kind = text_index_of(rows_text(rows, 1), kind_names, G_N_ELEMENTS(kind_names));
        const Member *team = ledger_member(ledger, rows_text(rows, 2));
        int problem = ledger_problem_by_id(ledger, rows_text(rows, 3));
        if (team && kind >= 0 && (kind != WIRE__TASK_KIND__BALLOON || problem >= 0))
            enter(ledger, (Task){.id = rows_count(rows, 0),
                                 .kind = kind,
                                 .team = team,
                                 .problem = problem,
                                 .text = g_strdup(rows_text(rows, 4)),
                                 .made_unix_ms = rows_number(rows, 5)});
    }
    load_changes(ledger);
}

Task *tasks_find(const Ledger *ledger, uint32_t id)
{
    return ledger_find(ledger->tasks, id);
}

static Task *add(Ledger *ledger, Task fields, const char *digest)
{
    const Problem *problem = fields.problem < 0 ? NULL : ledger->problems->pdata[fields.problem];
    fields.made_unix_ms = ledger->now_unix_ms;
    fields.id = (uint32_t)store_write(
        ledger->store,
        "INSERT INTO tasks (kind, team, problem, text, digest, made_unix_ms)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        TEXT(kind_names[fields.kind]), TEXT(fields.team->login), TEXT(problem ? problem->id : NULL),
        TEXT(fields.text), TEXT(digest), NUMBER(fields.made_unix_ms));
    Task *task = enter(ledger, fields);
    news_add(&ledger->news, NEWS_TASKS, task);
    return task;
}

Task *tasks_add_call(Ledger *ledger, const Member *team, const char *text)
{
    Task call = {.kind = WIRE__TASK_KIND__HELP, .team = team, .problem = -1};
    call.text = g_strdup(text);
    return add(ledger, call, NULL);
}

Task *tasks_add_printout(Ledger *ledger, const Member *team, const Wire__Source *file)
{
    Task printout = {.kind = WIRE__TASK_KIND__PRINTOUT, .team = team, .problem = -1};
    printout.text = g_strdup(file->name);
    return add(ledger, printout, runs_keep_source(ledger, file).hex);
}

GBytes *tasks_printout(const Ledger *ledger, const Task *task)
{
    g_autoptr(Rows) rows =
        store_read(ledger->store, "SELECT digest FROM tasks WHERE id = ?", NUMBER(task->id));
    return rows_next(rows) ? runs_source(ledger, rows_text(rows, 0)) : NULL;
}

static void record_change(Ledger *ledger, const Task *task)
{
    store_write(
        ledger->store,
        "INSERT INTO task_changes (task, state, author, awaits_printer, fault, changed_unix_ms)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        NUMBER(task->id), TEXT(state_names[task->state]), TEXT(task->taken_by),
        NUMBER(task->awaits_printer), TEXT(task->fault), NUMBER(ledger->now_unix_ms));
    news_add(&ledger->news, NEWS_TASKS, task);
}

void tasks_set_state(Ledger *ledger, Task *task, Wire__TaskState state, const Member *author)
{
    task->state = state;
    wire_read_text(&task->taken_by, author ? author->login : NULL);
    record_change(ledger, task);
}

void tasks_print_again(Ledger *ledger, Task *task, const Member *author)
{
    set_awaits_printer(ledger, task, true);
    g_clear_pointer(&task->fault, g_free);
    tasks_set_state(ledger, task, WIRE__TASK_STATE__WAITING, author);
}

void tasks_note_printed(Ledger *ledger, Task *task, const char *fault)
{
    set_awaits_printer(ledger, task, false);
    wire_read_text(&task->fault, fault);
    g_autoptr(StoreWork) work = store_begin_work(ledger->store, "the notes of what was printed");
    if (work)
        record_change(ledger, task);
}

static bool has_balloons(const Ledger *ledger, uint32_t problem)
{
    return timekeeping_phase(ledger) < PHASE_ENDED &&
           (ledger->has_volunteers || ((const Problem *)ledger->problems->pdata[problem])->color);
}

void tasks_follow_cell(Ledger *ledger, const Member *team, uint32_t problem)
{
    bool is_solved = standings_cell(ledger->public_standings, team->index, problem)->is_solved;
    Task *balloon = g_hash_table_lookup(ledger->balloons, cell_key(ledger, team, problem));
    bool is_due = !balloon && is_solved && has_balloons(ledger, problem);
    bool is_outdated = balloon && balloon->state != WIRE__TASK_STATE__DONE &&
                       is_solved == (balloon->state == WIRE__TASK_STATE__VOID);
    g_autoptr(StoreWork) work =
        is_due || is_outdated ? store_begin_work(ledger->store, "balloons") : NULL;
    if (!work)
        return;
    if (is_due)
        add(ledger, (Task){.kind = WIRE__TASK_KIND__BALLOON, .team = team, .problem = (int)problem},
            NULL);
    else
        tasks_set_state(ledger, balloon,
                        is_solved ? WIRE__TASK_STATE__WAITING : WIRE__TASK_STATE__VOID, NULL);
}

void tasks_follow_standings(Ledger *ledger)
{
    if (!ledger_has_room(ledger))
        return;
    for (guint team = 0; team < ledger->members->len; team++)
        for (uint32_t problem = 0; problem < ledger->problems->len; problem++)
            tasks_follow_cell(ledger, ledger->members->pdata[team], problem);
}
