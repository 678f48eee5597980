/* The slot's end of the socket that sandbox_open makes. */
#pragma once

/* Runs jobs for the caller on standard input until it hangs up. Returns the exit status. */
int service_main(void);
