/* The testers that the broker has heard from, and what each can judge. */
#pragma once

#include "broker/ledger/ledger.h"
#include "shared/problem/language.h"
#include "shared/wire/message.h"

/* One session of a tester's account. It stays listed when the session ends, for the jury to see. */
typedef struct {
    const Member *member;
    char *address;
    Wire__Offer *offer;
    bool is_online;
    int64_t since_unix_ms;
    uint32_t judged_count;
    char *last_fault;  /* Or NULL. */
    bool is_withdrawn; /* It is online, but has said that it cannot work. */
} Tester;

GPtrArray *testers_new(void);

/* The newcomer takes the place of its account's testers that are gone. */
Tester *testers_join(GPtrArray *testers, const Member *member, const char *address,
                     int64_t now_unix_ms);
void testers_leave(GPtrArray *testers, Tester *tester, int64_t now_unix_ms); /* May free it. */

void tester_set_offer(Tester *tester, const Wire__Offer *offer);
bool tester_has_language(const Tester *tester, const char *language);
bool tester_has_tried(const Tester *tester, const char *language); /* With or without success. */
bool testers_have_language(const GPtrArray *testers, const char *language); /* Any of them. */

/* Whether teams may submit in it: as the settings say, or else unless testers have tried the
 * language and none has it. So runs are taken before any tester is up. */
bool testers_offer_language(const GPtrArray *testers, const Settings *settings,
                            const Language *language);

const char *testers_version(const GPtrArray *testers,
                            const char *language); /* NULL: none has it. */

/* How the tester differs from most of those online, in words: a toolchain, or its speed. */
GStrv testers_differences(const GPtrArray *testers, const Tester *tester);
