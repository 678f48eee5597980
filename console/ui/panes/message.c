#include "console/ui/panes/message.h"

const Wire__ProblemSummary *message_choose_problem(Form *form, const Model *model,
                                                   const char *label, int *choice, const char *none)
{
    const Wire__ProblemSummary *problem = model_problem_at(model, *choice - 1);
    const char *otherwise = none ? none : _("choose one");
    form_choice(form, label, choice, none ? 0 : 1, (int)model->contest->n_problems, "%s%s%s",
                problem ? problem->label : otherwise, problem ? "  " : "",
                problem ? problem->name : "");
    return problem;
}
