#include "console/ui/press.h"

bool press_is_character(Press press)
{
    return press < PRESS_UP;
}

Figure press_name(Press press)
{
    static const char *const names[] = {
        "↑",         "↓",     "PgUp", "PgDn",      "Home",   "End",    "←",      "→",  "Tab",
        "Shift-Tab", "Enter", "Esc",  "Backspace", "Delete", "Ctrl-U", "Ctrl-N", "F1", "Ctrl-C",
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(names) == PRESS_LIMIT - PRESS_UP);
    Figure name = {0};
    if (press != ' ' && press_is_character(press))
        g_unichar_to_utf8(press, name.text);
    else
        g_strlcpy(name.text, press == ' ' ? "Space" : names[press - PRESS_UP], sizeof name.text);
    return name;
}

Press press_group_leader(Press press)
{
    static const Press groups[][2] = {
        {PRESS_UP, PRESS_END}, {PRESS_LEFT, PRESS_RIGHT}, {PRESS_TAB, PRESS_BACK_TAB}, {'1', '9'}};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (press >= groups[i][0] && press <= groups[i][1])
            return groups[i][0];
    return press;
}

int press_direction(Press press)
{
    bool goes_back = press == PRESS_UP || press == PRESS_PAGE_UP || press == PRESS_HOME ||
                     press == PRESS_LEFT || press == PRESS_BACK_TAB;
    return goes_back ? -1 : 1;
}

int press_move(Press press, int position, int last, int page_length)
{
    int distance = 1;
    if (press == PRESS_PAGE_UP || press == PRESS_PAGE_DOWN)
        distance = MAX(page_length - 1, 1);
    else if (press == PRESS_HOME || press == PRESS_END)
        distance = last;
    return MAX(MIN(position + press_direction(press) * distance, last), 0);
}
