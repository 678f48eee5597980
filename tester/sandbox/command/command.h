/* The agon-sandbox command, which speaks as QingdaoU Judger does. */
#pragma once

/* Runs one program and prints the result as JSON. Returns the exit status. */
int command_main(int argc, char **argv);
