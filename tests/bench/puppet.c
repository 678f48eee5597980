#include "tests/bench/puppet.h"

#define TEST_COUNT 5

static Client *puppet_connect(Rig *rig)
{
    Client *puppet = rig_connect(rig, "tester1");
    Wire__Request *offer = REQUEST(puppet, OFFER);
    Wire__Toolchain *python = wire_new(puppet->arena, toolchain);
    python->language = arena_text(puppet->arena, "python3");
    wire_append(puppet->arena, offer->offer, toolchains, python);
    offer->offer->slots = 1;
    call(puppet, offer);
    return puppet;
}

/* Judges the next run up to the report that gives its verdict, which is left to be sent. */
static Wire__Request *puppet_last_report(Client *puppet)
{
    for (uint32_t last_test = 0;;) {
        const Wire__Lease *lease = call(puppet, REQUEST(puppet, PULL))->lease;
        Wire__Request *request = REQUEST(puppet, REPORT);
        request->report->lease = lease->id;
        request->report->is_final = true;
        request->report->compilation = wire_new(puppet->arena, compilation);
        request->report->compilation->has_succeeded = true;
        for (size_t i = 0; i < lease->n_steps; i++) {
            Wire__TestResult *result = wire_new(puppet->arena, test_result);
            last_test = result->test = lease->steps[i]->number;
            result->verdict = VERDICT_AC;
            wire_append(puppet->arena, request->report, results, result);
        }
        if (last_test + 1 == TEST_COUNT)
            return request;
        call(puppet, request);
    }
}

Stage stage_open(Rig *rig, unsigned team_count)
{
    Crowd crowd = crowd_connect(rig, team_count);
    return (Stage){crowd, puppet_connect(rig), 0};
}

double stage_tell_verdict(Stage *stage)
{
    assert_true(stage->next_team < stage->crowd.sockets->len);
    Wire__Request *request = call_python(stage->puppet, WIRE__REQUEST__BODY_SUBMIT, SUM_RIGHT);
    request->id = 2;
    crowd_send(&stage->crowd, stage->next_team++, request);
    Wire__Request *report = puppet_last_report(stage->puppet);
    crowd_drain(&stage->crowd);
    double start_ms = bench_now_ms();
    call(stage->puppet, report);
    bare_receive_all(stage->crowd.sockets);
    return bench_now_ms() - start_ms;
}
