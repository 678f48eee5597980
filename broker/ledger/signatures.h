/* Messages that one broker signs, for a client to carry to another broker with the same key. */
#pragma once

#include "broker/ledger/ledger.h"

/* Each has a key of its own, so that one kind of message cannot pass for the other. */
typedef enum { SIGNED_VOUCHER, SIGNED_NOTICE } SignedKind;

/* The Ed25519 signature, and then the message. */
ProtobufCBinaryData signature_add(const Ledger *ledger, Arena *arena, SignedKind kind,
                                  const void *message);

/* The Voucher or the TakeoverNotice; NULL if this broker's key did not sign it. */
const void *signature_open(const Ledger *ledger, Arena *arena, SignedKind kind,
                           ProtobufCBinaryData bytes);
