#include "broker/commands/commands.h"

int main(int argc, char **argv)
{
    static const Command *const commands[] = {&init_command,
                                              &kit_command,
                                              &slips_command,
                                              &carry_command,
                                              &check_command,
                                              &serve_command,
                                              &rehearse_command,
                                              &standby_command,
                                              &promote_command,
                                              &backup_command,
                                              &rounds_standings_command,
                                              &export_command,
                                              NULL};
    return command_main(commands, argc, argv);
}
