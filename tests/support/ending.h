/* Brings a rig's contest to its end. */
#pragma once

#include "tests/support/contest_rig.h"

void rig_end_contest(Rig *rig);
