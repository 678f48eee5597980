#include "tests/support/network_rig.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

/* The bridge's namespace. There, a host's port and its table of losses have the host's name. */
#define SWITCH "the switch"
#define OWN_NAMESPACE "/proc/thread-self/ns/net"

typedef struct {
    int namespace_fd;
    const char *address;
} Host;

static GHashTable *hosts;
static int machine_fd = -1;

static void host_free(void *data)
{
    Host *host = data;
    close(host->namespace_fd);
    g_free(host);
}

static const Host *host_named(const char *name)
{
    const Host *host = g_hash_table_lookup(hosts, name);
    assert_non_null(host);
    return host;
}

static int open_own_namespace(void)
{
    int fd = open(OWN_NAMESPACE, O_RDONLY | O_CLOEXEC);
    assert_true(fd >= 0);
    return fd;
}

static void return_to(int namespace_fd)
{
    assert_int_equal(setns(namespace_fd, CLONE_NEWNET), 0);
    close(namespace_fd);
}

static bool add_namespace(const char *name, const char *address)
{
    int earlier_fd = open_own_namespace();
    if (unshare(CLONE_NEWNET) != 0) {
        close(earlier_fd);
        return false;
    }
    Host *host = g_new(Host, 1);
    *host = (Host){open_own_namespace(), address};
    g_hash_table_insert(hosts, g_strdup(name), host);
    return_to(earlier_fd);
    return true;
}

void network_open(void)
{
    skip_unless(is_full_test_run() && geteuid() == 0, "a LAN of namespaces needs --all and root");
    hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, host_free);
    machine_fd = open_own_namespace();
    skip_unless(add_namespace(SWITCH, NULL), "this machine refuses network namespaces");
    network_shell(SWITCH, "ip link add name lan up type bridge");
}

void network_close(void)
{
    if (!hosts)
        return;
    return_to(machine_fd);
    g_clear_pointer(&hosts, g_hash_table_unref);
}

const char *network_add_host(const char *host)
{
    g_autofree char *address = g_strdup_printf("192.0.2.%u", g_hash_table_size(hosts));
    assert_true(add_namespace(host, g_intern_string(address)));
    network_shell(SWITCH,
                  "ip link add name %s up master lan type veth peer name eth0 netns /proc/%d/fd/%d",
                  host, getpid(), host_named(host)->namespace_fd);
    /* Whole bursts would cross a veth as one packet, and so be lost too seldom. */
    network_shell(host,
                  "ip link set lo up; ip address add %s/24 dev eth0;"
                  " ip link set eth0 gso_max_segs 1 up",
                  address);
    network_shell(host, "until ip link show eth0 | grep -q 'state UP'; do sleep 0.02; done");
    return network_address(host);
}

const char *network_address(const char *host)
{
    return host_named(host)->address;
}

void network_enter(const char *host)
{
    assert_int_equal(setns(host_named(host)->namespace_fd, CLONE_NEWNET), 0);
}

const char *network_shell(const char *host, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *argv[] = {"/bin/sh", "-ec", script, NULL};
    g_autofree char *output = NULL;
    int status = -1;
    int earlier_fd = open_own_namespace();
    network_enter(host);
    g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, &output, NULL, &status, NULL);
    return_to(earlier_fd);
    if (status != 0)
        fail_msg("on %s, this failed: %s\n%s", host, script, output);
    return g_intern_string(output);
}

void network_cut(const char *host)
{
    network_lose(host, 100);
}

/* By nftables, since many kernels are built without netem. */
void network_lose(const char *host, unsigned percent)
{
    network_shell(SWITCH,
                  "host=%s; nft \"table bridge of_$host; delete table bridge of_$host;"
                  " table bridge of_$host { chain losses { type filter hook forward priority 0;"
                  " iifname \\\"$host\\\" numgen random mod 100 offset 1 <= %u drop;"
                  " oifname \\\"$host\\\" numgen random mod 100 offset 1 <= %u drop; }; }\"",
                  host, percent, percent);
}
