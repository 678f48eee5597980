#include "shared/contest/score.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool score_parse(const char *text, Score *out)
{
    char *end = NULL;
    double points = g_ascii_strtod(text, &end);
    if (end == text || end[strspn(end, " \t\r\n")] || !(fabs(points) <= 1e12))
        return false;
    *out = llround(points * SCORE_PER_POINT);
    return true;
}

Figure format_score(Score score)
{
    Figure figure;
    double points = ABS(score) < SCORE_PER_POINT / 200 ? 0 : score_to_points(score); /* Never -0. */
    size_t length = g_snprintf(figure.text, sizeof figure.text, "%.2f", points);
    while (figure.text[length - 1] == '0')
        figure.text[--length] = '\0';
    if (figure.text[length - 1] == '.')
        figure.text[length - 1] = '\0';
    return figure;
}

Figure format_score_change(Score change)
{
    Figure figure;
    g_snprintf(figure.text, sizeof figure.text, "%s%s", change > 0 ? "+" : "",
               format_score(change).text);
    return figure;
}

double score_to_points(Score score)
{
    return (double)score / SCORE_PER_POINT;
}

Score score_share(Score total, uint32_t index, uint32_t count)
{
    return total / count + (index < total % count);
}

Score score_scale(Score score, Score fraction)
{
    return llroundl((long double)score * (long double)fraction / SCORE_PER_POINT);
}

json_t *score_to_json(Score score)
{
    return score % SCORE_PER_POINT ? json_real(score_to_points(score))
                                   : json_integer(score / SCORE_PER_POINT);
}
