/* Floor work: balloons, printouts and calls for help. Balloons follow the public standings, so
 * they tell nothing that the freeze hides. */
#pragma once

#include "broker/ledger/ledger.h"

typedef struct {
    uint32_t id;
    Wire__TaskKind kind;
    Wire__TaskState state;
    const Member *team;
    int problem; /* Of a balloon; else -1. */
    char *text;  /* Or NULL, as are the next two. */
    char *taken_by;
    char *fault;
    int64_t made_unix_ms;
    bool awaits_printer;
} Task;

void task_free(Task *task);

/* By their names in the store. */
bool task_kind_is_known(const char *name);
bool task_state_is_known(const char *name);

void tasks_load(Ledger *ledger);
Task *tasks_find(const Ledger *ledger, uint32_t id); /* Or NULL. */

Task *tasks_add_call(Ledger *ledger, const Member *team, const char *text);
Task *tasks_add_printout(Ledger *ledger, const Member *team, const Wire__Source *file);
GBytes *tasks_printout(const Ledger *ledger, const Task *task); /* Or NULL. */

void tasks_set_state(Ledger *ledger, Task *task, Wire__TaskState state, const Member *author);
void tasks_print_again(Ledger *ledger, Task *task, const Member *author);
void tasks_note_printed(Ledger *ledger, Task *task, const char *fault); /* NULL if it was. */

/* Adds, voids or revives a balloon, as the public standings have the cell now; or all of them. */
void tasks_follow_cell(Ledger *ledger, const Member *team, uint32_t problem);
void tasks_follow_standings(Ledger *ledger);
