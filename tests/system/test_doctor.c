/* `agon doctor`, on machines that are well and on ones that the test makes ill. */
#include "tests/support/shell.h"

#include <string.h>

/* So that it calls no broker that this machine's /etc/agon/connect may name. */
#define DOCTOR_ALONE "AGON_CONNECT=absent bin/agon doctor"

/* A copy of the programs, in bin/, that a test may damage. */
static const char *copy_programs(void)
{
    const char *folder = scratch_folder();
    shell(folder, "cp -r " AGON_BIN_DIR " bin; ln -s " AGON_BIN_DIR "/../share share");
    return folder;
}

static void assert_fault(Ran ran, const char *finding, const char *cure)
{
    assert_status(ran, 1);
    assert_contains(ran.out, finding);
    assert_contains(strstr(ran.out, finding), cure);
}

static void each_role_is_ready_beside_a_running_broker(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    Ran lab = agon(rig, "team01", "doctor", "lab");
    assert_status(lab, 0);
    assert_contains(lab.out, "admits team01");
    assert_lacks(lab.out, "Sandbox");

    Ran tester = agon(rig, NULL, "doctor", "tester");
    assert_status(tester, 0);
    assert_contains(tester.out, "answers with the key");
    assert_contains(tester.out, "ok       C++17");
    assert_lacks(tester.out, "Terminal");

    Ran jury = agon(rig, NULL, "doctor", "--json");
    assert_string_equal(json_at(jury.json, "role"), "jury");
    assert_string_equal(json_at(jury.json, "ready"), "true");
    assert_contains(jury.out, "Descriptors");
}

static void a_missing_compiler_is_a_fault_that_names_its_package(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    rig_write(rig, "contest.yaml", "name: Cup\nlanguages: [odd]\n");
    rig_write(rig, "languages.yaml",
              "odd: {extensions: [odd], run: oddc, version: oddc -v, packages: [odd-lang]}\n");
    assert_fault(agon(rig, NULL, "doctor", "tester", "--contest", rig_folder(rig)), "fault    odd",
                 "apt-get install odd-lang");
    const char *work = scratch_folder();
    shell(work, "agon kit %s --address 127.0.0.1:1", rig_folder(rig));
    assert_fault(shell_try(work, "AGON_CONNECT=%s/state/connect agon-kit/tester/bin/agon doctor",
                           rig_folder(rig)),
                 "fault    odd", "As a tester machine");
}

static void each_way_of_missing_the_broker_has_its_cure(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    const char *folder = rig_folder(rig);
    assert_fault(shell_try(folder, "AGON_CONNECT=absent agon doctor lab"), "connect file",
                 "Cure: copy the kit again");
    assert_fault(
        shell_try(folder, "cd state; AGON_LOGIN=team01 AGON_PASSWORD=wrong agon doctor lab"),
        "password is wrong", "Cure: use the login on the slip");
    assert_fault(shell_try(folder,
                           "sed 's/^key=.*/key=%064d/;s/^key=00/key=09/' state/connect >connect;"
                           " agon doctor lab",
                           0),
                 "cannot reach the broker", "Cure: what answers there has another key");
}

static void programs_of_another_version_or_without_a_sandbox_are_faults(void **state)
{
    const char *folder = copy_programs();
    assert_fault(shell_try(folder, "chmod -x bin/agon-sandbox; " DOCTOR_ALONE), "fault    Sandbox",
                 "agon-sandbox lies beside agon");
    scratch_file(folder, "bin/agon-broker", "#!/bin/sh\necho agon 0.0.1\n");
    assert_fault(shell_try(folder, "chmod +x bin/*; " DOCTOR_ALONE), "agon-broker is agon 0.0.1",
                 "from one build");
}

static void a_clock_that_is_behind_the_programs_birth_is_a_fault(void **state)
{
    assert_fault(shell_try(copy_programs(), "touch -d '1 year' bin/agon; " DOCTOR_ALONE),
                 "fault    Clock", "timedatectl set-time");
}

static void a_contest_in_memory_is_a_fault(void **state)
{
    assert_fault(shell_try(scratch_folder(), "cup=$(mktemp -dp /dev/shm); trap 'rm -r $cup' EXIT;"
                                             " agon init $cup; agon doctor --contest $cup"),
                 "is in memory", "on a local disk");
}

static void a_poor_terminal_and_few_descriptors_are_only_warnings(void **state)
{
    const char *told = shell(copy_programs(), "ulimit -n 256; TERM=dumb LC_ALL=C " DOCTOR_ALONE);
    assert_contains(told, "Cure: export TERM=");
    assert_contains(told, "Cure: export LC_ALL=C.UTF-8");
    assert_contains(told, "warning  Descriptors  only 256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(each_role_is_ready_beside_a_running_broker),
        rig_test(a_missing_compiler_is_a_fault_that_names_its_package),
        rig_test(each_way_of_missing_the_broker_has_its_cure),
        cmocka_unit_test(programs_of_another_version_or_without_a_sandbox_are_faults),
        cmocka_unit_test(a_clock_that_is_behind_the_programs_birth_is_a_fault),
        cmocka_unit_test(a_contest_in_memory_is_a_fault),
        cmocka_unit_test(a_poor_terminal_and_few_descriptors_are_only_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
