/* A slot is pinned to one core, so a wider test gets a sandbox of its own. That one is not pinned,
 * and inherits the processors of the thread that opens it. */
#include "tester/kinds/berth.h"

#include <sched.h>

struct Berth {
    Slot *slot;
    Slot *wide_slot; /* Or NULL. */
    GPtrArray *keys;
    cpu_set_t usual_cpus; /* Of the thread. */
};

static void occupy(Berth *berth, const Slot *slot)
{
    g_autofree char *name = g_strdup_printf("slot %p", (const void *)slot);
    g_ptr_array_add(berth->keys, workshop_key_hold(slot->workshop, name));
}

/* Slots are always occupied in their order, so two berths never wait for each other. */
static cpu_set_t occupy_neighbours(Berth *berth, uint32_t count)
{
    GPtrArray *slots = berth->slot->workshop->slots;
    guint own = 0;
    g_ptr_array_find(slots, berth->slot, &own);
    count = MIN(count, slots->len);
    guint first = MIN(own - own % count, slots->len - count);
    cpu_set_t cpus = {0};
    for (guint i = first; i < first + count; i++) {
        const Slot *slot = slots->pdata[i];
        occupy(berth, slot);
        if (slot->core.cpu >= 0)
            CPU_SET(slot->core.cpu, &cpus);
    }
    return cpus;
}

static void widen(Berth *berth, uint32_t count)
{
    cpu_set_t cpus = occupy_neighbours(berth, count);
    sched_getaffinity(0, sizeof berth->usual_cpus, &berth->usual_cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE && (uint32_t)CPU_COUNT(&cpus) < count; cpu++)
        if (CPU_ISSET(cpu, &berth->usual_cpus))
            CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
    berth->wide_slot = slot_new(berth->slot->workshop, -1);
}

Berth *berth_take(Slot *slot, uint32_t core_count)
{
    Berth *berth = g_new(Berth, 1);
    *berth = (Berth){.slot = slot,
                     .keys = g_ptr_array_new_with_free_func((GDestroyNotify)workshop_key_release)};
    if (core_count > 1)
        widen(berth, core_count);
    else
        occupy(berth, slot);
    return berth;
}

void berth_release(Berth *berth)
{
    if (berth->wide_slot) {
        slot_free(berth->wide_slot);
        sched_setaffinity(0, sizeof berth->usual_cpus, &berth->usual_cpus);
    }
    g_ptr_array_unref(berth->keys);
    g_free(berth);
}

Slot *berth_slot(const Berth *berth)
{
    return berth->wide_slot ? berth->wide_slot : berth->slot;
}
