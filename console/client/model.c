#include "console/client/model.h"

#include "shared/contest/clock.h"
#include "shared/problem/problem.h"
#include "shared/wire/board.h"
#include "shared/wire/convert_language.h"

#include <stdlib.h>

/* In one update. For more, sorting all is quicker than moving each. */
#define MAX_MOVED_ROWS 100

/* Every message that is kept in a list has its id as its first field. */
static uint32_t id_of(const void *item)
{
    const ProtobufCMessage *message = item;
    return G_STRUCT_MEMBER(const uint32_t, item, message->descriptor->fields[0].offset);
}

/* Where the id is, or would go. */
static guint place_of(const GPtrArray *list, uint32_t id)
{
    guint low = 0;
    for (guint high = list->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (id_of(list->pdata[middle]) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const void *find(const GPtrArray *list, uint32_t id)
{
    guint place = place_of(list, id);
    return place < list->len && id_of(list->pdata[place]) == id ? list->pdata[place] : NULL;
}

static void put(GPtrArray *list, void *item)
{
    guint place = place_of(list, id_of(item));
    if (find(list, id_of(item))) {
        wire_free(list->pdata[place]);
        list->pdata[place] = item;
    } else {
        g_ptr_array_insert(list, (gint)place, item);
    }
}

static void row_free(void *row)
{
    free(((Wire__Row *)row)->cells);
    ((Wire__Row *)row)->cells = NULL;
    ((Wire__Row *)row)->n_cells = 0;
    wire_free(row);
}

Model *model_new(void)
{
    Model *model = g_new(Model, 1);
    *model = (Model){
        .languages = language_list_new(),
        .runs = g_ptr_array_new_with_free_func(wire_free),
        .clarifications = g_ptr_array_new_with_free_func(wire_free),
        .rejudges = g_ptr_array_new_with_free_func(wire_free),
        .rulings = g_ptr_array_new_with_free_func(wire_free),
        .tasks = g_ptr_array_new_with_free_func(wire_free),
        .log = g_ptr_array_new_with_free_func(wire_free),
        .accounts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, wire_free),
        .standings = g_array_new(false, false, sizeof(Placing)),
        .rows = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, row_free),
        .cells = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                       wire_free),
    };
    return model;
}

void model_free(Model *model)
{
    wire_free(model->contest);
    wire_free(model->health);
    g_ptr_array_unref(model->languages);
    g_ptr_array_unref(model->runs);
    g_ptr_array_unref(model->clarifications);
    g_ptr_array_unref(model->rejudges);
    g_ptr_array_unref(model->rulings);
    g_ptr_array_unref(model->tasks);
    g_ptr_array_unref(model->log);
    g_hash_table_unref(model->accounts);
    g_array_unref(model->standings);
    g_hash_table_unref(model->rows);
    g_hash_table_unref(model->cells);
    g_free(model);
}

static void forget_items(Model *model)
{
    g_ptr_array_set_size(model->runs, 0);
    g_ptr_array_set_size(model->clarifications, 0);
    g_ptr_array_set_size(model->rejudges, 0);
    g_ptr_array_set_size(model->rulings, 0);
    g_ptr_array_set_size(model->tasks, 0);
    g_ptr_array_set_size(model->log, 0);
    g_hash_table_remove_all(model->accounts);
    g_array_set_size(model->standings, 0);
    g_hash_table_remove_all(model->rows);
    g_hash_table_remove_all(model->cells);
    g_clear_pointer(&model->health, wire_free);
}

static void take_contest(Model *model, Wire__Contest *contest, int64_t mono_ms)
{
    wire_free(model->contest);
    model->contest = contest;
    model->contest_mono_ms = mono_ms;
    g_ptr_array_unref(model->languages);
    model->languages = languages_from_wire(contest);
}

/* Takes the cell, and gives the one copy of it. */
static Wire__Cell *share_cell(Model *model, Wire__Cell *cell)
{
    if (model->cuts_solve_times)
        cell->solved_contest_ms -= cell->solved_contest_ms % MS_PER_MIN;
    g_autoptr(GBytes) packed = wire_pack(cell);
    Wire__Cell *known = g_hash_table_lookup(model->cells, packed);
    if (known)
        wire_free(cell);
    else
        g_hash_table_insert(model->cells, g_steal_pointer(&packed), cell);
    return known ? known : cell;
}

static void move_placing(Model *model, const Wire__Row *row)
{
    const Placing *before = model_placing(model, row->team);
    if (before)
        g_array_remove_index(model->standings,
                             (guint)(before - (const Placing *)model->standings->data));
    ranking_insert(model->standings, board_placing(row));
}

static void list_placings(Model *model)
{
    g_array_set_size(model->standings, 0);
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, model->rows);
    for (void *item; g_hash_table_iter_next(&rows, NULL, &item);) {
        Placing placing = board_placing(item);
        g_array_append_val(model->standings, placing);
    }
}

