#include "tester/shim/image.h"
#include "tester/shim/shim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ShimPath shim_path(const char *folder, const char *name, int number)
{
    ShimPath path;
    snprintf(path.text, sizeof path.text, "%s/%s.%d", folder, name, number);
    return path;
}

void shim_fail(const char *what)
{
    fprintf(stderr, "agon-shim: %s: %m\n", what);
    exit(SHIM_FAILURE);
}

int main(int argc, char **argv)
{
    return strcmp(basename(argv[0]), SHIM_HOST_NAME) == 0 ? shim_host(argc, argv)
                                                          : shim_call(argc, argv);
}
