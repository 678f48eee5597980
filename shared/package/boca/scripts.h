/* The compile and run scripts of a BOCA package. Agon runs neither, so it must know that they only
 * build a submission and run it on a test, as BOCA's own do. */
#pragma once

#include "shared/package/reader.h"

/* Reports the first line of the script that does more. */
void boca_script_check(const Reader *reader, const char *name, const char *text);
