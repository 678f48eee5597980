/* Finds inline assembly, for contests that refuse it. */
#pragma once

#include "shared/problem/language.h"

/* Makes gcc leave what it really compiled, after macros, in files that end in .i or .ii. */
#define ASSEMBLY_C_FLAG "-save-temps"

/* Looks at a file that the compiler left in its folder, if that is one that can tell. Gives the
 * first place as FILE:LINE, or NULL. A NUL must follow the bytes. Caller frees. */
char *assembly_find(Syntax syntax, const char *name, GBytes *content);
