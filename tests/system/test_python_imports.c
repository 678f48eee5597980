/* Importing a standard module is never a violation, though starting a process is. */
#include "tests/support/judge_rig.h"

/* Some modules are for another system, and fail to load. */
static const char importer[] =
    "import os, sys\n"
    "answer = os.dup(1)\n"
    "os.dup2(2, 1)\n"
    "top = os.path.dirname(os.__file__)\n"
    "names = list(sys.builtin_module_names)\n"
    "for folder, folders, files in os.walk(top):\n"
    "    folders[:] = [name for name in folders if name not in ('test', 'tests')]\n"
    "    package = os.path.relpath(folder, top).replace('lib-dynload', '').strip('.').split('/')\n"
    "    names += ['.'.join(filter(None, package + [name.split('.')[0]])) for name in files\n"
    "              if name.endswith(('.py', '.so')) and name != '__main__.py']\n"
    "for name in sorted(names):\n"
    "    try:\n"
    "        __import__(name.replace('.__init__', ''))\n"
    "    except BaseException:\n"
    "        pass\n"
    "os.write(answer, b'42' if len(sys.modules) > 400 else b'too few')\n"
    "os._exit(0)\n";

static Ran judge_in(Rig *rig, const char *language, const char *source)
{
    const char *problem = judge_problem(rig, "");
    scratch_file(problem, "problem.yaml", "limits: {time_limit: 60, memory: 1024}");
    return agon(rig, NULL, "judge", problem, "--json", "--language", language,
                rig_source(rig, "a.py", source));
}

static void every_standard_module_of_cpython_may_be_imported(void **state)
{
    assert_verdict(judge_in(*state, "python3", importer), "AC");
}

static void every_standard_module_of_pypy_may_be_imported(void **state)
{
    skip_unless_full_run_has("pypy3");
    assert_verdict(judge_in(*state, "pypy3", importer), "AC");
}

static void those_that_look_for_programs_work_without_them(void **state)
{
    skip_unless_full_run_has("pypy3");
    const char *source = "import uuid, dbm, platform, ctypes\n"
                         "uuid.uuid1(), uuid.uuid4(), platform.platform()\n"
                         "print(42)\n";
    assert_verdict(judge_in(*state, "pypy3", source), "AC");
}

static void a_teams_own_attempt_to_start_a_process_is_a_violation(void **state)
{
    static const char *const sources[] = {
        "import subprocess\ntry: subprocess.run(['true'])\nexcept OSError: pass\nprint(42)",
        "import os; os.system('true'); print(42)",
        "import os; os.fork(); print(42)",
    };
    skip_unless_full_run_has("pypy3");
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        assert_verdict(judge_in(*state, "pypy3", sources[i]), "SV");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(every_standard_module_of_cpython_may_be_imported),
        rig_test(every_standard_module_of_pypy_may_be_imported),
        rig_test(those_that_look_for_programs_work_without_them),
        rig_test(a_teams_own_attempt_to_start_a_process_is_a_violation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
