/* The files that a job finds in its work folder. */
#pragma once

#include "shared/problem/problem.h"

/* Both hold Asset. Lends the seeds each file whose place none of them has taken. */
void seeds_add_missing(GPtrArray *seeds, const GPtrArray *files);

/* Adds copies of the files that a program of the jury's may open by name: all but its sources and
 * headers. One with a run script finds its files by itself. */
void seeds_add_data(GPtrArray *seeds, const Program *program, const Language *language);
