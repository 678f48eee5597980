/* What a rehearsal has shown. */
#pragma once

#include "broker/rehearsal/play.h"

#include <jansson.h>

/* Fills in the object that --json prints. True if the contest is ready. */
bool rehearsal_assess(const Play *play, json_t *report);
void rehearsal_print(const json_t *report);
