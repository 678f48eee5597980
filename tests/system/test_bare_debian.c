/* Kits and packages, each in a fresh root of Debian 12 that has only its essential packages. */
#include "tests/support/screen_tmux.h"
#include "tests/support/shell.h"

#include <unistd.h>

#define KIT "/srv/from a stick"

/* `enter USER COMMAND`. The kernel refuses user namespaces under chroot, hence pivot_root. The
 * mounts and every process in the root end with the command. */
static const char enter_script[] =
    "cd \"$(dirname \"$0\")/root\"; unset LD_PRELOAD\n"
    "exec unshare --mount --pid --fork --kill-child sh -ec '\n"
    "  mount --bind . .; cd \"$PWD\"; mount -t proc proc proc\n"
    "  mount -t sysfs -o ro sysfs sys; mkdir -p old; pivot_root . old; cd /; umount -l /old\n"
    "  exec setpriv --reuid \"$0\" --regid \"$(id -g \"$0\")\" --clear-groups env -u LC_ALL "
    "PATH=/usr/sbin:/usr/bin HOME=/tmp/$0 LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive sh -ec "
    "\"$1\"\n"
    "' \"$@\"\n";

/* Gives a folder with root/ and the script `enter`. */
static const char *fresh_machine(void)
{
    static const char *original;
#ifdef __SANITIZE_ADDRESS__
    skip_unless(false, "a sanitized build is not one to install");
#endif
    skip_unless(is_full_test_run() && geteuid() == 0, "a fresh Debian needs --all and root");
    const char *folder = scratch_folder();
    g_autofree char *mirror =
        g_strdup(shell(folder, "apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian'"
                               " 'Codename: bookworm' | head -n 1"));
    skip_unless(*g_strchomp(mirror), "this machine's apt has no mirror of Debian 12");
    if (!original) {
        original = scratch_folder();
        shell(original,
              "unset LD_PRELOAD; unshare --mount debootstrap --variant=minbase bookworm . '%s'; cp "
              "/etc/hosts etc; "
              "echo force-unsafe-io >etc/dpkg/dpkg.cfg.d/quick;"
              " apt-config dump | grep -i '^Acquire::.*proxy' >etc/apt/apt.conf || true",
              mirror);
    }
    scratch_file(folder, "enter", enter_script);
    shell(folder, "cp -a %s root; sh enter root 'apt-get update'", original);
    return folder;
}

static Ran run_as(const char *machine, const char *user, const char *command)
{
    g_autofree char *quoted = g_shell_quote(command);
    return shell_try(machine, "sh enter %s %s", user, quoted);
}

#define succeed_as(machine, user, command) \
    shell_output(run_as(machine, user, command), __FILE__, __LINE__)

static Tmux *open_window(const char *machine, const char *user, const char *command)
{
    g_auto(GStrv) environment = shell_environment(machine);
    Tmux *window = tmux_open(environment, machine);
    g_autofree char *line = g_strdup_printf("sh enter %s \"%s\"", user, command);
    tmux_press(window, line, "Enter");
    return window;
}

/* Takes the commands from compilers.txt itself. The second runs with no network. */
static void install_compilers_offline(const char *machine)
{
    succeed_as(machine, "nobody",
               "cd '" KIT "/tester'; eval \"$(grep 'sh gather' compilers.txt)\"");
    succeed_as(machine, "root",
               "cd '" KIT "/tester'; unshare --net sh -ec \"$(grep 'sh install' compilers.txt)\"");
}

