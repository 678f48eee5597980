/* Each limit is met by one job and passed by another. Nothing here depends on the machine's speed:
 * a load that must be sampled stays until it is ended. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/support/sandbox_rig.h"

#define SOLUTION(...) rig_job(SANDBOX_PROFILE_SOLUTION, WORDS("load", __VA_ARGS__))
#define PARALLEL(...) rig_job(SANDBOX_PROFILE_PARALLEL, WORDS("load", __VA_ARGS__))
#define STAY "sleep", "20000"

#define WITH(limit, amount, job) with_limits((SandboxLimits){.limit = (amount)}, job)

/* The job with those limits changed that are not 0. */
static SandboxJob with_limits(SandboxLimits changes, SandboxJob job)
{
    SandboxLimits old = job.limits;
    job.limits = (SandboxLimits){
        changes.cpu_ms ?: old.cpu_ms,
        changes.wall_ms ?: old.wall_ms,
        changes.memory_kib ?: old.memory_kib,
        changes.stack_kib ?: old.stack_kib,
        changes.output_bytes ?: old.output_bytes,
        changes.folder_bytes ?: old.folder_bytes,
        changes.files ?: old.files,
        changes.tasks ?: old.tasks,
    };
    return job;
}

/* Whatever a job did, the next one in its slot is normal. */
static SandboxResult run_to(SandboxEnding ending, SandboxJob job)
{
    SandboxSlot *slot = rig_open(NULL, NULL);
    SandboxResult result = rig_run(slot, job).result;
    assert_int_equal(result.ending, ending);
    assert_int_equal(result.exit_code, 0);
    assert_string_equal(rig_output(slot, rig_job(SANDBOX_PROFILE_SOLUTION, WORDS("ls", "-A"))), "");
    return result;
}

static void cpu_time_is_measured_and_limited(void **state)
{
    assert_in_range(run_to(SANDBOX_EXITED, WITH(cpu_ms, 500, SOLUTION("spin", "30"))).cpu_us, 30000,
                    500000);
    SandboxResult endless = run_to(SANDBOX_CPU_LIMIT, WITH(cpu_ms, 30, SOLUTION("spin", "20000")));
    assert_in_range(endless.cpu_us, 30000, 1500000);
}

static void passing_the_cpu_limit_counts_though_the_program_exits_normally(void **state)
{
    run_to(SANDBOX_CPU_LIMIT, WITH(cpu_ms, 1, SOLUTION("spin", "2")));
}

static void the_cpu_time_of_threads_adds_up(void **state)
{
    assert_true(run_to(SANDBOX_EXITED, SOLUTION("threads", "4", "spin", "10")).cpu_us >= 40000);
}

static void children_that_nobody_waits_for_count_their_cpu_time(void **state)
{
    const char *sigchld = G_STRINGIFY(SIGCHLD);
    SandboxJob job = PARALLEL("ignore", sigchld, "children", "20", "spin", "2");
    assert_true(run_to(SANDBOX_EXITED, job).cpu_us >= 40000);
    job.profile = SANDBOX_PROFILE_TOOL;
    assert_true(run_to(SANDBOX_EXITED, job).cpu_us >= 40000);
}

/* The kernel really reaps these children, so there is no check that a job could race. */
static void children_that_the_kernel_reaps_count_their_cpu_time(void **state)
{
    run_to(SANDBOX_EXITED,
           rig_job(SANDBOX_PROFILE_PARALLEL, WORDS("attempt", "ignore-children", "")));
    SandboxJob job =
        PARALLEL("disown", "0", "children", "20", "spin", "2", "raise", G_STRINGIFY(SIGKILL));
    assert_true(run_to(SANDBOX_EXITED, job).cpu_us >= 40000);
    job = PARALLEL("disown", "0", "children-in-turn", "900", "spin", "2");
    run_to(SANDBOX_CPU_LIMIT, WITH(cpu_ms, 50, job));
}

