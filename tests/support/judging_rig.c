#include "tests/support/judging_rig.h"

#include "tests/support/reading.h"

#include <string.h>

const char *problem_path(const Rig *rig, const char *name)
{
    return scratch_path(scratch_path(rig_folder(rig), "problems/under-test"), name);
}

void rig_add_to_problem(Rig *rig, const char *const *names_and_texts)
{
    scratch_file(problem_path(rig, ""), "statement.md", "Solve it.");
    add_files(problem_path(rig, ""), names_and_texts);
}

Ran judge_python(Rig *rig, const char *source)
{
    return judge_files(rig, rig_source(rig, "solution.py", source));
}

Ran rig_submit_files(Rig *rig, const char *const *paths)
{
    rig_write(rig, "contest.yaml", "name: Kinds\nscoring: ioi\n");
    rig_start_contest(rig);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "submit", "--wait", "--problem", "B", NULL);
    g_strv_builder_addv(builder, (const char **)paths);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    Ran sent = rig_agon(rig, "team01", (const char *const *)arguments);
    if (sent.status > 1)
        fail_msg("%s%s", sent.out, sent.err);
    return agon(rig, "team01", "runs", "--json");
}

static const char *text_of_test(Ran ran, size_t index, const char *key)
{
    const char *text = json_string_value(
        json_object_get(json_array_get(json_object_get(ran.json, "tests"), index), key));
    return text ? text : "";
}

const char *verdicts_of(Ran ran)
{
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    for (size_t i = 0; *text_of_test(ran, i, "verdict"); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", text_of_test(ran, i, "verdict"));
    return text->len ? text->str : ran.out;
}

static void write_test(const Rig *rig, size_t number, const char *ending, const char *text)
{
    g_autofree char *path =
        g_strdup_printf("%s/%zu.%s", problem_path(rig, "tests"), number, ending);
    g_mkdir_with_parents(problem_path(rig, "tests"), 0755);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

Ran rig_play(Rig *rig, const Scene *scenes, size_t count, size_t repeats)
{
    for (size_t i = 0; i < count * repeats; i++) {
        write_test(rig, i, "in", scenes[i % count].input);
        write_test(rig, i, "ans", "ok\n");
    }
    Ran ran = judge_files(rig, PUPPET_PATH, "--slots=2");
    for (size_t i = 0; i < count * repeats; i++) {
        const Scene *scene = &scenes[i % count];
        const char *verdict = text_of_test(ran, i, "verdict");
        const char *message = text_of_test(ran, i, "message");
        if (strcmp(verdict, scene->verdict) != 0 ||
            (scene->message && !strstr(message, scene->message)))
            fail_msg("\"%s\" got %s (%s) in place of %s. %s", scene->input, verdict, message,
                     scene->verdict, *verdict ? "" : ran.out);
    }
    return ran;
}
