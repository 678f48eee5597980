/* The data/ folder of an ICPC package. */
#pragma once

#include "shared/package/icpc/settings.h"

#define ICPC_DATA "data"

/* A test as the package lists it. Links to the same files are one test in several places. */
typedef struct {
    char *folder; /* As in "data/secret/small". */
    uint32_t test;
} IcpcPlace;

/* Adds the tests, and gives their places in judging order. */
GArray *icpc_tests_read(const IcpcData *data);
