/* This machine's processor cores. Two threads of one core slow each other, so they count as one. */
#pragma once

#include <sched.h>
#include <stdint.h>

/* One of the allowed processors for each core. The folder is /sys/devices/system/cpu. */
cpu_set_t cores_among(cpu_set_t allowed, const char *topology_dir);

uint32_t cores_count(void); /* Of those that we may run on. */

typedef struct {
    int cpu; /* -1: every core is taken. */
    int fd;  /* Closing it gives the core up. -1 likewise. */
} CoreClaim;

/* A core that no slot has, whichever of this machine's testers it belongs to. */
CoreClaim core_claim(void);
