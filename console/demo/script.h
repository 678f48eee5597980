/* What the demo's simulated teams send: the jury's solutions, right and wrong. */
#pragma once

#include "console/demo/stage.h"
#include "shared/wire/rival.h"

/* Its number decides how it plays, the same way each time. */
Rival *script_start_rival(const DemoContest *stage, const char *login, uint32_t number,
                          RivalStyle style, GError **error);
