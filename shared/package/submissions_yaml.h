/* submissions/submissions.yaml of the ICPC format, whose patterns make demands on solutions. */
#pragma once

#include "shared/package/reader.h"

/* Changes the labels and languages of the solutions that have been read. Gives the set of those
 * that must not count for the time limit. */
GHashTable *submissions_yaml_apply(const Reader *reader);
