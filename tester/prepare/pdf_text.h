/* Text for a terminal, from the words of a PDF and their places. pdftotext's own text keeps the
 * page's lines, which are too long, and writes 10⁹ as 109. */
#pragma once

/* From the output of `pdftotext -bbox`: a line for each paragraph or row of a table. Caller frees.
 */
char *pdf_text_from_boxes(const char *boxes);
