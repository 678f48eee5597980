/* A progress bar on standard error. Where that is no terminal, nothing is drawn. */
#pragma once

void progress_show(const char *title, unsigned done, unsigned count);
void progress_clear(void); /* Before anything else is printed. */

/* A bar of so many columns, filled to the fraction. Caller frees. */
char *progress_bar(double fraction, int columns);
