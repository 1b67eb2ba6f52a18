#include "vcs/git/isolate.h"

#include "vcs/git/internal.h"

enum dg_status dg_git_isolate(struct dg_arena *arena, struct dg_error *err)
{
    static const int levels[] = {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_GLOBAL,
                                 GIT_CONFIG_LEVEL_XDG};

    DG_TRY(dg_git_start(arena, err));
    for (size_t i = 0; i < DG_COUNT(levels); i++)
        if (git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], "") < 0)
            return dg_fail_git(err, "cannot set the machine's git configuration aside");
    return DG_OK;
}
