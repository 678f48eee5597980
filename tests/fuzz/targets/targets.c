#include "tests/fuzz/targets/targets.h"

#include "shared/base/files.h"
#include "shared/problem/asset.h"
#include "tests/support/testing.h"

#include <fcntl.h>

const FuzzTarget *fuzz_target_open(const char *name)
{
    static const FuzzTarget *const targets[] = {&files_target, &tester_target, &requests_target,
                                                &console_target};
    const char *home = scratch_folder();
    g_assert_cmpint(chdir(home), ==, 0);
    g_setenv("HOME", home, true);
    g_setenv("XDG_CACHE_HOME", home, true);
    g_setenv("XDG_CONFIG_HOME", home, true);
    g_setenv("PATH", home, true); /* So no viewer or printer is found. */
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(targets[i]->name, name) == 0)
            return targets[i];
    return NULL;
}

static const ProtobufCFieldDescriptor *field_of(const FuzzTarget *target)
{
    return protobuf_c_message_descriptor_get_field_by_name(&fuzz__cases__descriptor, target->name);
}

const ProtobufCMessageDescriptor *fuzz_target_descriptor(const FuzzTarget *target)
{
    return field_of(target)->descriptor;
}

GPtrArray *fuzz_target_cases(const FuzzTarget *target, Arena *arena)
{
    g_autoptr(GBytes) packed = file_read(AGON_FUZZ_CASES, 16 * MIB, NULL);
    g_assert_nonnull(packed);
    const Fuzz__Cases *all = arena_unpack(arena, &fuzz__cases__descriptor, packed);
    GPtrArray *cases = g_ptr_array_new();
    for (size_t i = 0; i < G_STRUCT_MEMBER(size_t, all, field_of(target)->quantifier_offset); i++)
        g_ptr_array_add(cases, G_STRUCT_MEMBER(void **, all, field_of(target)->offset)[i]);
    return cases;
}

void fuzz_lay_out(const char *folder, Wire__Source *const *files, size_t count)
{
    folder_remove(folder);
    g_assert_true(folder_make(folder, NULL));
    for (size_t i = 0; i < count; i++) {
        if (!asset_name_is_safe(files[i]->name))
            continue;
        g_autofree char *path = g_build_filename(folder, files[i]->name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0700);
        g_auto(Descriptor) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
        file_write_all(fd, files[i]->content.data, files[i]->content.len);
    }
}

GBytes *fuzz_bytes(ProtobufCBinaryData data)
{
    char *copy = g_malloc0(data.len + 1);
    if (data.len)
        memcpy(copy, data.data, data.len);
    return g_bytes_new_take(copy, data.len);
}
