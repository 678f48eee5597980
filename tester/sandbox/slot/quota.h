/* How much a job has put in its work folder. */
#pragma once

#include "tester/sandbox/slot/census.h"
#include "tester/sandbox/slot/stage.h"

/* A file counts as its length rounded up to this, on every file system. */
#define QUOTA_PAGE_BYTES 4096

/* What is there before the job starts, and is not charged to it. */
StageUsage quota_measure_seeds(const Stage *stage);

/* SANDBOX_OUTPUT_LIMIT, SANDBOX_FOLDER_LIMIT or, if neither was passed, SANDBOX_EXITED.
 * `census` lists the job's processes, and may be NULL. */
SandboxEnding quota_check(Stage *stage, const Census *census);

/* False if a check found the machine's disk full: then the job's ending says nothing about it. */
bool quota_had_room(const Stage *stage, SandboxError *error);
