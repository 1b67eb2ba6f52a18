#include "bot/process/dirs.h"

#include <errno.h>
#include <sys/stat.h>

enum dg_status dg_make_private_dir(struct dg_arena *arena, const char *path, struct dg_error *err)
{
    struct dg_str whole = dg_cstr(path);

    for (size_t end = 1; end <= whole.len; end++) {
        if (end < whole.len && path[end] != '/')
            continue;

        const char *part = dg_str_copy(arena, dg_str_slice(whole, 0, end)).ptr;
        if (mkdir(part, 0700) < 0 && errno != EEXIST)
            return dg_fail_errno(err, "cannot make the directory %s", part);
    }
    return DG_OK;
}
