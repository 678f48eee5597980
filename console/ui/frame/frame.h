/* What surrounds every view: who and when, the tabs, the news line and the key bar. */
#pragma once

#include "console/ui/frame/app.h"

void frame_paint(App *app, Canvas *canvas);

/* What a list of problems or teams says before the start: "The contest starts in 0:12:40." */
char *frame_describe_wait(const App *app);
