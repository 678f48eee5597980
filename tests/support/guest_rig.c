#include "tests/support/guest_rig.h"

#include <gio/gunixinputstream.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#define PATIENCE_MS (3 * MS_PER_MIN)

/* Kept between runs. It is not installed, since that would change how this machine boots. */
#define KERNEL_PATH AGON_BIN_DIR "/../guest-kernel"

#define PACKAGES "dash coreutils findutils grep sed mount util-linux iproute2 gcc libc6-dev python3"

struct Guest {
    const char *folder;
    GSubprocess *qemu; /* NULL while it is off. */
};

/* The second serial port is the test's. Each line that arrives is a script, in base64. The answer
 * is a line with the status and the two outputs. The kernel is told to write nothing back by
 * itself, so that what a cut loses does not depend on how slow the emulation is. */
static const char init_script[] =
    "#!/bin/sh\n"
    "export PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8\n"
    "mount -t proc proc /proc; mount -t sysfs sysfs /sys; mount -t devtmpfs dev /dev\n"
    "mount -t tmpfs run /run; mkdir /dev/shm; mount -t tmpfs shm /dev/shm\n"
    "echo 0 >/proc/sys/vm/dirty_writeback_centisecs\n"
    "ip link set lo up; cd\n"
    "exec 3<>/dev/ttyS1; stty raw -echo <&3; echo ready >&3\n"
    "while read -r script <&3; do\n"
    "  sh -ec \"$(echo \"$script\" | base64 -d)\" </dev/null >/run/out 2>/run/err 3>&-\n"
    "  echo \"$? $(base64 -w0 /run/out) $(base64 -w0 /run/err)\" >&3\n"
    "done\n";

static void fetch_kernel(const char *folder)
{
    if (g_file_test(KERNEL_PATH, G_FILE_TEST_EXISTS))
        return;
    const char *package =
        shell(folder, "apt-cache depends linux-image-cloud-amd64 | sed -n 's/^ *Depends: //p'");
    skip_unless(*package, "this machine's apt has no Debian kernel for a guest");
    shell(folder,
          "apt-get download %s dpkg-deb --fsys-tarfile linux-image-*.deb | tar -x ./boot;"
          " cp boot/vmlinuz-* '" KERNEL_PATH ".new'; mv '" KERNEL_PATH ".new' '" KERNEL_PATH "'",
          package);
}

/* From this machine's own files, which takes seconds, and suits the programs that were built here.
 */
static void make_root(const char *folder)
{
    shell(folder,
          "mkdir root; cd root; mkdir -p usr/bin usr/sbin usr/lib usr/lib64 usr/share/agon etc dev"
          " proc sys run root srv; mkdir -m 1777 tmp; ln -s usr/bin usr/sbin usr/lib usr/lib64 .\n"
          "apt-cache depends --recurse --installed --important " PACKAGES " | grep '^[a-z]' |"
          " xargs dpkg-query -L 2>/dev/null | sed -En 's,^/(usr/)?,usr/,p' |"
          " grep -Ev '^usr/(s?bin|lib|lib64|\\.|share/(doc|man|locale)/.*)$' |"
          " tar -C / -c --no-recursion --ignore-failed-read -T - 2>/dev/null | tar -x\n"
          "ldd '" AGON_BIN_DIR "'/* 2>/dev/null | grep -o '=> /[^ ]*' | cut -c 4- | sort -u |"
          " xargs cp -Ln -t usr/lib/x86_64-linux-gnu || true\n"
          "cp '" AGON_BIN_DIR "'/* usr/bin\n"
          "cp -r '" AGON_SOURCE_DIR "'/contest_data/* usr/share/agon\n"
          "printf 'root:x:0:0::/root:/bin/sh\\nnobody:x:65534:65534::/tmp:/bin/sh\\n' >etc/passwd");
    scratch_file(folder, "root/init", init_script);
    shell(folder, "chmod +x root/init");
}

