/* The dialog that sends a solution. It guesses the file, the problem and the language. */
#pragma once

#include "console/ui/frame/view.h"

void submit_open(View *view);
void submit_open_as_try(View *view);
