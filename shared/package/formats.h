/* The package formats, each in a file of its own. `is_at` only looks, and reports nothing. */
#pragma once

#include "shared/package/reader.h"

bool icpc_package_is_at(Reader *reader);
void icpc_package_read(Reader *reader);

bool polygon_package_is_at(Reader *reader);
void polygon_package_read(Reader *reader);

bool boca_package_is_at(Reader *reader);
void boca_package_read(Reader *reader);

bool plain_package_is_at(Reader *reader);
void plain_package_read(Reader *reader);
