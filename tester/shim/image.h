/* The shim's executable, as bytes. */
#pragma once

extern const char shim_image[], shim_image_end[];

/* The name under which it starts a runner. Under any other it stands in for a team's program. */
#define SHIM_HOST_NAME "agon-shim-host"
