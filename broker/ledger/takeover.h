/* How two brokers of one contest learn of each other after a promotion.
 *
 * They never talk. Each signs a notice in its welcome, and clients show the notices that they hold
 * in every hello. A broker that is shown a later epoch records that it is replaced, and stores
 * nothing more until it is promoted itself. Its notice then says so, which tells the other's jury.
 */
#pragma once

#include "broker/ledger/ledger.h"

#define TAKEOVER_ALERT                                                                           \
    "A promoted copy has taken over this contest, so this broker takes no runs and no rulings. " \
    "Stop it. To go back to it instead, stop both brokers and run `agon promote` on this folder."

/* Of the latest copy that is known to have taken over from this broker, or 0. */
uint32_t takeover_replaced_by_epoch(const Ledger *ledger);

/* For a promotion: the store is no longer a replaced broker's, and its alert goes. */
void takeover_clear(Store *store);

/* Empty unless this broker has taken over, or has been replaced. */
ProtobufCBinaryData takeover_sign_notice(const Ledger *ledger, Arena *arena);

/* Notices of other contests, and forged ones, are passed over. */
void takeover_read_notices(Ledger *ledger, const Wire__Hello *hello);