static void a_kit_judges_and_shows_a_contest_with_no_root_and_no_library(void **state)
{
    Rig *rig = *state;
    const char *machine = fresh_machine();
    rig_serve(rig);
    assert_status(agon(rig, "admin", "jury", "start"), 0);
    shell(machine,
          "agon kit %s --output 'root" KIT
          "' --address $(sed -n 's/^addresses=//p' %s/state/connect);"
          " chown -R nobody 'root" KIT "'; rm -r root/lib/terminfo/*",
          rig_folder(rig), rig_folder(rig));
    assert_lacks(succeed_as(machine, "root", "ldconfig -p"), "libglib");
    assert_contains(succeed_as(machine, "nobody", "TERM=linux '" KIT "/lab/bin/agon' doctor"),
                    "ok       Terminal");
    Ran bare = run_as(machine, "nobody", "'" KIT "/tester/bin/agon' doctor");
    assert_status(bare, 1);
    assert_contains(bare.out, "Cure: apt-get install gcc");

    install_compilers_offline(machine);
    assert_contains(succeed_as(machine, "nobody", "'" KIT "/tester/bin/agon' doctor"), "is ready");
    Tmux *tester = open_window(machine, "nobody", "'" KIT "/tester/bin/agon' tester --slots 1");
    tmux_await(tester, "Login:");
    tmux_press(tester, "tester1", "Enter");
    tmux_await(tester, "Password:");
    tmux_press(tester, rig_password(rig, "tester1"), "Enter");
    tmux_await(tester, "ready to judge");

    shell(machine, "cp %s/problems/sum/submissions/accepted/sum.c root/srv/a.c", rig_folder(rig));
    Tmux *team = open_window(machine, "daemon", "cd /srv; '" KIT "/lab/bin/agon'");
    tmux_await(team, "Password");
    tmux_press(team, "team01", "Enter", rig_password(rig, "team01"), "Enter");
    tmux_await(team, "[1 Problems]");
    tmux_press(team, "s");
    tmux_await(team, "< a.c >");
    tmux_press(team, "Enter");
    tmux_await(team, "Run 1 on A: Accepted.");
}

/* Does what the units say, as their users. The root has no running systemd to do it. */
static void assert_units_work(const char *machine)
{
    succeed_as(machine, "root",
               "systemd-analyze --man=no verify agon-broker@cup.service agon-tester.service");
    succeed_as(machine, "agon", "agon init /var/lib/agon/cup; agon slips /var/lib/agon/cup");
    assert_status(run_as(machine, "agon-tester", "cat /var/lib/agon/cup/teams.csv"), 1);
    assert_contains(
        succeed_as(machine, "agon",
                   "AGON_OPTIONS='--listen 127.0.0.1:0'; cd /var/lib/agon/cup;"
                   " eval \"$(sed -n 's/%i/cup/; s/^ExecStart=//p' "
                   "/lib/systemd/system/agon-broker@.service) &\";"
                   " until [ -e state/connect ]; do kill -0 $!; sleep 0.1; done;"
                   " export AGON_CONNECT=state/connect AGON_LOGIN=admin"
                   " AGON_PASSWORD=$(grep ^admin, state/passwords.csv | cut -d, -f2);"
                   " agon submit --wait --problem A problems/sum/submissions/accepted/sum.c"),
        "Accepted");
}

static void the_packages_install_apart_and_together_run_the_demo(void **state)
{
    const char *machine = fresh_machine();
    shell(machine,
          "cpack --config " AGON_BIN_DIR "/../CPackConfig.cmake -B debs; cp debs/*.deb root/srv");
    succeed_as(machine, "root", "apt-get install -y --no-install-recommends /srv/agon_*.deb");
    assert_contains(succeed_as(machine, "nobody", "agon --version; ls /usr/share/man/man1"),
                    "agon-submit.1");
    assert_contains(run_as(machine, "nobody", "agon serve cup").err, "not installed here");
    assert_contains(run_as(machine, "nobody", "agon demo").err, "not installed here");

    succeed_as(machine, "root",
               "apt-get install -y --no-install-recommends /srv/agon-*.deb"
               " $(dpkg-deb --field /srv/agon-tester_*.deb Recommends | tr -d ,)");
    assert_contains(succeed_as(machine, "nobody", "agon demo"), "Solved");
    assert_units_work(machine);
    succeed_as(machine, "root",
               "test ! -e /etc/apparmor.d/agon-sandbox; dpkg --purge agon-broker agon-tester agon;"
               " test ! -e /usr/share/agon; test -e /var/lib/agon/cup/state/contest.db");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_kit_judges_and_shows_a_contest_with_no_root_and_no_library),
        cmocka_unit_test(the_packages_install_apart_and_together_run_the_demo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
