/* Finds inline assembly, for contests that refuse it. */
#pragma once

#include "tester/slots/slot_pool.h"

/* Makes gcc leave what it really compiled, after macros, in files that end in .i or .ii. */
#define ASSEMBLY_C_FLAG "-save-temps"

/* Whether a file in the compiler's folder is one to look in. A NUL must follow the bytes. */
bool assembly_may_be_in(Syntax syntax, const char *name, GBytes *content);

/* The first place in such a file, as FILE:LINE; or NULL. Caller frees. */
char *assembly_find(const SlotPool *pool, Syntax syntax, const char *name, GBytes *content);
