/* The mathematics of a statement, as a terminal can show it. */
#pragma once

/* "1 \le a_{i+1} \le 10^{9}" becomes "1 ≤ a_(i+1) ≤ 10⁹". A command that is not known stays as it
 * was written, with its arguments. Caller frees. */
char *tex_to_text(const char *tex);
