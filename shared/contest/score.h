/* Points, in millionths, so that sums are exact. */
#pragma once

#include "shared/base/units.h"

#include <jansson.h>

typedef int64_t Score;
#define SCORE_PER_POINT INT64_C(1000000)
#define POINTS(count) ((Score)(count)*SCORE_PER_POINT)

/* A decimal number of at most 10^12 points, either way. */
bool score_parse(const char *text, Score *out);
Figure format_score(Score score);         /* 100, 33.33 */
Figure format_score_change(Score change); /* +5, -0.5 */

/* For graders, which have no fixed point. */
double score_to_points(Score score);

/* Part number `index` of `count` parts that are equal but for a millionth, and add up exactly. */
Score score_share(Score total, uint32_t index, uint32_t count);

/* The fraction is a Score too: one point is the whole. */
Score score_scale(Score score, Score fraction);

json_t *score_to_json(Score score); /* A whole number where it is one. */
