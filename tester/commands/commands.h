/* The commands that agon hands to agon-tester. */
#pragma once

#include "shared/base/command.h"

extern const Command tester_command;
extern const Command judge_command;
extern const Command verify_command;
extern const Command examine_command; /* For agon doctor. */
extern const Command prepare_command; /* For the broker. */
