/* From `agon submit --wait` to the verdict, for a source that no tester has seen. */
#include "tests/bench/bench.h"

#include <sched.h>

/* The sum, by way of the containers and algorithms that a contest solution usually has. */
#define CPP_BODY                                                                         \
    "#include <bits/stdc++.h>\n"                                                         \
    "using namespace std;\n"                                                             \
    "using ll = long long;\n"                                                            \
    "struct Edge { int to; ll cost; };\n"                                                \
    "struct Sets {\n"                                                                    \
    "    vector<int> parent;\n"                                                          \
    "    explicit Sets(int n) : parent(n) { iota(parent.begin(), parent.end(), 0); }\n"  \
    "    int find(int v) { return parent[v] == v ? v : parent[v] = find(parent[v]); }\n" \
    "    bool join(int a, int b) {\n"                                                    \
    "        a = find(a), b = find(b);\n"                                                \
    "        parent[a] = b;\n"                                                           \
    "        return a != b;\n"                                                           \
    "    }\n"                                                                            \
    "};\n"                                                                               \
    "vector<ll> distances(const vector<vector<Edge>> &graph) {\n"                        \
    "    vector<ll> best(graph.size(), LLONG_MAX);\n"                                    \
    "    priority_queue<pair<ll, int>, vector<pair<ll, int>>, greater<>> open;\n"        \
    "    best[0] = 0;\n"                                                                 \
    "    open.push({0, 0});\n"                                                           \
    "    while (!open.empty()) {\n"                                                      \
    "        auto [cost, from] = open.top();\n"                                          \
    "        open.pop();\n"                                                              \
    "        if (cost > best[from]) continue;\n"                                         \
    "        for (const Edge &edge : graph[from]) {\n"                                   \
    "            if (cost + edge.cost < best[edge.to]) {\n"                              \
    "                best[edge.to] = cost + edge.cost;\n"                                \
    "                open.push({best[edge.to], edge.to});\n"                             \
    "            }\n"                                                                    \
    "        }\n"                                                                        \
    "    }\n"                                                                            \
    "    return best;\n"                                                                 \
    "}\n"                                                                                \
    "int main() {\n"                                                                     \
    "    ios::sync_with_stdio(false);\n"                                                 \
    "    cin.tie(nullptr);\n"                                                            \
    "    vector<ll> costs;\n"                                                            \
    "    for (ll cost; cin >> cost;) costs.push_back(cost);\n"                           \
    "    sort(costs.begin(), costs.end());\n"                                            \
    "    int n = costs.size() + 1;\n"                                                    \
    "    vector<vector<Edge>> graph(n);\n"                                               \
    "    Sets sets(n);\n"                                                                \
    "    map<ll, int> seen;\n"                                                           \
    "    for (int i = 0; i + 1 < n; i++) {\n"                                            \
    "        if (sets.join(i, i + 1)) graph[i].push_back({i + 1, costs[i]});\n"          \
    "        seen[costs[i]]++;\n"                                                        \
    "    }\n"                                                                            \
    "    ll check = 0;\n"                                                                \
    "    for (auto [cost, count] : seen) check += cost * count;\n"                       \
    "    ll answer = distances(graph).back();\n"                                         \
    "    assert(answer == check);\n"                                                     \
    "    cout << answer << '\\n';\n"                                                     \
    "}\n"

#define JAVA_SOURCE                                                \
    "import java.util.*;\n"                                        \
    "public class Main {\n"                                        \
    "    public static void main(String[] arguments) {\n"          \
    "        Scanner in = new Scanner(System.in);\n"               \
    "        System.out.println(in.nextLong() + in.nextLong());\n" \
    "    }\n"                                                      \
    "}\n"

typedef struct {
    Rig *rig;
    const char *name;
    const char *text;
    unsigned count;
} Work;

static const char *write_unseen(Work *work)
{
    g_autofree char *text = g_strdup_printf("%s// %u\n", work->text, ++work->count);
    return rig_source(work->rig, work->name, text);
}

static double submit_and_wait(void *data)
{
    Work *work = data;
    const char *path = write_unseen(work);
    g_auto(GStrv) environment = rig_environment(work->rig, "team01");
    double start_ms = bench_now_ms();
    Ran ran = rig_agon_in(work->rig, environment,
                          (const char *[]){"submit", path, "--problem=A", "--wait", NULL});
    assert_status(ran, 0);
    return bench_now_ms() - start_ms;
}

static double compile_cpp(void *data)
{
    return bench_run(NULL, "g++", "-O2", "-static", "-o", scratch_path(scratch_folder(), "a"),
                     write_unseen(data));
}

static double compile_and_run_java(void *data)
{
    const char *path = write_unseen(data);
    g_autofree char *folder = g_path_get_dirname(path);
    const char *input = scratch_file(folder, "input", "2 3\n");
    double taken_ms = bench_run(NULL, "javac", path);
    for (int i = 0; i < 5; i++)
        taken_ms +=
            bench_run(NULL, "sh", "-c", "exec java -cp \"$0\" Main < \"$1\"", folder, input);
    return taken_ms;
}

/* A slot has one core, where the plain JVM compiles its hot methods on a second. */
static double compile_and_run_java_on_one_core(void *data)
{
    cpu_set_t all;
    cpu_set_t one = {0};
    sched_getaffinity(0, sizeof all, &all);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    double taken_ms = compile_and_run_java(data);
    sched_setaffinity(0, sizeof all, &all);
    return taken_ms;
}

static void start(Rig *rig, unsigned test_count)
{
    rig_write(rig, "contest.yaml", "name: Bench\nruns_per_minute: 1000\nlanguages: [cpp, java]\n");
    bench_add_sum_tests(rig, test_count);
    rig_start_contest(rig);
    bench_await_warm(rig_connect(rig, "admin"));
}

void bench_cpp(void **state)
{
    static const struct {
        const char *name;
        const char *text;
    } openings[] = {
        {"submit --wait, C++, 50 tests / g++", CPP_BODY},
        {"  under #pragma GCC lines",
         "#pragma GCC optimize(\"O3,unroll-loops\")\n#pragma GCC target(\"popcnt\")\n" CPP_BODY},
        {"  under another header", "#include <iostream>\n" CPP_BODY},
    };
    start(*state, 50);
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        Work work = {*state, "a.cpp", openings[i].text, 0};
        /* The tester meets the opening, and gets the time to prepare for it. */
        double plain_ms = submit_and_wait(&work);
        submit_and_wait(&work);
        g_usleep(i ? (gulong)(5 * plain_ms) * US_PER_MS : 0);
        bench_race((Race){openings[i].name, 0.5, 15, submit_and_wait, compile_cpp}, &work);
    }
}

void bench_java(void **state)
{
    start(*state, 5);
    Work work = {*state, "Main.java", JAVA_SOURCE, 0};
    bench_race((Race){"submit --wait, Java, 5 tests / javac and 5 runs", 0.75, 7, submit_and_wait,
                      compile_and_run_java},
               &work);
    bench_race((Race){"  the same / those on one core, as a slot is", 0, 7, submit_and_wait,
                      compile_and_run_java_on_one_core},
               &work);
}
