/* Each job loads its filter anew, and the kernel's work on that grows with the filter's length.
 * libseccomp spends a step or more on each call, which makes loading cost half as much as the rest
 * of a short run. Here the calls go in groups of 32, and one bit mask for each action says which
 * calls of a group get it. */
#include "tester/sandbox/slot/policy/lookup.h"

#include <err.h>
#include <linux/seccomp.h>
#include <stdlib.h>

/* Until the end is known, a jump to an action's return is written as this. The one for
 * POLICY_MISSING leads past the end. */
#define TO(action) ((uint8_t)(255 - (action)))

static void emit(FilterProgram *lookup, uint16_t code, uint32_t operand, uint8_t if_true,
                 uint8_t if_false)
{
    if (lookup->count == TO(POLICY_ACTIONS))
        errx(EXIT_FAILURE, "the policy has too many calls for one lookup");
    lookup->steps[lookup->count++] = (struct sock_filter){code, if_true, if_false, operand};
}

/* Leaves the call's group in A, and its bit in X. */
static void emit_start(FilterProgram *lookup, uint32_t architecture)
{
    const uint32_t number = offsetof(struct seccomp_data, nr);
    emit(lookup, BPF_LD | BPF_ABS, number, 0, 0);
    emit(lookup, BPF_ALU | BPF_AND, 31, 0, 0);
    emit(lookup, BPF_MISC | BPF_TAX, 0, 0, 0);
    emit(lookup, BPF_LD | BPF_IMM, 1, 0, 0);
    emit(lookup, BPF_ALU | BPF_LSH | BPF_X, 0, 0, 0);
    emit(lookup, BPF_MISC | BPF_TAX, 0, 0, 0);

    emit(lookup, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, arch), 0, 0);
    emit(lookup, BPF_JMP | BPF_JEQ, architecture, 0, TO(POLICY_MISSING));
    emit(lookup, BPF_LD | BPF_ABS, number, 0, 0);
    emit(lookup, BPF_ALU | BPF_RSH, 5, 0, 0);
}

static void emit_group(FilterProgram *lookup, uint32_t group, const PolicyAction *calls)
{
    uint32_t masks[POLICY_ACTIONS] = {0};
    for (uint32_t bit = 0; bit < 32; bit++)
        masks[calls[32 * group + bit]] |= 1U << bit;
    if (masks[POLICY_MISSING] == UINT32_MAX)
        return;

    size_t start = lookup->count;
    emit(lookup, BPF_JMP | BPF_JEQ, group, 0, 0);
    emit(lookup, BPF_MISC | BPF_TXA, 0, 0, 0);
    for (int action = POLICY_MISSING + 1; action < POLICY_ACTIONS; action++)
        if (masks[action])
            emit(lookup, BPF_JMP | BPF_JSET, masks[action], TO(action), 0);
    lookup->steps[lookup->count - 1].jf = TO(POLICY_MISSING);
    lookup->steps[start].jf = (uint8_t)(lookup->count - start - 1);
}

/* The returns are the last steps, in falling order of their actions. */
static uint8_t resolve(uint8_t jump, size_t steps_after)
{
    return jump > TO(POLICY_ACTIONS) ? (uint8_t)(steps_after - TO(jump)) : jump;
}

FilterProgram lookup_compile(uint32_t architecture, const PolicyAction calls[LOOKUP_CALLS],
                             const uint32_t returns[POLICY_ACTIONS])
{
    FilterProgram lookup = {0};
    emit_start(&lookup, architecture);
    for (uint32_t group = 0; group < LOOKUP_CALLS / 32; group++)
        emit_group(&lookup, group, calls);
    emit(&lookup, BPF_JMP | BPF_JA, POLICY_ACTIONS - 1, 0, 0);
    for (int action = POLICY_ACTIONS - 1; action > POLICY_MISSING; action--)
        emit(&lookup, BPF_RET, returns[action], 0, 0);

    for (size_t i = 0; i < lookup.count; i++) {
        lookup.steps[i].jt = resolve(lookup.steps[i].jt, lookup.count - i - 1);
        lookup.steps[i].jf = resolve(lookup.steps[i].jf, lookup.count - i - 1);
    }
    return lookup;
}