static void a_childs_cpu_time_counts_once_whoever_reaps_it(void **state)
{
    for (const char *const *verb = WORDS("children", "children-in-turn"); *verb; verb++)
        assert_in_range(run_to(SANDBOX_EXITED, PARALLEL(*verb, "2", "spin", "50")).cpu_us, 100000,
                        199000);
}

static void children_are_ended_for_their_joint_cpu_time(void **state)
{
    run_to(SANDBOX_CPU_LIMIT, WITH(cpu_ms, 50, PARALLEL("children", "4", "spin", "40", STAY)));
}

static void a_sleeping_or_stopped_program_ends_at_the_wall_limit(void **state)
{
    assert_true(run_to(SANDBOX_WALL_LIMIT, WITH(wall_ms, 30, SOLUTION(STAY))).wall_us >= 30000);
    run_to(SANDBOX_WALL_LIMIT, WITH(wall_ms, 30, SOLUTION("raise", G_STRINGIFY(SIGSTOP))));
}

static void peak_memory_is_measured_and_limited(void **state)
{
    assert_in_range(run_to(SANDBOX_EXITED, SOLUTION("touch", "16")).memory_kib, 15 * MIB_IN_KIB,
                    24 * MIB_IN_KIB);
    SandboxJob flood = WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("touch", "256", STAY));
    assert_true(run_to(SANDBOX_MEMORY_LIMIT, flood).memory_kib > 16 * MIB_IN_KIB);
    run_to(SANDBOX_MEMORY_LIMIT, WITH(memory_kib, 64, SOLUTION("exit", "0")));
}

static void untouched_memory_is_free(void **state)
{
    run_to(SANDBOX_EXITED, WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("reserve", "800")));
}

static void the_callers_memory_is_not_charged(void **state)
{
    const size_t bytes = 32 << 20;
    void *held = mmap(NULL, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    assert_in_range(run_to(SANDBOX_EXITED, SOLUTION("exit", "0")).memory_kib, 1, 8 * MIB_IN_KIB);
    assert_int_equal(munmap(held, bytes), 0);
}

static void streamed_input_is_not_charged(void **state)
{
    SandboxJob job = WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("read", "0"));
    job.stdin_path = scratch_file(scratch_folder(), "input", "");
    assert_int_equal(truncate(job.stdin_path, 48 << 20), 0);
    run_to(SANDBOX_EXITED, job);
}

static void shared_memory_counts_while_it_is_not_resident(void **state)
{
    run_to(SANDBOX_EXITED, WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("hide", "4")));
    run_to(SANDBOX_MEMORY_LIMIT, WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("hide", "64")));
}

static void memory_is_watched_after_the_main_thread_has_ended(void **state)
{
    SandboxJob job = SOLUTION("end-main-thread", "0", "sleep", "10", "touch", "32", STAY);
    job.limits.memory_kib = 16 * MIB_IN_KIB;
    assert_true(run_to(SANDBOX_MEMORY_LIMIT, job).wall_us < 20000000);
}

static void the_memory_of_processes_adds_up(void **state)
{
    run_to(SANDBOX_MEMORY_LIMIT,
           WITH(memory_kib, 32 * MIB_IN_KIB, PARALLEL("children", "2", "touch", "20", STAY)));
}

static void memory_that_processes_share_counts_once(void **state)
{
    run_to(SANDBOX_EXITED, WITH(memory_kib, 32 * MIB_IN_KIB,
                                PARALLEL("touch", "16", "children", "5", "sleep", "50")));
}

static void the_stack_may_take_all_memory_unless_it_has_its_own_limit(void **state)
{
    run_to(SANDBOX_EXITED, SOLUTION("recurse", "20000"));
    run_to(SANDBOX_MEMORY_LIMIT, WITH(memory_kib, 16 * MIB_IN_KIB, SOLUTION("recurse", "64000")));
    run_to(SANDBOX_EXITED, WITH(stack_kib, MIB_IN_KIB, SOLUTION("recurse", "500")));
    run_to(SANDBOX_STACK_LIMIT, WITH(stack_kib, MIB_IN_KIB, SOLUTION("recurse", "20000")));
    run_to(SANDBOX_STACK_LIMIT, WITH(stack_kib, MIB_IN_KIB, SOLUTION("leap", "20")));
    run_to(SANDBOX_STACK_LIMIT,
           WITH(stack_kib, MIB_IN_KIB, PARALLEL("children", "1", "recurse", "20000")));
}

