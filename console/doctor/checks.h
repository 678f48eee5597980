/* The checks of `agon doctor`. Each adds what it finds to the visit's checkup. */
#pragma once

#include "shared/base/checkup.h"

typedef enum { MACHINE_LAB, MACHINE_TESTER, MACHINE_JURY, MACHINE_COUNT } Machine;

typedef struct {
    Machine machine;
    const char *contest; /* Its folder, or NULL. */
    Checkup *checkup;
} Visit;

/* machine.c */
void check_terminal(const Visit *visit);
void check_home(const Visit *visit);
void check_clock(const Visit *visit);
void check_disk(const Visit *visit);
void check_descriptors(const Visit *visit);

/* programs.c */
void check_versions(const Visit *visit);
void check_judging(const Visit *visit);
void check_broker(const Visit *visit);
