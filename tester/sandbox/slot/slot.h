/* A slot: the process that confines, starts and watches one job after another. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tester/sandbox/slot/identity.h"
#include "tester/sandbox/slot/stage.h"
#include "tester/sandbox/slot/toolchain.h"

typedef struct {
    SandboxLayers layers;
    bool shows_sizes; /* See sandbox_shows_sizes. */
    JobUser identity;
    PathList toolchain;
    Stage stage;
    int null_fd;
    int keeper_fd; /* Readable once the keeper is gone. */
} SlotProcess;

typedef struct {
    const SandboxJob *job;
    int collect_fd; /* The job's collect_dir, or -1. */
    int stop_fd;    /* The job is stopped when this becomes readable. May be -1. */
} SlotOrder;

/* On success it returns in a new process, which is the slot. The calling process stays behind as
 * its keeper, and exits when and as the slot does. */
bool slot_enter(SlotProcess *slot, const SandboxConfig *config, SandboxError *error);
bool slot_run(SlotProcess *slot, const SlotOrder *order, SandboxResult *result,
              SandboxError *error);
void slot_leave(SlotProcess *slot);
