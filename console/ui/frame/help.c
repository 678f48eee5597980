#include "console/ui/frame/help.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/keymap.h"

#define NAME_COLUMNS 9

static void write_keys(Page *page, const Binding *binding)
{
    for (; binding->press; binding++) {
        page_label(page, STYLE_KEY, binding_name(binding).text, NAME_COLUMNS);
        page_write(page, STYLE_PLAIN, "%s", _(binding->help));
    }
}

static void compose(View *view, Form *form)
{
    form_title(form, _("Keys: %s"), _(view->below->kind->title));
    Keymap keymap = keymap_of(view->below);
    for (KeyLayer layer = 0; layer < KEYS_COUNT; layer++) {
        if (layer == KEYS_OF_SCREENS)
            page_gap(form->page);
        write_keys(form->page, keymap.layers[layer]);
    }
    form_button(form, app_close, _("Close"));
}

static const ViewKind help_dialog = {.title = N_("Keys"), .compose = compose};

void help_toggle(View *view)
{
    if (view->kind == &help_dialog)
        app_close(view);
    else
        app_open(view->app, &help_dialog, 0);
}