static void take_rows(Model *model, const Wire__Update *update)
{
    bool are_few = update->n_rows <= MAX_MOVED_ROWS;
    for (size_t i = 0; i < update->n_rows; i++) {
        Wire__Row *row = update->rows[i];
        board_unpack_cells(row);
        for (size_t j = 0; j < row->n_cells; j++)
            row->cells[j] = share_cell(model, row->cells[j]);
        if (are_few)
            move_placing(model, row);
        g_hash_table_replace(model->rows, row->team, row);
    }
    if (!are_few)
        list_placings(model);
}

void model_apply(Model *model, Wire__Update *update, int64_t mono_ms)
{
    model->revision++;
    model->board_revision += update->is_snapshot || update->contest || update->n_rows;
    if (update->is_snapshot)
        forget_items(model);
    if (update->contest)
        take_contest(model, g_steal_pointer(&update->contest), mono_ms);
    if (update->health) {
        wire_free(model->health);
        model->health = g_steal_pointer(&update->health);
    }
    for (size_t i = 0; i < update->n_runs; i++)
        put(model->runs, update->runs[i]);
    for (size_t i = 0; i < update->n_clarifications; i++)
        put(model->clarifications, update->clarifications[i]);
    for (size_t i = 0; i < update->n_rejudges; i++)
        put(model->rejudges, update->rejudges[i]);
    for (size_t i = 0; i < update->n_rulings; i++)
        put(model->rulings, update->rulings[i]);
    for (size_t i = 0; i < update->n_tasks; i++)
        put(model->tasks, update->tasks[i]);
    for (size_t i = 0; i < update->n_log; i++)
        put(model->log, update->log[i]);
    for (size_t i = 0; i < update->n_accounts; i++)
        g_hash_table_replace(model->accounts, update->accounts[i]->login, update->accounts[i]);
    take_rows(model, update);
    if (model->contest && (update->is_snapshot || update->n_rows))
        board_rank(model->contest, model->standings);
    update->n_runs = update->n_clarifications = update->n_rejudges = update->n_rulings =
        update->n_rows = 0;
    update->n_tasks = update->n_log = update->n_accounts = 0;
}

int64_t model_contest_ms(const Model *model, int64_t mono_ms)
{
    const Wire__Contest *contest = model->contest;
    return contest->now_contest_ms +
           (contest->has_start && !contest->is_paused ? mono_ms - model->contest_mono_ms : 0);
}

const Wire__Run *model_run(const Model *model, uint32_t id)
{
    return find(model->runs, id);
}

const Wire__Clarification *model_clarification(const Model *model, uint32_t id)
{
    return find(model->clarifications, id);
}

const Wire__Rejudge *model_rejudge(const Model *model, uint32_t id)
{
    return find(model->rejudges, id);
}

const Wire__Task *model_task(const Model *model, uint32_t id)
{
    return find(model->tasks, id);
}

const Placing *model_placing(const Model *model, const char *login)
{
    const Wire__Row *row = g_hash_table_lookup(model->rows, login);
    for (guint i = 0; row && i < model->standings->len; i++)
        if (g_array_index(model->standings, Placing, i).item == row)
            return &g_array_index(model->standings, Placing, i);
    return NULL;
}

int model_problem_index(const Model *model, const char *label)
{
    for (size_t i = 0; i < model->contest->n_problems; i++)
        if (g_ascii_strcasecmp(model->contest->problems[i]->label, label) == 0)
            return (int)i;
    return -1;
}

const Wire__ProblemSummary *model_problem(const Model *model, const char *label)
{
    return model_problem_at(model, model_problem_index(model, label));
}

const Wire__ProblemSummary *model_problem_at(const Model *model, int index)
{
    const Wire__Contest *contest = model->contest;
    return index >= 0 && (size_t)index < contest->n_problems ? contest->problems[index] : NULL;
}

Wire__Limits model_limits(const Wire__ProblemSummary *problem)
{
    return problem->limits ? *problem->limits : (Wire__Limits)WIRE__LIMITS__INIT;
}

bool model_is_frozen(const Model *model)
{
    const Wire__Contest *contest = model->contest;
    return contest->phase >= PHASE_FROZEN && contest->has_freeze && !contest->is_thawed;
}

bool model_has_results(const Model *model)
{
    return model->contest->phase >= PHASE_THAWED && !model_is_frozen(model);
}

bool model_counts_points(const Model *model, const Wire__ProblemSummary *problem)
{
    Scoring scoring = model->contest->scoring;
    /* Only a runner's score is the number of cases passed. */
    return problem && scoring != SCORING_ICPC &&
           (scoring != SCORING_RUNTIME || problem->kind == KIND_RUNNER);
}

bool model_shows_score(const Model *model, const Wire__Run *run)
{
    return run->has_score && !verdict_is_pending(run->verdict) && run->verdict != VERDICT_CE &&
           model_counts_points(model, model_problem(model, run->problem));
}

size_t model_count_subtasks(const Model *model, const Wire__Run *run)
{
    size_t count = run->n_subtask_scores;
    /* The problem may have been reloaded with other subtasks since the run was judged. */
    return count > 1 && model_shows_score(model, run) &&
                   count == model_problem(model, run->problem)->n_subtasks
               ? count
               : 0;
}

const char *model_language_name(const Model *model, const char *id)
{
    const Language *language = language_find(model->languages, id);
    return language ? language->name : id;
}
