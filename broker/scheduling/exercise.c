#include "broker/scheduling/exercise.h"

#include "broker/scheduling/queues.h"
#include "shared/base/text_file.h"

static Exercise *exercise_new(Scheduler *scheduler, Run run)
{
    Exercise *exercise = g_new(Exercise, 1);
    *exercise = (Exercise){.scheduler = scheduler,
                           .run = run,
                           .jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free)};
    return exercise;
}

static void add_job(Exercise *exercise, Purpose purpose, const Member *tester)
{
    Job *job = job_new(exercise->scheduler->ledger, &exercise->run, purpose);
    job->exercise = exercise;
    job->only_tester = tester;
    g_ptr_array_add(exercise->jobs, job);
    queues_add(exercise->scheduler, job);
}

static Asset *keep_file(Exercise *exercise, const char *name, ProtobufCBinaryData content)
{
    Asset *file = asset_new(name, NULL);
    file->digest = digest_of(content.data, content.len);
    file->size_bytes = (int64_t)content.len;
    g_hash_table_insert(exercise->files, file->digest.hex, g_bytes_new(content.data, content.len));
    return file;
}

/* With the line ends that the tests have. */
static Asset *keep_input(Exercise *exercise, ProtobufCBinaryData content)
{
    g_autoptr(GBytes) given = g_bytes_new_static(content.data, content.len);
    g_autoptr(GBytes) converted = text_without_crlf(given);
    if (converted)
        content.data = (uint8_t *)g_bytes_get_data(converted, &content.len);
    return keep_file(exercise, "input", content);
}

Exercise *exercise_try(Scheduler *scheduler, Run stamp, const Wire__Submit *submit)
{
    stamp.language = g_intern_string(stamp.language);
    Exercise *exercise = exercise_new(scheduler, stamp);
    exercise->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    exercise->program = program_new(submit->sources[0]->name);
    exercise->program->language = g_strdup(stamp.language);
    exercise->run.file_name = exercise->program->name;
    for (size_t i = 0; i < submit->n_sources; i++)
        g_ptr_array_add(exercise->program->files,
                        keep_file(exercise, submit->sources[i]->name, submit->sources[i]->content));
    if (submit->has_input)
        exercise->own_input = keep_input(exercise, submit->input);
    add_job(exercise, PURPOSE_TRY, NULL);
    return exercise;
}

Exercise *exercise_rerun(Scheduler *scheduler, const Run *run, const GPtrArray *testers,
                         uint32_t times)
{
    Exercise *exercise = exercise_new(scheduler, *run);
    for (guint i = 0; i < testers->len * times; i++)
        add_job(exercise, PURPOSE_RERUN, testers->pdata[i / times]);
    return exercise;
}

void exercise_free(Exercise *exercise)
{
    for (guint i = 0; i < exercise->jobs->len; i++) {
        Job *job = exercise->jobs->pdata[i];
        if (!job->plan || !plan_is_done(job->plan))
            queues_remove(exercise->scheduler, job);
    }
    g_ptr_array_unref(exercise->jobs);
    g_clear_pointer(&exercise->files, g_hash_table_unref);
    g_clear_pointer(&exercise->program, program_free);
    g_clear_pointer(&exercise->own_input, asset_free);
    g_free(exercise);
}

bool exercise_is_done(const Exercise *exercise)
{
    return exercise->done_count == exercise->jobs->len;
}

const Judging *exercise_judging(const Exercise *exercise, uint32_t job, const char **out_tester)
{
    const Job *done = exercise->jobs->pdata[job];
    *out_tester = done->only_tester ? done->only_tester->account->login : NULL;
    return plan_judging(done->plan);
}

GBytes *exercises_file(const Scheduler *scheduler, const char *digest)
{
    GBytes *content = NULL;
    for (const GList *link = scheduler->queues[PURPOSE_TRY].head; link && !content;
         link = link->next)
        content = g_hash_table_lookup(((const Job *)link->data)->exercise->files, digest);
    return content;
}
