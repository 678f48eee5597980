/* What a tester reads: teams' sources and outputs, what the jury's programs print, and its work. */
#include "tests/fuzz/targets/targets.h"

#include "shared/base/files.h"
#include "shared/wire/bounds.h"
#include "shared/wire/convert.h"
#include "shared/wire/convert_language.h"
#include "tester/check/checker_run.h"
#include "tester/check/compare.h"
#include "tester/check/difference.h"
#include "tester/check/grader.h"
#include "tester/compile/assembly.h"
#include "tester/compile/class_file.h"
#include "tester/compile/sources.h"
#include "tester/kinds/kinds.h"
#include "tester/prepare/pdf_text.h"
#include "tester/slots/job.h"

#define FOLDER "tester"

static int capture_of(size_t lead_bytes, ProtobufCBinaryData content)
{
    int fd = capture_open(NULL);
    g_autofree char *lead = g_strnfill(lead_bytes, '7');
    for (size_t i = 1; i < lead_bytes; i += 61)
        lead[i] = '\n';
    g_assert_true(file_write_all(fd, lead, lead_bytes) &&
                  file_write_all(fd, content.data, content.len));
    return fd;
}

static Verdict compare(const Comparison *comparison, int answer_fd, int output_fd)
{
    g_autofree char *message = NULL;
    Verdict verdict = compare_output(comparison, answer_fd, output_fd, &message);
    g_assert_true(!message || g_utf8_validate(message, -1, NULL));
    return verdict;
}

/* The verdict must not depend on where the reader's window ends. */
static void compare_outputs(const Fuzz__Outputs *outputs)
{
    g_auto(GStrv) flags = NULL;
    wire_read_texts(&flags, outputs->flags, outputs->n_flags);
    Comparison comparison;
    if (!comparison_parse(flags, &comparison, NULL))
        return;
    size_t lead_bytes = READER_WINDOW_BYTES - outputs->shared_bytes % 256;
    g_auto(Descriptor) answer = capture_of(lead_bytes, outputs->answer);
    g_auto(Descriptor) output = capture_of(lead_bytes, outputs->output);
    g_auto(Descriptor) near_answer = capture_of(lead_bytes % 61 + 61, outputs->answer);
    g_auto(Descriptor) near_output = capture_of(lead_bytes % 61 + 61, outputs->output);
    g_assert_cmpint(compare(&comparison, answer, output), ==,
                    compare(&comparison, near_answer, near_output));
    g_autoptr(TestResult) result = test_result_new(0, VERDICT_WA);
    difference_excerpt(&comparison, answer, output, result);
}

static void prepare_source(Wire__Source *source, Syntax syntax)
{
    Language *language = language_new("any");
    language->syntax = syntax;
    language->needs_utf8 = true;
    wire_read_texts(&language->extensions, (char *[]){(char *)"java"}, 1);
    g_autofree char *path = g_build_filename(FOLDER, source->name, NULL);
    g_autoptr(Program) program = program_new("run");
    g_ptr_array_add(program->files, asset_new(source->name, path));
    g_autoptr(TemporaryFolder) scratch = temporary_folder_new(".", NULL);
    g_autoptr(Sources) sources = sources_prepare(program, NULL, language, scratch, NULL);
    language_free(language);
}

static void read_source(Wire__Source *source)
{
    g_autoptr(GBytes) content = fuzz_bytes(source->content);
    const char *text = g_bytes_get_data(content, NULL);
    g_autoptr(ClassFile) class = class_file_read(content);
    g_autoptr(Opening) opening = opening_find(text);
    if (opening)
        g_free(opening_replace(opening, text));
    char *no_paths[] = {NULL};
    const SlotPool pool = {.toolchain_paths = no_paths, .hidden_paths = no_paths};
    g_free(assembly_find(&pool, SYNTAX_C, source->name, content));
    g_free(assembly_find(&pool, SYNTAX_PASCAL, source->name, content));
    fuzz_lay_out(FOLDER, &source, 1);
    for (Syntax syntax = 0; asset_name_is_safe(source->name) && syntax <= SYNTAX_PASCAL; syntax++)
        prepare_source(source, syntax);
}

static void hear_checker(const Fuzz__Checker *checker, int printed_fd)
{
    g_autoptr(Problem) problem =
        checker->problem ? problem_from_wire(checker->problem, FOLDER) : NULL;
    if (!problem || problem->tests->len == 0)
        return;
    fuzz_lay_out(FOLDER "/notes", checker->notes, checker->n_notes);
    Language *language = language_new("any");
    CheckerRun checker_run = {{.problem = problem, .pass = 1},
                              .language = language,
                              .folder = (char *)FOLDER,
                              .notes_dir = (char *)FOLDER "/notes",
                              .streams_fd = printed_fd};
    SandboxResult ending = {SANDBOX_EXITED, .exit_code = (uint8_t)checker->status};
    g_autoptr(TestResult) result = test_result_new(0, VERDICT_NONE);
    checker_run_conclude(&checker_run, &ending, result);
    g_assert_cmpint(result->verdict, !=, VERDICT_NONE);
    g_free(checker_run.next_input_path);
    language_free(language);
}

static void hear_programs(const Fuzz__Checker *checker)
{
    g_auto(Descriptor) printed = capture_of(0, checker->printed);
    hear_checker(checker, printed);
    g_autoptr(TestResult) result = test_result_new(0, VERDICT_NONE);
    runner_read_report(printed, result);
    g_autofree char *text = capture_text(printed, MAX_MESSAGE_BYTES);
    grader_read_mark(text, result);
}

static void read_work(const Fuzz__Work *work)
{
    g_autoptr(Problem) problem = work->problem ? problem_from_wire(work->problem, FOLDER) : NULL;
    if (problem)
        g_ptr_array_unref(problem_common_assets(problem));
    for (size_t i = 0; i < work->n_results; i++) {
        g_autoptr(TestResult) result = test_result_from_wire(work->results[i]);
    }
    g_autoptr(Program) program = program_from_wire(work->program, FOLDER);
    g_autoptr(GPtrArray) languages = work->contest ? languages_from_wire(work->contest) : NULL;
}

static void play(const void *message)
{
    g_autoptr(Arena) arena = arena_new();
    Fuzz__TesterCase *one = arena_clone(arena, message);
    wire_bound(one); /* As the link does. */
    switch (one->subject_case) {
    case FUZZ__TESTER_CASE__SUBJECT_OUTPUTS:
        compare_outputs(one->outputs);
        break;
    case FUZZ__TESTER_CASE__SUBJECT_SOURCE:
        read_source(one->source);
        break;
    case FUZZ__TESTER_CASE__SUBJECT_CHECKER:
        hear_programs(one->checker);
        break;
    case FUZZ__TESTER_CASE__SUBJECT_WORK:
        read_work(one->work);
        break;
    case FUZZ__TESTER_CASE__SUBJECT_PDF_BOXES:
        g_free(pdf_text_from_boxes(one->pdf_boxes));
        break;
    default:
        break;
    }
}

const FuzzTarget tester_target = {"tester", play};
