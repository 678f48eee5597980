#include "tests/bench/puppet.h"

#define TEST_COUNT 5

Client *puppet_connect(Rig *rig)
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

Wire__Request *puppet_last_report(Client *puppet)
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
