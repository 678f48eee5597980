/* The news that both sides get from an update, before the model takes it in. */
#pragma once

#include "console/ui/frame/app.h"

void news_of_phase(App *app, const Wire__Update *update);
void news_of_own_runs(App *app, const Wire__Update *update);
