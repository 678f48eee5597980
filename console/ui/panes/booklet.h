/* A problem's text and samples, set the same for a screen and for a shell. */
#pragma once

#include "console/ui/page.h"

void booklet_write_text(Page *page, const Wire__ProblemSummary *problem,
                        const Wire__Statement *statement);

/* Such a sample's input holds both sides, and it has no answer. */
bool sample_is_dialogue(const Wire__ProblemSummary *problem, const Wire__Sample *sample);
#define DIALOGUE_TITLE _("Sample %zu: your program reads < and writes >")

/* One below the other and with no borders, for copying. */
void booklet_write_samples(Page *page, const Wire__ProblemSummary *problem,
                           const Wire__Statement *statement);
