/* The dialogs for what a team may need besides judging. */
#pragma once

#include "console/ui/frame/view.h"

void backup_open(View *view);
void printout_open(View *view);
void call_open(View *view);
