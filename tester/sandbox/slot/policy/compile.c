/* Turns the policy into the C file that defines what filter.h declares. Each filter is a lookup
 * by call number, followed by what libseccomp makes of the rules that look at arguments. */
#include <err.h>
#include <errno.h>
#include <seccomp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tester/sandbox/slot/policy/lookup.h"

static const uint32_t actions[] = {
    [POLICY_MISSING] = SCMP_ACT_ERRNO(ENOSYS),
    [POLICY_ALLOW] = SCMP_ACT_ALLOW,
    [POLICY_PRETEND] = SCMP_ACT_ERRNO(0),
    [POLICY_DENY] = SCMP_ACT_ERRNO(EACCES),
    [POLICY_UNSUPPORTED] = SCMP_ACT_ERRNO(EOPNOTSUPP),
    [POLICY_REFER] = SCMP_ACT_NOTIFY,
};

typedef struct {
    scmp_filter_ctx context;
    PolicyAction plain_calls[LOOKUP_CALLS];
    bool is_referred[LOOKUP_CALLS]; /* By any filter so far. */
} Compiler;

static void check(int status, const char *what)
{
    if (status < 0)
        errx(EXIT_FAILURE, "%s: %s", what, strerror(-status));
}

static struct scmp_arg_cmp comparison(PolicyTest test)
{
    return SCMP_CMP(test.argument, SCMP_CMP_MASKED_EQ, test.mask, test.value);
}

static void add(Compiler *compiler, int call, PolicyAction action, struct scmp_arg_cmp test,
                PolicyTest only_if)
{
    struct scmp_arg_cmp tests[2];
    unsigned count = 0;
    if (only_if.mask)
        tests[count++] = comparison(only_if);
    if (test.op != SCMP_CMP_MASKED_EQ || test.datum_a)
        tests[count++] = test;
    if (count == 0)
        compiler->plain_calls[call] = action;
    else
        check(seccomp_rule_add_exact_array(compiler->context, actions[action], call, count, tests),
              "cannot add a rule");
    compiler->is_referred[call] |= action == POLICY_REFER;
}

static void add_otherwise(Compiler *compiler, int call, const PolicyRule *rule)
{
    PolicyTest when = rule->when;
    if (when.mask == UINT64_MAX) {
        add(compiler, call, rule->otherwise, SCMP_CMP(when.argument, SCMP_CMP_NE, when.value),
            rule->only_if);
        return;
    }
    /* libseccomp has no "differs under a mask", so say it once for each bit that could differ. */
    for (uint64_t bit = 1; bit; bit <<= 1)
        if (when.mask & bit)
            add(compiler, call, rule->otherwise,
                comparison((PolicyTest){when.argument, bit, ~when.value & bit}), rule->only_if);
}

static void add_rule(Compiler *compiler, const PolicyRule *rule)
{
    char name[32];
    int length = 0;
    for (const char *rest = rule->calls; sscanf(rest, "%31s%n", name, &length) == 1;
         rest += length) {
        int call = seccomp_syscall_resolve_name(name);
        if (call == __NR_SCMP_ERROR || call >= LOOKUP_CALLS)
            errx(EXIT_FAILURE, "libseccomp does not know the call %s", name);
        if (call < 0)
            continue;
        add(compiler, call, rule->action, comparison(rule->when), rule->only_if);
        if (rule->otherwise != POLICY_MISSING)
            add_otherwise(compiler, call, rule);
    }
}

static void print_step(FILE *out, struct sock_filter step)
{
    fprintf(out, "    {%#x, %u, %u, %#x},\n", step.code, step.jt, step.jf, step.k);
}

static void print_steps(FILE *out, const Compiler *compiler)
{
    FilterProgram lookup = lookup_compile(seccomp_arch_native(), compiler->plain_calls, actions);
    for (size_t i = 0; i < lookup.count; i++)
        print_step(out, lookup.steps[i]);

    FILE *binary = tmpfile();
    if (!binary)
        err(EXIT_FAILURE, "cannot make a temporary file");
    check(seccomp_export_bpf(compiler->context, fileno(binary)), "cannot compile the filter");
    rewind(binary);
    for (struct sock_filter step; fread(&step, sizeof step, 1, binary) == 1;)
        print_step(out, step);
    fclose(binary);
}

static void print_filter(FILE *out, Compiler *compiler, FilterTraits traits)
{
    compiler->context = seccomp_init(actions[POLICY_MISSING]);
    check(seccomp_attr_set(compiler->context, SCMP_FLTATR_ACT_BADARCH, actions[POLICY_REFER]),
          "cannot refer foreign calls");
    memset(compiler->plain_calls, 0, sizeof compiler->plain_calls);
    for (size_t i = 0; i < policy_rule_count; i++) {
        const PolicyRule *rule = &policy_rules[i];
        if ((traits & rule->with) == rule->with && !(traits & rule->without))
            add_rule(compiler, rule);
    }
    fprintf(out, "static struct sock_filter filter_%d[] = {\n", traits);
    print_steps(out, compiler);
    fputs("};\n", out);
    seccomp_release(compiler->context);
}

static void print_names(FILE *out, const Compiler *compiler)
{
    fprintf(out, "const char *filter_call_name(unsigned architecture, int number)\n{\n");
    fprintf(out, "    switch (architecture == %#x ? number : -1) {\n", seccomp_arch_native());
    for (int call = 0; call < LOOKUP_CALLS; call++) {
        if (!compiler->is_referred[call])
            continue;
        char *name = seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, call);
        fprintf(out, "    case %d: return \"%s\";\n", call, name);
        free(name);
    }
    fputs("    default: return 0;\n    }\n}\n", out);
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out)
        errx(EXIT_FAILURE, "name a file that can be written");
    /* The machine that builds need not be able to run what it builds. */
    check(seccomp_api_set(5), "cannot use user notification");

    Compiler compiler = {0};
    fputs("#include \"tester/sandbox/slot/filter.h\"\n", out);
    for (int traits = 0; traits < FILTER_KINDS; traits++)
        print_filter(out, &compiler, traits);
    fputs("const struct sock_fprog filter_programs[] = {\n", out);
    for (int traits = 0; traits < FILTER_KINDS; traits++)
        fprintf(out, "    {sizeof filter_%d / sizeof *filter_%d, filter_%d},\n", traits, traits,
                traits);
    fputs("};\n", out);
    print_names(out, &compiler);
    return fclose(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
