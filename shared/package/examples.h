/* What teams are shown in place of the samples. */
#pragma once

#include "shared/package/reader.h"

/* Adds the dialogue in a file NAME.interaction. */
void examples_add_dialogue(const Reader *reader, const char *name);

/* By the ICPC format's rules for data/sample/. */
void examples_read_icpc(Reader *reader);
