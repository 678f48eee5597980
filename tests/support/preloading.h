/* Makes one of the C library's functions behave otherwise for the programs of a test. */
#pragma once

#include <glib.h>

/* Compiles the C source into a library, and adds it to the environment, which it takes. */
GStrv environment_preload(GStrv environment, const char *source);
