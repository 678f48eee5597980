/* What libFuzzer drives, and what test_replay.c plays again. An input is a message of cases.proto,
 * and a fault is a crash, a hang, a sanitizer's report or a failed g_assert. */
#pragma once

#include "shared/wire/message.h"

#include <cases.pb-c.h>

typedef struct {
    const char *name;              /* Of its field in Cases. */
    void (*play)(const void *one); /* Takes a message of that field's type. */
} FuzzTarget;

extern const FuzzTarget files_target, tester_target, requests_target, console_target;

/* Whether a request of that kind has had a reply other than a failure. */
bool requests_were_granted(Wire__Request__BodyCase body);

/* Also confines what the targets write to a scratch folder. NULL if there is none such. */
const FuzzTarget *fuzz_target_open(const char *name);

const ProtobufCMessageDescriptor *fuzz_target_descriptor(const FuzzTarget *target);
GPtrArray *fuzz_target_cases(const FuzzTarget *target, Arena *arena); /* Those in cases/. */

/* Empties the folder, and writes there those of the files that have names which stay inside it. */
void fuzz_lay_out(const char *folder, Wire__Source *const *files, size_t count);

GBytes *fuzz_bytes(ProtobufCBinaryData data); /* A NUL follows them. */
