/* A slot is pinned to one core, so a wider test gets a sandbox of its own. That one is not pinned,
 * and inherits the processors of the thread that opens it. */
#include "tester/kinds/core_set.h"

#include <sched.h>

struct CoreSet {
    Slot *slot;
    Slot *wide_slot; /* Or NULL. */
    GPtrArray *keys;
    cpu_set_t usual_cpus; /* Of the thread. */
};

static void occupy(CoreSet *core_set, const Slot *slot)
{
    g_autofree char *name = g_strdup_printf("slot %p", (const void *)slot);
    g_ptr_array_add(core_set->keys, slot_pool_key_hold(slot->pool, name));
}

/* Slots are always occupied in their order, so two core sets never wait for each other. */
static cpu_set_t occupy_neighbours(CoreSet *core_set, uint32_t count)
{
    GPtrArray *slots = core_set->slot->pool->slots;
    guint own = 0;
    g_ptr_array_find(slots, core_set->slot, &own);
    count = MIN(count, slots->len);
    guint first = MIN(own - own % count, slots->len - count);
    cpu_set_t cpus = {0};
    for (guint i = first; i < first + count; i++) {
        const Slot *slot = slots->pdata[i];
        occupy(core_set, slot);
        if (slot->core.cpu >= 0)
            CPU_SET(slot->core.cpu, &cpus);
    }
    return cpus;
}

static void widen(CoreSet *core_set, uint32_t count)
{
    cpu_set_t cpus = occupy_neighbours(core_set, count);
    sched_getaffinity(0, sizeof core_set->usual_cpus, &core_set->usual_cpus);
    for (int cpu = 0; cpu < CPU_SETSIZE && (uint32_t)CPU_COUNT(&cpus) < count; cpu++)
        if (CPU_ISSET(cpu, &core_set->usual_cpus))
            CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
    core_set->wide_slot = slot_new(core_set->slot->pool, -1);
}

CoreSet *core_set_take(Slot *slot, uint32_t core_count)
{
    CoreSet *core_set = g_new(CoreSet, 1);
    *core_set =
        (CoreSet){.slot = slot,
                  .keys = g_ptr_array_new_with_free_func((GDestroyNotify)slot_pool_key_release)};
    if (core_count > 1)
        widen(core_set, core_count);
    else
        occupy(core_set, slot);
    return core_set;
}

void core_set_release(CoreSet *core_set)
{
    if (core_set->wide_slot) {
        slot_free(core_set->wide_slot);
        sched_setaffinity(0, sizeof core_set->usual_cpus, &core_set->usual_cpus);
    }
    g_ptr_array_unref(core_set->keys);
    g_free(core_set);
}

Slot *core_set_slot(const CoreSet *core_set)
{
    return core_set->wide_slot ? core_set->wide_slot : core_set->slot;
}
