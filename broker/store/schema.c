#include "broker/store/schema.h"

/* docs/store.md describes these tables for organisers. */
const char *const schema_steps[] = {
    "CREATE TABLE contest (id TEXT NOT NULL, boot_id TEXT, boot_unix_ms INTEGER);\n"
    "INSERT INTO contest (id) VALUES (lower(hex(randomblob(16))));\n"
    "CREATE TABLE accounts (login TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL,"
    " public_key TEXT, key_origin TEXT NOT NULL);\n"
    "CREATE TABLE problems (id TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL,"
    " version TEXT NOT NULL);\n"
    "CREATE TABLE rulings (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, at_unix_ms INTEGER NOT NULL,"
    " author TEXT REFERENCES accounts, reason TEXT, target INTEGER, team TEXT,"
    " room TEXT, problem TEXT REFERENCES problems, verdict TEXT, amount INTEGER,"
    " from_unix_ms INTEGER, to_unix_ms INTEGER);\n"

    "CREATE TABLE runs (id INTEGER PRIMARY KEY, team TEXT NOT NULL REFERENCES accounts,"
    " problem TEXT NOT NULL REFERENCES problems, language TEXT NOT NULL,"
    " received_unix_ms INTEGER NOT NULL, address TEXT NOT NULL, sources_digest TEXT NOT NULL);\n"
    "CREATE TABLE sources (digest TEXT PRIMARY KEY, content BLOB NOT NULL);\n"
    "CREATE TABLE run_files (run INTEGER NOT NULL REFERENCES runs, position INTEGER NOT NULL,"
    " name TEXT NOT NULL, digest TEXT NOT NULL REFERENCES sources,"
    " PRIMARY KEY (run, position)) WITHOUT ROWID;\n"

    "CREATE TABLE rejudges (id INTEGER PRIMARY KEY, author TEXT REFERENCES accounts,"
    " filter TEXT NOT NULL, reason TEXT NOT NULL, started_unix_ms INTEGER NOT NULL);\n"
    "CREATE TABLE rejudge_runs (rejudge INTEGER NOT NULL REFERENCES rejudges,"
    " run INTEGER NOT NULL REFERENCES runs, PRIMARY KEY (rejudge, run)) WITHOUT ROWID;\n"
    "CREATE TABLE rejudge_decisions (id INTEGER PRIMARY KEY,"
    " rejudge INTEGER NOT NULL UNIQUE REFERENCES rejudges, is_applied INTEGER NOT NULL,"
    " author TEXT REFERENCES accounts, decided_unix_ms INTEGER NOT NULL);\n"

    "CREATE TABLE judgings (id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,"
    " rejudge INTEGER REFERENCES rejudges, problem_version TEXT NOT NULL, tester TEXT NOT NULL,"
    " judged_unix_ms INTEGER NOT NULL, verdict TEXT NOT NULL, test_count INTEGER NOT NULL,"
    " tests_passed INTEGER NOT NULL, failed_test INTEGER NOT NULL, cpu_ms INTEGER NOT NULL,"
    " memory_kib INTEGER NOT NULL, compiler_output TEXT, fault TEXT,"
    " is_in_full INTEGER NOT NULL, score INTEGER, subtask_scores TEXT, cases_ms TEXT);\n"
    "CREATE UNIQUE INDEX judgings_by_run ON judgings (run, ifnull(rejudge, 0));\n"
    "CREATE TABLE test_results (judging INTEGER NOT NULL REFERENCES judgings,"
    " test INTEGER NOT NULL, name TEXT NOT NULL, verdict TEXT NOT NULL, cpu_ms INTEGER NOT NULL,"
    " wall_ms INTEGER NOT NULL, memory_kib INTEGER NOT NULL, message TEXT,"
    " output BLOB, output_bytes INTEGER NOT NULL, errors BLOB, errors_bytes INTEGER NOT NULL,"
    " input_digest TEXT, answer_digest TEXT, PRIMARY KEY (judging, test)) WITHOUT ROWID;\n"
    "CREATE VIEW current_judgings AS SELECT * FROM judgings AS j WHERE j.id ="
    " (SELECT c.id FROM judgings AS c LEFT JOIN rejudge_decisions AS d USING (rejudge)"
    " WHERE c.run = j.run AND (c.rejudge IS NULL OR d.is_applied) ORDER BY d.id DESC LIMIT 1);\n"

    "CREATE TABLE clarifications (id INTEGER PRIMARY KEY, problem TEXT REFERENCES problems,"
    " team TEXT REFERENCES accounts, question TEXT, asked_unix_ms INTEGER NOT NULL);\n"
    "CREATE TABLE answers (id INTEGER PRIMARY KEY,"
    " clarification INTEGER NOT NULL REFERENCES clarifications,"
    " author TEXT NOT NULL REFERENCES accounts, answer TEXT NOT NULL, is_public INTEGER NOT NULL,"
    " answered_unix_ms INTEGER NOT NULL);\n"

    "CREATE TABLE replies (login TEXT NOT NULL, request INTEGER NOT NULL, reply BLOB NOT NULL,"
    " PRIMARY KEY (login, request));\n",
};

const size_t schema_version = sizeof schema_steps / sizeof *schema_steps;
