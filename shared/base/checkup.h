/* What `agon doctor` finds: a JSON array of {subject, health, finding, cure}, in which form it also
 * travels from agon-tester. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef json_t Checkup;

void checkup_ok(Checkup *checkup, const char *subject, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A contest can run despite a warning, but not despite a fault. */
typedef enum { AILMENT_WARNING, AILMENT_FAULT } Ailment;
void checkup_ails(Checkup *checkup, Ailment ailment, const char *subject, const char *cure,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

size_t checkup_fault_count(const Checkup *checkup);
void checkup_print(const Checkup *checkup);
