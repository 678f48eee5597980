#include "shared/package/package.h"
