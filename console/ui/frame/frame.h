/* What surrounds every view: who and when, the tabs, the news line and the key bar. */
#pragma once

#include "console/ui/frame/desk.h"

void frame_paint(Desk *desk, Canvas *canvas);

/* What a list of problems or teams says before the start: "The contest starts in 0:12:40." */
char *frame_describe_wait(const Desk *desk);
