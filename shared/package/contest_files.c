#include "shared/package/contest_files.h"

#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/base/yaml_file.h"
#include "shared/contest/roster.h"
#include "shared/package/package.h"
#include "shared/package/prepared.h"
#include "shared/package/problem_list.h"
#include "shared/package/reader.h"
#include "shared/problem/language_file.h"

#include <string.h>

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

bool contest_files_are_at(const char *path)
{
    return has_file(path, "contest.yaml") || has_file(path, "problems.yaml") ||
           has_file(path, "problems");
}

static GPtrArray *scan_quietly(const char *folder)
{
    g_autoptr(Findings) unheard = findings_new();
    return problem_list_scan(folder, unheard);
}

/* Juries that use BAPCtools keep the packages beside contest.yaml. */
static char *folder_of_problems(const char *contest)
{
    g_autoptr(GPtrArray) beside = has_file(contest, "problems") ? NULL : scan_quietly(contest);
    return beside && beside->len ? g_strdup(contest) : g_build_filename(contest, "problems", NULL);
}

/* The contest that the path is, or whose folder of problems it is or lies in. Else NULL. */
static char *find_contest(const char *path)
{
    if (contest_files_are_at(path))
        return g_strdup(path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    if (strcmp(name_base(absolute), "problems") == 0)
        return g_steal_pointer(&parent);
    if (strcmp(name_base(parent), "problems") == 0)
        return g_path_get_dirname(parent);
    return contest_files_are_at(parent) && !has_file(parent, "problems") ? g_steal_pointer(&parent)
                                                                         : NULL;
}

/* Those tools have a file of the same name, whose languages have priorities. */
static bool is_for_problemtools(const char *path)
{
    g_autoptr(Findings) unheard = findings_new();
    g_autoptr(Document) document = yaml_file_load(path, unheard);
    const Value *first =
        document && value_count(document->root) ? value_at(document->root, 0) : NULL;
    return first && first->kind == VALUE_MAP && value_find(first, "priority") &&
           value_find(first, "files");
}

GPtrArray *contest_files_languages(const char *path, Findings *findings)
{
    GPtrArray *languages = language_list_new();
    g_autofree char *built_in = installed_data("languages.yaml");
    language_file_load(languages, built_in, findings);
    g_autofree char *contest = find_contest(path);
    if (contest && has_file(contest, "languages.yaml")) {
        g_autofree char *changes = g_build_filename(contest, "languages.yaml", NULL);
        if (is_for_problemtools(changes))
            findings_warn(
                findings, changes, 0,
                "this is for problemtools or BAPCtools, so Agon's own languages are used");
        else
            language_file_load(languages, changes, findings);
    }
    return languages;
}

static gboolean has_id(const void *entry, const void *id)
{
    return strcmp(((const ProblemEntry *)entry)->id, id) == 0;
}

static GPtrArray *find_in_folder(const char *folder, Findings *findings)
{
    GPtrArray *entries = problem_list_scan(folder, findings);
    if (entries->len == 0)
        findings_error(
            findings, folder, 0,
            "%s; a problem is a folder with a problem.yaml, and tests/NAME.in with tests/NAME.ans",
            g_file_test(folder, G_FILE_TEST_IS_DIR) ? "there are no problems here"
                                                    : "there is no such folder");
    return entries;
}

/* The file that lists a contest's problems, under any name that contest packages use. Or NULL. */
static char *find_list(const char *contest)
{
    static const char *const names[] = {"problems.yaml", "problemset.yaml", "problems.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (has_file(contest, names[i]))
            return g_build_filename(contest, names[i], NULL);
    return NULL;
}

static GPtrArray *find_in_contest(const char *contest, Findings *findings)
{
    g_autofree char *folder = folder_of_problems(contest);
    g_autofree char *list = find_list(contest);
    if (!list)
        return find_in_folder(folder, findings);
    GPtrArray *entries = problem_list_load(list, folder, findings);
    g_autoptr(GPtrArray) present = scan_quietly(folder);
    for (guint i = 0; entries->len > 0 && i < present->len; i++) {
        const ProblemEntry *entry = present->pdata[i];
        if (!g_ptr_array_find_with_equal_func(entries, entry->id, has_id, NULL))
            findings_warn(findings, entry->path, 0,
                          "not in the contest; list it in problems.yaml if it should be");
    }
    return entries;
}

static GPtrArray *find_one(const char *path, const char *contest, Findings *findings)
{
    g_autofree char *id = package_id(path);
    GPtrArray *entries = problem_list_of(id, path);
    if (!contest)
        return entries;
    g_autofree char *folder = folder_of_problems(contest);
    g_autofree char *list = find_list(contest);
    g_autoptr(GPtrArray) all =
        list ? problem_list_load(list, folder, findings) : scan_quietly(folder);
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(all, id, has_id, &index)) {
        g_ptr_array_set_size(entries, 0);
        g_ptr_array_add(entries, g_ptr_array_steal_index(all, index));
    }
    return entries;
}

GPtrArray *problem_entries_find(const char *path, Findings *findings)
{
    if (contest_files_are_at(path))
        return find_in_contest(path, findings);
    g_autofree char *contest = find_contest(path);
    if (package_is_at(path))
        return find_one(path, contest, findings);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (contest && strcmp(name_base(absolute), "problems") == 0)
        return find_in_contest(contest, findings);
    return find_in_folder(path, findings);
}

static void override_text(char **field, const char *text)
{
    if (!text)
        return;
    g_free(*field);
    *field = g_strdup(text);
}

static void override_limit(int64_t *field, int64_t limit)
{
    if (limit)
        *field = limit;
}

static void apply_entry(Problem *problem, const ProblemEntry *entry)
{
    override_text(&problem->id, entry->id);
    override_text(&problem->label, entry->label);
    override_text(&problem->name, entry->name);
    override_text(&problem->color, entry->color);
    override_limit(&problem->limits.time_ms, entry->time_limit_ms);
    override_limit(&problem->limits.memory_kib, entry->memory_kib);
    override_limit(&problem->limits.output_bytes, entry->output_bytes);
    override_limit(&problem->limits.source_bytes, entry->source_bytes);
    problem->is_output_limit_stated |= entry->output_bytes != 0;
    problem->checker_accepts_anything = entry->checker_accepts_anything;
}

static bool is_overruled(Problem *problem, PendingStep *step, const void *unused)
{
    return step->kind == PENDING_TIME_LIMIT && problem->limits.time_ms;
}

static void settle_pending(Problem *problem, const char *path)
{
    pending_remove(problem, is_overruled, NULL);
    g_autofree char *contest = find_contest(path);
    if (problem->pending && contest)
        problem->pending->contest_prepared_dir = prepared_dir_of_contest(contest);
}

static void check_limits(Problem *problem, const char *path, Findings *findings)
{
    g_autoptr(GError) error = NULL;
    if (!problem_fit_output_limit(problem, &error))
        findings_error(findings, path, 0, "%s", error->message);
    if (!problem->limits.time_ms && !pending_count(problem->pending, PENDING_LIMITS) &&
        !pending_count(problem->pending, PENDING_TIME_LIMIT))
        findings_error(findings, path, 0,
                       "there is no time limit; write \"limits: {time_limit: SECONDS}\" in its "
                       "problem.yaml, give it a time_limit in problems.yaml, or add a solution in "
                       "submissions/accepted/ to derive one from");
}

/* With its first mistake as its defect. NULL only if nothing of it can be read. */
static Problem *read_entry(const ProblemEntry *entry, const GPtrArray *languages,
                           VerifyData *verify_data, Findings *findings)
{
    if (entry->listed_in && !g_file_test(entry->path, G_FILE_TEST_EXISTS)) {
        findings_error(findings, entry->listed_in, entry->line,
                       "there is no folder %s; make the id and the folder's name the same",
                       entry->path);
        return NULL;
    }
    guint first_finding = findings->all->len;
    unsigned earlier_errors = findings->error_count;
    Problem *problem = package_read(entry->path, languages, verify_data, findings);
    if (!problem)
        return NULL;
    apply_entry(problem, entry);
    settle_pending(problem, entry->path);
    if (findings->error_count == earlier_errors)
        check_limits(problem, entry->path, findings);
    for (guint i = first_finding; i < findings->all->len && !problem->defect; i++) {
        const Finding *finding = findings->all->pdata[i];
        if (finding->severity == SEVERITY_ERROR)
            problem->defect = g_strdup(finding->message);
    }
    if (findings->error_count > earlier_errors && !problem->defect)
        problem->defect = g_strdup("its package has a mistake");
    return problem;
}

Problem *problem_entry_load_for_verify(const ProblemEntry *entry, const GPtrArray *languages,
                                       VerifyData *verify_data, Findings *findings)
{
    g_autoptr(Problem) problem = read_entry(entry, languages, verify_data, findings);
    return problem && !problem->defect ? g_steal_pointer(&problem) : NULL;
}

Problem *problem_entry_load(const ProblemEntry *entry, const GPtrArray *languages,
                            Findings *findings)
{
    return problem_entry_load_for_verify(entry, languages, NULL, findings);
}

static void check_allowed_languages(const ContestFiles *folder, const char *settings_path,
                                    Findings *findings)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    for (guint i = 0; i < folder->languages->len; i++) {
        const Language *language = folder->languages->pdata[i];
        if (!language->marker_files[0])
            g_ptr_array_add(offered, language->id);
    }
    const char *const *ids = (const char **)offered->pdata;
    g_autofree char *choices = text_list_choices(ids, offered->len);
    for (char **id = folder->settings->languages; id && *id; id++) {
        int index = text_index_of(*id, ids, offered->len);
        if (index >= 0)
            override_text(id, ids[index]);
        else
            findings_error(findings, settings_path, folder->settings->languages_line,
                           "the language \"%s\" is unknown; write %s, or add it to languages.yaml",
                           *id, choices);
    }
}

