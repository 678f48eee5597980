/* The commands that agon hands to agon-broker. */
#pragma once

#include "shared/base/command.h"

extern const Command init_command;
extern const Command check_command;
extern const Command kit_command;
extern const Command slips_command;
extern const Command carry_command;
extern const Command serve_command;
extern const Command rehearse_command;
extern const Command standby_command;
extern const Command promote_command;
extern const Command backup_command;
extern const Command rounds_standings_command;
extern const Command export_command;
