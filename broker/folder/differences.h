/* How two versions of the configuration differ, in words for the jury. */
#pragma once

#include "broker/folder/config.h"

/* Appends a line for each difference. */
void differences_describe(GString *lines, const Config *old, const Config *new);
