#include "shared/base/spelling.h"

#include <glib.h>
#include <string.h>

#define LONGEST_NAME 48
#define JOINERS " _-"

bool spelling_matches(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, JOINERS);
        b += strspn(b, JOINERS);
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return *a == *b;
    }
}

/* How many letters must be added, dropped, changed or swapped with their neighbour. */
static size_t count_slips(const char *a, const char *b)
{
    size_t slips[LONGEST_NAME + 1][LONGEST_NAME + 1];
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least = MIN(MIN(slips[i - 1][j], slips[i][j - 1]) + 1,
                            slips[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, slips[i - 2][j - 2] + 1);
            slips[i][j] = least;
        }
    }
    return slips[rows][columns];
}

const char *spelling_suggest(const char *word, const char *const *names, size_t count)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    size_t most_slips = MIN(strlen(lower) / 4, 2) + 1;
    size_t fewest = most_slips + 1;
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slips = count_slips(lower, names[i]);
        if (slips < fewest) {
            fewest = slips;
            best = i;
        }
    }
    if (fewest <= most_slips)
        return names[best];
    /* A part of a name, as "freeze" is of "scoreboard_freeze_duration". */
    for (size_t i = 0; strlen(lower) > 3 && i < count; i++)
        if (strstr(names[i], lower) || g_str_has_prefix(lower, names[i]))
            return names[i];
    return NULL;
}
