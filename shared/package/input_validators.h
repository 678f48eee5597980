/* input_validators/ of the ICPC format. The tests must be read first. */
#pragma once

#include "shared/package/reader.h"

void input_validators_read(Reader *reader);
