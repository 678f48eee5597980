/* A clarification, which is a question with its answer or an announcement, on both sides. */
#pragma once

#include "console/ui/frame/app.h"

bool thread_is_waiting(const Wire__Clarification *thread);
bool thread_is_unread(const App *app, const Wire__Clarification *thread);

const char *thread_about(const Wire__Clarification *thread);   /* "C", "General" */
const char *thread_subject(const Wire__Clarification *thread); /* The question, or else the text. */
Phrase thread_state(const App *app, const Wire__Clarification *thread);
int64_t thread_latest_contest_ms(const Wire__Clarification *thread);

/* Those that pass the view's filter, the latest first. The array holds loans. */
GPtrArray *threads_for_view(const View *view);

void thread_write(Page *page, const App *app, const Wire__Clarification *thread);

/* For a list of clarifications: the pane that follows its selection, and that one's problem. */
void thread_pane_draw(View *view, Area area);
const char *thread_selected_problem(const View *view);

extern const ViewKind thread_view; /* Its item is the clarification. */