static void no_other_crash_passes_for_a_stack_overflow(void **state)
{
    const SandboxJob crashes[] = {SOLUTION("poke", "0"), SOLUTION("recurse", "900", "poke", "8"),
                                  SOLUTION("poke-below-stack", "20"),
                                  SOLUTION("threads", "1", "poke-below-stack", "-9999999"),
                                  SOLUTION("raise", G_STRINGIFY(SIGSEGV))};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        assert_int_equal(run_to(SANDBOX_SIGNALED, WITH(stack_kib, MIB_IN_KIB, crashes[i])).signal,
                         SIGSEGV);
}

static void output_may_meet_its_limit_but_not_pass_it(void **state)
{
    for (const char *const *verb = WORDS("print", "complain", "file"); *verb; verb++) {
        run_to(SANDBOX_EXITED, WITH(output_bytes, 1000, SOLUTION(*verb, "1000")));
        run_to(SANDBOX_OUTPUT_LIMIT, WITH(output_bytes, 1000, SOLUTION(*verb, "1001")));
    }
}

static void a_flood_of_output_is_cut_off_though_its_signal_is_ignored(void **state)
{
    SandboxJob job = SOLUTION("ignore", G_STRINGIFY(SIGXFSZ), "print", "9000000", STAY);
    job.limits.output_bytes = 1000;
    job.stdout_fd = memfd_create("output", MFD_CLOEXEC);
    run_to(SANDBOX_OUTPUT_LIMIT, job);
    assert_int_equal(lseek(job.stdout_fd, 0, SEEK_END), 1001);
    close(job.stdout_fd);
}

static void the_work_folder_has_a_size(void **state)
{
    run_to(SANDBOX_EXITED, WITH(folder_bytes, 16384, SOLUTION("file", "8192", "file", "8192")));
    run_to(SANDBOX_FOLDER_LIMIT,
           WITH(folder_bytes, 16384, SOLUTION("file", "8192", "file", "8193")));
    run_to(SANDBOX_FOLDER_LIMIT, WITH(folder_bytes, 16384, SOLUTION("nest", "3", "file", "20000")));
}

static void a_file_without_a_name_counts_once_while_it_is_in_use(void **state)
{
    const SandboxLimits limits = {.folder_bytes = 16384, .output_bytes = 16384};
    for (const char *const *verb = WORDS("unlinked-file", "temporary-file", "mapped-file"); *verb;
         verb++) {
        run_to(SANDBOX_EXITED, with_limits(limits, SOLUTION(*verb, "12000", "sleep", "20")));
        run_to(SANDBOX_FOLDER_LIMIT,
               with_limits(limits, SOLUTION(*verb, "12000", *verb, "12000", STAY)));
    }
}

static void a_program_that_cannot_be_read_hides_no_file(void **state)
{
    const char *script =
        "cp $(command -v load) .; chmod 100 load; exec ./load unlinked-file 9000000 sleep 20000";
    run_to(SANDBOX_FOLDER_LIMIT,
           WITH(folder_bytes, 4 << 20, rig_job(SANDBOX_PROFILE_TOOL, WORDS("sh", "-c", script))));
}

static void the_work_folder_holds_so_many_files_so_deep(void **state)
{
    run_to(SANDBOX_EXITED, WITH(files, 10, SOLUTION("files", "10")));
    run_to(SANDBOX_FOLDER_LIMIT, WITH(files, 10, SOLUTION("files", "11")));
    run_to(SANDBOX_FOLDER_LIMIT, WITH(files, 10, SOLUTION("files", "500", STAY)));
    run_to(SANDBOX_FOLDER_LIMIT, SOLUTION("nest", "100"));
}

static void seed_files_are_not_charged(void **state)
{
    SandboxJob job = SOLUTION("file", "100");
    job.seed_files = FILES({"big", scratch_path(rig_programs(), "load")});
    job.limits.output_bytes = job.limits.folder_bytes = 4096;
    job.limits.files = 1;
    run_to(SANDBOX_EXITED, job);
}

