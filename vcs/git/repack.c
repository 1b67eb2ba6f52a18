#include "vcs/git/mirror.h"

#include "vcs/git/internal.h"

#include <dirent.h>
#include <git2/sys/odb_backend.h>
#include <sys/stat.h>
#include <unistd.h>

/* The paths of all packs but the largest, less ".pack". */
static struct dg_strs small_packs(struct dg_arena *arena, const char *folder)
{
    struct dg_strs packs = {0};
    DIR *listing = opendir(folder);
    size_t largest = 0;
    off_t most = -1;

    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        struct dg_str path = dg_str_format(arena, "%s/%s", folder, entry->d_name);
        struct stat info;

        if (stat(path.ptr, &info) < 0 || !dg_str_chop(&path, ".pack"))
            continue;
        if (info.st_size > most)
            most = info.st_size, largest = packs.len;
        DG_PUSH(arena, &packs, path);
    }
    if (listing)
        closedir(listing);
    if (packs.len)
        packs.at[largest] = packs.at[--packs.len];
    return packs;
}

static const char *file_of(struct dg_arena *arena, struct dg_str pack, const char *extension)
{
    return dg_str_format(arena, "%.*s.%s", DG_FMT(pack), extension).ptr;
}

static int insert_object(const git_oid *id, void *builder)
{
    return git_packbuilder_insert(builder, id, NULL);
}

static int insert_pack(git_packbuilder *builder, const char *index)
{
    git_odb_backend *pack;

    if (git_odb_backend_one_pack(&pack, index) < 0)
        return -1;

    int result = pack->foreach(pack, insert_object, builder);
    pack->free(pack);
    return result;
}

static void free_builder(void *builder)
{
    git_packbuilder_free(builder);
}

enum dg_status dg_git_repack(struct dg_arena *arena, const char *mirror, struct dg_error *err)
{
    const char *folder = dg_str_format(arena, "%s/objects/pack", mirror).ptr;
    git_packbuilder *builder;
    git_repository *git;

    DG_TRY(dg_git_start(arena, err));
    DG_TRY(dg_git_mirror(&git, arena, mirror, err));
    if (git_packbuilder_new(&builder, git) < 0)
        return dg_fail_git(err, "cannot repack the mirror");
    dg_arena_defer(arena, free_builder, builder);

    struct dg_strs packs = small_packs(arena, folder);
    DG_EACH (pack, &packs)
        if (insert_pack(builder, file_of(arena, *pack, "idx")) < 0)
            return dg_fail_git(err, "cannot read a pack of the mirror");
    if (git_packbuilder_write(builder, folder, 0, NULL, NULL) < 0)
        return dg_fail_git(err, "cannot repack the mirror");
    DG_EACH (pack, &packs)
        if (!dg_str_ends(*pack, git_packbuilder_name(builder))) {
            unlink(file_of(arena, *pack, "idx"));
            unlink(file_of(arena, *pack, "pack"));
        }
    return DG_OK;
}
