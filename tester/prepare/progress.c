#include "tester/prepare/progress.h"

#include "shared/base/text.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_COLUMNS 20
#define MAX_TITLE_CHARACTERS 44
#define ERASE_LINE "\r\033[K"

char *progress_bar(double fraction, int columns)
{
    bool has_blocks = g_get_charset(NULL);
    GString *bar = g_string_new(NULL);
    for (int i = 0; i < columns; i++) {
        bool is_filled = i + 0.5 <= fraction * columns;
        g_string_append(bar, has_blocks ? (is_filled ? "█" : "·") : (is_filled ? "#" : "."));
    }
    return g_string_free(bar, false);
}

void progress_show(const char *title, unsigned done, unsigned count)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autofree char *safe = text_defuse(title, -1, TEXT_ONE_LINE);
    g_autofree char *cut =
        g_utf8_substring(safe, 0, MIN(g_utf8_strlen(safe, -1), MAX_TITLE_CHARACTERS));
    g_autofree char *bar = progress_bar((double)done / MAX(count, 1), BAR_COLUMNS);
    fprintf(stderr, ERASE_LINE "%s %u/%u %s", bar, done, count, cut);
}

void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs(ERASE_LINE, stderr);
}