static void threads_are_limited_while_they_live(void **state)
{
    run_to(SANDBOX_EXITED, WITH(tasks, 5, SOLUTION("threads", "4", "sleep", "10")));
    run_to(SANDBOX_TASK_LIMIT, WITH(tasks, 5, SOLUTION("threads", "5", STAY)));
    run_to(SANDBOX_EXITED, SOLUTION("threads-in-turn", "200"));
    run_to(SANDBOX_EXITED,
           PARALLEL("threads-in-turn", "200", "end-main-thread", "0", "sleep", "5"));
}

static void processes_are_limited(void **state)
{
    run_to(SANDBOX_EXITED, WITH(tasks, 5, PARALLEL("children", "4", "sleep", "10")));
    run_to(SANDBOX_TASK_LIMIT, WITH(tasks, 5, PARALLEL("children", "5", STAY)));
    run_to(SANDBOX_TASK_LIMIT, WITH(tasks, 5, PARALLEL("children", "10", "children", "10", STAY)));
}

static void a_crowd_of_busy_processes_does_not_keep_the_slot_from_ending_it(void **state)
{
    SandboxJob crowd = PARALLEL("children", "20", "children", "20", "spin", "30", STAY);
    assert_true(run_to(SANDBOX_TASK_LIMIT, crowd).cpu_us < 400 * 30000 / 2);
}

static void processes_that_end_during_a_sample_do_not_inflate_the_rest(void **state)
{
    SandboxJob job = PARALLEL("touch", "32", "children", "12", "sleep", "8");
    assert_in_range(run_to(SANDBOX_EXITED, job).memory_kib, 31 * MIB_IN_KIB, 40 * MIB_IN_KIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(cpu_time_is_measured_and_limited),
        RIG_TEST(passing_the_cpu_limit_counts_though_the_program_exits_normally),
        RIG_TEST(the_cpu_time_of_threads_adds_up),
        RIG_TEST(children_that_nobody_waits_for_count_their_cpu_time),
        RIG_TEST(children_that_the_kernel_reaps_count_their_cpu_time),
        RIG_TEST(a_childs_cpu_time_counts_once_whoever_reaps_it),
        RIG_TEST(children_are_ended_for_their_joint_cpu_time),
        RIG_TEST(a_sleeping_or_stopped_program_ends_at_the_wall_limit),
        RIG_TEST(peak_memory_is_measured_and_limited),
        RIG_TEST(untouched_memory_is_free),
        RIG_TEST(the_callers_memory_is_not_charged),
        RIG_TEST(streamed_input_is_not_charged),
        RIG_TEST(shared_memory_counts_while_it_is_not_resident),
        RIG_TEST(memory_is_watched_after_the_main_thread_has_ended),
        RIG_TEST(the_memory_of_processes_adds_up),
        RIG_TEST(memory_that_processes_share_counts_once),
        RIG_TEST(the_stack_may_take_all_memory_unless_it_has_its_own_limit),
        RIG_TEST(no_other_crash_passes_for_a_stack_overflow),
        RIG_TEST(output_may_meet_its_limit_but_not_pass_it),
        RIG_TEST(a_flood_of_output_is_cut_off_though_its_signal_is_ignored),
        RIG_TEST(the_work_folder_has_a_size),
        RIG_TEST(a_file_without_a_name_counts_once_while_it_is_in_use),
        RIG_TEST(a_program_that_cannot_be_read_hides_no_file),
        RIG_TEST(the_work_folder_holds_so_many_files_so_deep),
        RIG_TEST(seed_files_are_not_charged),
        RIG_TEST(threads_are_limited_while_they_live),
        RIG_TEST(processes_are_limited),
        RIG_TEST(a_crowd_of_busy_processes_does_not_keep_the_slot_from_ending_it),
        RIG_TEST(processes_that_end_during_a_sample_do_not_inflate_the_rest),
    };
    return rig_run_tests(tests);
}
