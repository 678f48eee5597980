/* Runs for standard output, as text and as JSON. */
#pragma once

#include "console/model.h"

#include <jansson.h>

json_t *run_to_json(const Wire__Run *run);
void print_runs(const Model *model, const GPtrArray *runs);
