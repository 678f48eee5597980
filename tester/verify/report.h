/* A review, for people and for scripts. */
#pragma once

#include "tester/verify/review.h"

#include <jansson.h>

void report_print(const Review *review);
json_t *report_to_json(const Review *review);
