/* Judges programs on this machine alone, with every slot of a slot pool. */
#pragma once

#include "shared/problem/plan.h"
#include "tester/slots/slot_pool.h"

typedef struct Batch Batch;

Batch *batch_new(SlotPool *pool);
void batch_free(Batch *batch); /* Ends the jobs that still run. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* Borrows both. Programs are started in the order in which they were added. */
void batch_add(Batch *batch, const Problem *problem, const Program *program);

/* Starts the work, and waits for the program's judging, which stays the batch's. */
const Judging *batch_await(Batch *batch, const Program *program);
