#include "tests/support/packaging.h"

#include "shared/package/contest_files.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

int use_scratch_cache(void **state)
{
    return !g_setenv("XDG_CACHE_HOME", scratch_folder(), true);
}

static Problem *try_loading(const char *path, VerifyData *verify_data, Findings *findings)
{
    g_autoptr(GPtrArray) languages = contest_files_languages(path, findings);
    g_autoptr(Problem) problem = package_read(path, languages, verify_data, findings);
    return findings->error_count ? NULL : g_steal_pointer(&problem);
}

Problem *load_package(const char *path, VerifyData *verify_data)
{
    g_autoptr(Findings) findings = findings_new();
    Problem *problem = try_loading(path, verify_data, findings);
    assert_lacks(findings_text(findings), "error: ");
    assert_non_null(problem);
    return problem;
}

const char *package_refusal(const char *path)
{
    g_autoptr(Findings) findings = findings_new();
    assert_null(try_loading(path, NULL, findings));
    return findings_text(findings);
}

const char *package_warnings(const char *path)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(Problem) problem = try_loading(path, NULL, findings);
    assert_lacks(findings_text(findings), "error: ");
    return findings_text(findings);
}

const char *asset_names(const GPtrArray *assets)
{
    g_autofree char **names = g_new0(char *, assets->len + 1);
    for (guint i = 0; i < assets->len; i++)
        names[i] = ((const Asset *)assets->pdata[i])->name;
    return words_text(names);
}

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

const char *write_polygon(const char *folder, PolygonParts parts)
{
    g_autofree char *xml = g_strdup_printf(
        "<?xml version='1.0' encoding='utf-8'?>\n<problem short-name='sum'>\n"
        "<names><name language='russian' value='Сумма'/><name language='english' value='Sum'/>"
        "</names>\n<statements>%s</statements>\n<judging %s><testset name='tests'>\n"
        "<time-limit>1500</time-limit><memory-limit>268435456</memory-limit>\n"
        "<input-path-pattern>tests/%%02d</input-path-pattern>\n"
        "<answer-path-pattern>tests/%%02d.a</answer-path-pattern>\n"
        "<tests>%s</tests>%s</testset></judging>\n<files><resources>%s</resources><executables>\n"
        "<executable><source path='files/gen.py' type='python.3'/></executable>\n"
        "<executable><source path='files/many.py' type='python.3'/></executable>\n"
        "</executables></files>\n<assets>%s\n"
        "<checker type='testlib'><source path='files/check.py' type='python.3'/></checker>\n"
        "<solutions><solution tag='main'><source path='solutions/main.py' type='python.3'/>"
        "</solution></solutions></assets></problem>\n",
        or_nothing(parts.statements), or_nothing(parts.judging),
        parts.tests ? parts.tests : "<test method='manual' sample='true'/>",
        or_nothing(parts.testset), or_nothing(parts.resources), or_nothing(parts.assets));
    return add_files(
        folder,
        (const char *[]){
            "problem.xml", xml, "tests/01", "1 2\n", "solutions/main.py",
            "print(sum(map(int, input().split())))\n", "files/gen.py",
            "import sys; print(*sys.argv[1:])\n", "files/many.py",
            "open('a', 'w').write('10 20\\n'); open('b', 'w').write('30 40\\n')\n",
            "files/check.py",
            "import sys; sys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n", NULL});
}

const char *write_boca(const char *folder)
{
    static const char compare[] = "#!/bin/sh\ncmp -s \"$1\" \"$2\" && exit 4\nexit 6\n";
    static const char limits[] = "#!/bin/sh\necho $((1 + 1)); echo 2; echo 128; echo 1024\n";
    return add_files(folder,
                     (const char *[]){"description/problem.info",
                                      "basename=sum\nfullname=\"The Sum\"\ndescfile=sum.txt\n",
                                      "description/sum.txt", "Add.\n", "input/big", "1 2\n",
                                      "output/big", "3\n", "compare/c", compare, "compare/py3",
                                      compare, "limits/cpp", limits, "limits/c", limits, "run/c",
                                      "#!/bin/sh\n", NULL});
}

static void add_entry(struct archive *zip, const char *name, const char *text)
{
    struct archive_entry *entry = archive_entry_new();
    bool is_link = g_str_has_prefix(text, "-> ");
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, (is_link ? AE_IFLNK : AE_IFREG) | 0644);
    if (is_link)
        archive_entry_set_symlink(entry, text + strlen("-> "));
    else
        archive_entry_set_size(entry, (int64_t)strlen(text));
    assert_int_equal(archive_write_header(zip, entry), ARCHIVE_OK);
    if (!is_link)
        assert_int_equal(archive_write_data(zip, text, strlen(text)), strlen(text));
    archive_entry_free(entry);
}

const char *write_zip(const char *name, const char *const *names_and_texts)
{
    const char *path = scratch_path(scratch_folder(), name);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    assert_int_equal(archive_write_open_filename(zip, path), ARCHIVE_OK);
    for (const char *const *pair = names_and_texts; *pair; pair += 2)
        add_entry(zip, pair[0], pair[1]);
    assert_int_equal(archive_write_free(zip), ARCHIVE_OK);
    return path;
}
