/* A small contest for the requests to be played in. */
#pragma once

#include "broker/folder/contest_folder.h"

/* With a store in which nothing has happened. Any number names some rules. It is a loan. */
ContestFolder *venue_open(uint32_t rules);
