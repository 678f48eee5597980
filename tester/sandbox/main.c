/* agon-sandbox: a slot for the library that started it, or a command that runs one program. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tester/sandbox/command/command.h"
#include "tester/sandbox/message.h"
#include "tester/sandbox/slot/service.h"

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], SANDBOX_SLOT_ARGUMENT) == 0)
        return service_main();
    int status = command_main(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fputs("agon-sandbox: cannot write to standard output\n", stderr);
    return EXIT_FAILURE;
}
