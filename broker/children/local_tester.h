/* The tester that `agon serve` runs beside itself. It is an ordinary one, with its own account. */
#pragma once

#include "broker/folder/contest_folder.h"

typedef struct LocalTester LocalTester;

/* It is started again if it is killed, and ends with the broker, however that ends. */
LocalTester *local_tester_start(const ContestFolder *contest_folder, uint32_t slot_count,
                                GError **error);
void local_tester_free(LocalTester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LocalTester, local_tester_free)
