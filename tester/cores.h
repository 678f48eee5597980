/* This machine's processor cores. Two threads of one core slow each other, so they count as one. */
#pragma once

#include <stdint.h>

uint32_t cores_count(void);

typedef struct {
    int cpu; /* -1: every core is taken. */
    int fd;  /* Closing it gives the core up. -1 likewise. */
} CoreClaim;

/* A core that no slot has, whichever of this machine's testers it belongs to. */
CoreClaim core_claim(void);
