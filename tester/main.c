#include "tester/commands/commands.h"

int main(int argc, char **argv)
{
    static const Command *const commands[] = {&tester_command,  &judge_command,   &verify_command,
                                              &prepare_command, &examine_command, NULL};
    return command_main(commands, argc, argv);
}
