/* What an organiser must install on testers, and how to bring it to a LAN with no internet. */
#pragma once

#include "shared/package/contest_files.h"

/* The Language of each that teams may use and that the problems' own programs need, on loan. A
 * contest that names none gets those that testers prove first. */
GPtrArray *compilers_needed(const ContestFiles *folder);

GStrv compilers_packages(const GPtrArray *languages);     /* Each once. */
char *compilers_instructions(const ContestFiles *folder); /* Caller frees. */
