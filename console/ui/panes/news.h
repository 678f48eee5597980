/* The news that both sides get from an update, before the model takes it in. */
#pragma once

#include "console/ui/frame/desk.h"

void news_of_phase(Desk *desk, const Wire__Update *update);
void news_of_own_runs(Desk *desk, const Wire__Update *update);
