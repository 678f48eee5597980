/* Proves a language on this machine, by judging its probe program as if a team had sent it. */
#pragma once

#include "tester/workshop.h"

bool probe_language(Slot *slot, const Language *language, GError **error);
