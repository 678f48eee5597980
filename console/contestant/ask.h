/* The dialog for a question to the jury. */
#pragma once

#include "console/ui/frame/view.h"

/* It is about the problem in view, unless an unsent draft was about another. */
void ask_open(View *view);