Guest *guest_new(void)
{
#if defined(__SANITIZE_ADDRESS__) || !defined(__x86_64__)
    skip_unless(false, "a guest machine runs only a plain build for x86-64");
#endif
    skip_unless(is_full_test_run() && geteuid() == 0, "a guest machine needs --all and root");
    const char *folder = scratch_folder();
    fetch_kernel(folder);
    make_root(folder);
    shell(folder, "/sbin/mke2fs -q -t ext4 -d root disk.img 4G; rm -r root");
    Guest *guest = g_new0(Guest, 1);
    guest->folder = folder;
    return guest;
}

void guest_free(Guest *guest)
{
    guest_cut_power(guest);
    g_free(guest);
}

/* Empty if none comes. */
static const char *read_line(Guest *guest)
{
    GInputStream *output = g_subprocess_get_stdout_pipe(guest->qemu);
    struct pollfd port = {g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(output)), POLLIN, 0};
    return poll(&port, 1, PATIENCE_MS) == 1 ? rig_read_line(guest->qemu) : "";
}

static const char *check_answer(const Guest *guest, const char *line)
{
    if (!*line)
        fail_msg("the guest does not answer. Its console:\n%s",
                 shell(guest->folder, "cat console.log"));
    return line;
}

static void end_with_parent(void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static const char *try_to_boot(Guest *guest, const char *kernel_options)
{
    assert_null(guest->qemu);
    /* Without auto_da_alloc, ext4 is no kinder to a file that is not synced than XFS is. */
    g_autofree char *kernel_line =
        g_strconcat("root=/dev/nvme0n1 rootwait rw rootflags=noauto_da_alloc console=ttyS0 quiet "
                    "panic=-1 mitigations=off no_timer_check nvme.io_queue_depth=16 init=/init ",
                    kernel_options, NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_cwd(launcher, guest->folder);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    g_autoptr(GError) error = NULL;
    guest->qemu = g_subprocess_launcher_spawn(
        launcher, &error, "qemu-system-x86_64", "-accel", "tcg", "-m", "2048", "-nodefaults",
        "-nic", "none", "-display", "none", "-no-reboot", "-kernel", KERNEL_PATH, "-append",
        kernel_line, "-drive", "file=disk.img,format=raw,if=none,id=disk,cache=unsafe", "-device",
        "nvme,drive=disk,serial=test", "-serial", "file:console.log", "-serial", "stdio", NULL);
    assert_no_error(error);
    return read_line(guest);
}

/* The emulated disk can stop answering under a burst of writes, such as the replay of a journal.
 * So its queue is short, and a boot may fail once: nothing of Agon's has run by then. */
void guest_boot(Guest *guest, const char *kernel_options)
{
    const char *line = try_to_boot(guest, kernel_options);
    if (!*line) {
        guest_cut_power(guest);
        line = try_to_boot(guest, kernel_options);
    }
    assert_string_equal(check_answer(guest, line), "ready");
}

void guest_cut_power(Guest *guest)
{
    if (guest->qemu)
        rig_stop(guest->qemu, SIGKILL);
    g_clear_object(&guest->qemu);
}

static const char *decode(const char *base64)
{
    size_t size_bytes = 0;
    g_autofree guchar *data = g_base64_decode(base64, &size_bytes);
    g_autofree char *text = g_strndup((const char *)data, size_bytes);
    return g_intern_string(text);
}

Ran guest_try(Guest *guest, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = g_base64_encode((const guchar *)script, strlen(script));
    assert_true(g_output_stream_printf(g_subprocess_get_stdin_pipe(guest->qemu), NULL, NULL, NULL,
                                       "%s\n", line));
    g_auto(GStrv) parts = g_strsplit(check_answer(guest, read_line(guest)), " ", -1);
    assert_int_equal(g_strv_length(parts), 3);
    return (Ran){(int)strtol(parts[0], NULL, 10), decode(parts[1]), decode(parts[2]), NULL};
}
