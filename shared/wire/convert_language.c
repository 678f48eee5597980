#include "shared/wire/convert_language.h"

Wire__Language *language_to_wire(Arena *arena, const Language *language)
{
    Wire__Language *message = wire_new(arena, language);
    message->id = arena_text(arena, language->id);
    message->name = arena_text(arena, language->name);
    message->extensions = arena_texts(arena, language->extensions, &message->n_extensions);
    message->compile = arena_texts(arena, language->compile, &message->n_compile);
    message->run = arena_texts(arena, language->run, &message->n_run);
    message->version = arena_texts(arena, language->version, &message->n_version);
    message->paths = arena_texts(arena, language->paths, &message->n_paths);
    message->entry = language->entry;
    message->out_of_memory = arena_text(arena, language->out_of_memory);
    message->extra_memory_kib = language->extra_memory_kib;
    message->time_percent = language->time_percent;
    message->probe_file = arena_text(arena, language->probe_file);
    message->probe_source = arena_text(arena, language->probe_source);
    message->look_in = arena_texts(arena, language->look_in, &message->n_look_in);
    message->keep = arena_texts(arena, language->keep, &message->n_keep);
    message->speed_up_prepare =
        arena_texts(arena, language->speed_up_prepare, &message->n_speed_up_prepare);
    message->speed_up_flags =
        arena_texts(arena, language->speed_up_flags, &message->n_speed_up_flags);
    message->compile_cpu_ms = language->compile_cpu_ms;
    message->compile_memory_kib = language->compile_memory_kib;
    message->syntax = language->syntax;
    message->needs_utf8 = language->needs_utf8;
    message->refuses_assembly = language->refuses_assembly;
    message->probe_turn = language->probe_turn;
    message->marker_files = arena_texts(arena, language->marker_files, &message->n_marker_files);
    return message;
}

Language *language_from_wire(const Wire__Language *message)
{
    Language *language = language_new(message->id);
    wire_read_text(&language->name, message->name);
    wire_read_texts(&language->extensions, message->extensions, message->n_extensions);
    wire_read_texts(&language->compile, message->compile, message->n_compile);
    wire_read_texts(&language->run, message->run, message->n_run);
    wire_read_texts(&language->version, message->version, message->n_version);
    wire_read_texts(&language->paths, message->paths, message->n_paths);
    language->entry = message->entry;
    wire_read_text(&language->out_of_memory, message->out_of_memory);
    language->extra_memory_kib = message->extra_memory_kib;
    language->time_percent = message->time_percent;
    wire_read_text(&language->probe_file, message->probe_file);
    wire_read_text(&language->probe_source, message->probe_source);
    wire_read_texts(&language->look_in, message->look_in, message->n_look_in);
    wire_read_texts(&language->keep, message->keep, message->n_keep);
    wire_read_texts(&language->speed_up_prepare, message->speed_up_prepare,
                    message->n_speed_up_prepare);
    wire_read_texts(&language->speed_up_flags, message->speed_up_flags, message->n_speed_up_flags);
    language->compile_cpu_ms = message->compile_cpu_ms;
    language->compile_memory_kib = message->compile_memory_kib;
    language->syntax = message->syntax;
    language->needs_utf8 = message->needs_utf8;
    language->refuses_assembly = message->refuses_assembly;
    language->probe_turn = message->probe_turn;
    wire_read_texts(&language->marker_files, message->marker_files, message->n_marker_files);
    return language;
}

GPtrArray *languages_from_wire(const Wire__Contest *contest)
{
    GPtrArray *languages = language_list_new();
    for (size_t i = 0; i < contest->n_languages; i++)
        g_ptr_array_add(languages, language_from_wire(contest->languages[i]));
    return languages;
}
