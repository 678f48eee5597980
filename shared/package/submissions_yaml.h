/* submissions/submissions.yaml of the ICPC format, whose patterns make demands on solutions. */
#pragma once

#include "shared/package/reader.h"

/* Changes the labels and languages of the solutions that have been read. Times those that must
 * be fast on only some tests, and gives the set of those that must not be timed on all. */
GHashTable *submissions_yaml_apply(const Reader *reader);
