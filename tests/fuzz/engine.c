/* libFuzzer's entry points. AGON_FUZZ_TARGET names the target, and the last argument is the folder
 * of its corpus, which gets the cases. */
#include "mutation.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_size, unsigned seed);

static const FuzzTarget *target;
static Arena *cases_arena;

static void sow(const char *corpus, const void *one)
{
    g_autoptr(GBytes) packed = wire_pack(one);
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, packed);
    g_file_set_contents(scratch_path(corpus, name), g_bytes_get_data(packed, NULL),
                        (gssize)g_bytes_get_size(packed), NULL);
}

/* g_error ends the program by a signal at which libFuzzer would not save the input. */
static void abort_instead(int number)
{
    abort();
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    signal(SIGTRAP, abort_instead);
    target = fuzz_target_open(g_getenv("AGON_FUZZ_TARGET"));
    if (!target) {
        g_printerr("the target is one of files, tester, requests and console\n");
        exit(2);
    }
    cases_arena = arena_new();
    g_autoptr(GPtrArray) cases = fuzz_target_cases(target, cases_arena);
    for (guint i = 0; i < cases->len; i++) {
        mutation_learn(cases->pdata[i]);
        sow((*argv)[*argc - 1], cases->pdata[i]);
    }
    return 0;
}

static void *unpack(Arena *arena, const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) packed = g_bytes_new_static(data, size);
    return arena_unpack(arena, fuzz_target_descriptor(target), packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    const void *one = unpack(arena, data, size);
    if (one)
        target->play(one);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_size, unsigned seed)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    ProtobufCMessage *one = unpack(arena, data, size);
    if (!one)
        return 0;
    do
        mutation_apply(one, arena, dice);
    while (g_rand_boolean(dice));
    return protobuf_c_message_get_packed_size(one) <= most_size ? protobuf_c_message_pack(one, data)
                                                                : size;
}
