#include "console/commands/commands.h"
#include "console/doctor/checks.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

static const char *const machine_names[MACHINE_COUNT] = {"lab", "tester", "jury"};

static const struct {
    void (*run)(const DoctorRun *visit);
    bool is_for[MACHINE_COUNT];
} checks[] = {
    {check_versions, {[MACHINE_LAB] = true, [MACHINE_TESTER] = true, [MACHINE_JURY] = true}},
    {check_terminal, {[MACHINE_LAB] = true, [MACHINE_JURY] = true}},
    {check_home, {[MACHINE_LAB] = true, [MACHINE_JURY] = true}},
    {check_clock, {[MACHINE_JURY] = true}},
    {check_disk, {[MACHINE_JURY] = true}},
    {check_descriptors, {[MACHINE_JURY] = true}},
    {check_judging, {[MACHINE_TESTER] = true, [MACHINE_JURY] = true}},
    {check_broker, {[MACHINE_LAB] = true, [MACHINE_TESTER] = true, [MACHINE_JURY] = true}},
};

static bool is_installed(const char *program)
{
    g_autofree char *path = installed_program(program);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static int guess_machine(void)
{
    if (is_installed("agon-broker"))
        return MACHINE_JURY;
    return is_installed("agon-tester") ? MACHINE_TESTER : MACHINE_LAB;
}

static void report(Invocation *invocation, const DoctorRun *visit)
{
    size_t fault_count = checkup_fault_count(visit->checkup);
    const char *role = machine_names[visit->machine];
    invocation->exit_status = fault_count ? ERROR_REFUSED : 0;
    if (invocation->json) {
        json_object_update_new(invocation->json, json_pack("{ss sb sO}", "role", role, "ready",
                                                           !fault_count, "checks", visit->checkup));
        return;
    }
    checkup_print(visit->checkup);
    print_result("\nAs a %s machine, this one is %s.", role, fault_count ? "not ready" : "ready");
}

static bool run_doctor(Invocation *invocation, GError **error)
{
    const char *role = invocation->arguments[0];
    int machine = role ? text_index_of(role, machine_names, MACHINE_COUNT) : guess_machine();
    if (machine < 0)
        return error_set(error, ERROR_INPUT, "there is no role \"%s\"; choose lab, tester or jury",
                         role);
    json_auto_t *checkup = json_array();
    DoctorRun visit = {(Machine)machine, invocation_option(invocation, "contest"), checkup};
    if (visit.contest && !g_file_test(visit.contest, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_INPUT, "%s is not a folder; name the contest's",
                         visit.contest);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (checks[i].is_for[machine])
            checks[i].run(&visit);
    report(invocation, &visit);
    return true;
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "[ROLE]",
    .summary = "Find what is wrong with this machine, and the cure",
    .about = "Checks this machine for a role: lab, tester or jury. By default that is the last of "
             "these\nwhose programs are installed. Exits with 1 if it finds a fault.",
    .example = "agon doctor jury --contest my-contest",
    .options = (const Option[]){{"contest", "DIR", "Check this contest's disk and languages"}, {0}},
    .most_arguments = 1,
    .has_json = true,
    .run = run_doctor,
};
