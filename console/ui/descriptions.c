#include "console/ui/descriptions.h"

#include "shared/base/files.h"

void descriptions_offer(void)
{
    g_autofree char *carried = installed_data("terminfo");
    if (!g_file_test(carried, G_FILE_TEST_IS_DIR))
        return;
    /* An empty entry stands for the system's folder. */
    const char *earlier = g_getenv("TERMINFO_DIRS");
    g_autofree char *folders = g_strconcat(earlier ? earlier : "", ":", carried, NULL);
    g_setenv("TERMINFO_DIRS", folders, true);
}
