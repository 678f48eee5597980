/* The checks of `agon doctor`. Each adds what it finds to the visit's checkup. */
#pragma once

#include "shared/base/checkup.h"

typedef enum { MACHINE_LAB, MACHINE_TESTER, MACHINE_JURY, MACHINE_COUNT } Machine;

typedef struct {
    Machine machine;
    const char *contest; /* Its folder, or NULL. */
    Checkup *checkup;
} DoctorRun;

/* machine.c */
void check_terminal(const DoctorRun *visit);
void check_home(const DoctorRun *visit);
void check_clock(const DoctorRun *visit);
void check_disk(const DoctorRun *visit);
void check_descriptors(const DoctorRun *visit);

/* programs.c */
void check_versions(const DoctorRun *visit);
void check_judging(const DoctorRun *visit);
void check_broker(const DoctorRun *visit);
