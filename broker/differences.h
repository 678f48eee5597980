/* How two versions of the configuration differ, in words for the jury. */
#pragma once

#include "broker/edition.h"

/* Appends a line for each difference. */
void differences_describe(GString *lines, const Edition *old, const Edition *new);
