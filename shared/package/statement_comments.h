/* Comments in statements, which are the jury's own business. Each function gives the text without
 * them, in time that is linear in its length. A comment that is never closed hides all the rest,
 * and sets `out_is_cut`. Caller frees. */
#pragma once

#include <stdbool.h>

typedef char *CommentRemover(const char *text, bool *out_is_cut);

/* HTML comments, and link definitions that no link uses, such as [//]: # (text). Code stays. */
CommentRemover statement_comments_remove_markdown;
CommentRemover statement_comments_remove_html;
/* %, \iffalse and the environment comment. Verbatim text stays. */
CommentRemover statement_comments_remove_latex;
/* The same but for %, which a converter drops itself, and which also joins lines. */
CommentRemover statement_comments_remove_latex_blocks;
