/* Runs and pages for standard output, as text and as JSON. */
#pragma once

#include "console/client/model.h"
#include "console/ui/page.h"

#include <jansson.h>

json_t *run_to_json(const Wire__Run *run);
void print_runs(const Model *model, const GPtrArray *runs);

void print_page(const Page *page);

/* A line of standard output, in the colour of its tone if that is a terminal which wants colours.
 */
void print_toned(Tone tone, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For a terminal: writes over the last such text on standard error. An empty one rubs it out. */
void print_progress(const char *text);