static void load_problems(const char *contest, ContestFiles *folder, Findings *findings)
{
    folder->problems = g_ptr_array_new_with_free_func((GDestroyNotify)problem_free);
    g_autoptr(GPtrArray) entries = find_in_contest(contest, findings);
    for (guint i = 0; i < entries->len; i++) {
        unsigned earlier_errors = findings->error_count;
        Problem *problem = read_entry(entries->pdata[i], folder->languages, NULL, findings);
        if (!problem)
            continue;
        g_ptr_array_add(folder->problems, problem);
        folder->defect_count += findings->error_count - earlier_errors;
    }
}

/* Else the file would be passed over in silence, and its settings with it. */
static void refuse_other_endings(const char *contest, Findings *findings)
{
    static const char *const names[] = {"contest.yml", "problems.yml", "languages.yml"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(contest, names[i], NULL);
        if (has_file(contest, names[i]))
            findings_error(findings, path, 0, "Agon does not read this name; end it in .yaml");
    }
}

ContestFiles *contest_files_load_with_defects(const char *path, Findings *findings)
{
    ContestFiles *folder = g_new0(ContestFiles, 1);
    g_autofree char *settings_path = g_build_filename(path, "contest.yaml", NULL);
    refuse_other_endings(path, findings);
    folder->settings = settings_load(settings_path, findings);
    folder->languages = contest_files_languages(path, findings);
    check_allowed_languages(folder, settings_path, findings);
    folder->accounts = roster_load_folder(path, folder->settings->encoding, findings);
    load_problems(path, folder, findings);
    return folder;
}

ContestFiles *contest_files_load(const char *path, Findings *findings)
{
    ContestFiles *folder = contest_files_load_with_defects(path, findings);
    for (guint i = folder->problems->len; i-- > 0;)
        if (((const Problem *)folder->problems->pdata[i])->defect)
            g_ptr_array_remove_index(folder->problems, i);
    return folder;
}

void contest_files_free(ContestFiles *folder)
{
    settings_free(folder->settings);
    g_ptr_array_unref(folder->accounts);
    g_ptr_array_unref(folder->languages);
    g_ptr_array_unref(folder->problems);
    g_free(folder);
}
