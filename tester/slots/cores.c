#include "tester/slots/cores.h"

#include "shared/base/files.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

static long first_thread_of_core(const char *topology_dir, int cpu)
{
    g_autofree char *path =
        g_strdup_printf("%s/cpu%d/topology/thread_siblings_list", topology_dir, cpu);
    g_autofree char *threads = NULL;
    return g_file_get_contents(path, &threads, NULL, NULL) ? strtol(threads, NULL, 10) : cpu;
}

cpu_set_t cores_among(cpu_set_t allowed, const char *topology_dir)
{
    cpu_set_t seen = {0};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        long core = first_thread_of_core(topology_dir, cpu);
        if (CPU_ISSET(core, &seen))
            CPU_CLR(cpu, &allowed);
        CPU_SET(core, &seen);
    }
    return allowed;
}

static cpu_set_t usable_cores(void)
{
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return cores_among(allowed, "/sys/devices/system/cpu");
}

uint32_t cores_count(void)
{
    cpu_set_t cores = usable_cores();
    return MAX(CPU_COUNT(&cores), 1);
}

CoreClaim core_claim(void)
{
    cpu_set_t cores = usable_cores();
    /* The name of an abstract socket is a lock that needs no file and ends with its process. */
    g_auto(Descriptor) fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    for (int cpu = CPU_SETSIZE - 1; cpu >= 0; cpu--) {
        struct sockaddr_un name = {.sun_family = AF_UNIX};
        g_snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "agon-core-%d", cpu);
        if (CPU_ISSET(cpu, &cores) && bind(fd, (struct sockaddr *)&name, sizeof name) == 0)
            return (CoreClaim){cpu, g_steal_fd(&fd)};
    }
    return (CoreClaim){-1, -1};
}
