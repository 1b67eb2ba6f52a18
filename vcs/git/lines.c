/* From a line of the merge result to the line of head's file that it came from. */
#include "vcs/git/merge.h"

#include "analysis/base/map.h"
#include "vcs/git/internal.h"

struct hunk {
    int merged_start, merged_lines, head_start, head_lines;
};

struct file {
    struct dg_arena *arena;
    struct DG_VEC(struct hunk) hunks;
    bool only_in_base;
};

struct dg_line_map {
    struct dg_repo *repo;
    const git_tree *merged, *head;
    struct dg_map files;
};

struct dg_line_map *dg_line_map_new(struct dg_repo *repo, const git_tree *merged,
                                    const git_tree *head)
{
    struct dg_line_map *map = DG_NEW(repo->arena, struct dg_line_map);

    *map = (struct dg_line_map){.repo = repo, .merged = merged, .head = head};
    return map;
}

static int add_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *payload)
{
    struct file *file = payload;

    (void)delta;
    /* A side with no lines gives the line before the hunk as its start. */
    DG_PUSH(file->arena, &file->hunks,
            (struct hunk){hunk->old_start + !hunk->old_lines, hunk->old_lines,
                          hunk->new_start + !hunk->new_lines, hunk->new_lines});
    return 0;
}

static enum dg_status compare(struct file *file, const struct dg_line_map *map, const char *path,
                              struct dg_error *err)
{
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_FORCE_TEXT};
    git_blob *merged = NULL, *head = NULL;
    git_oid merged_id, head_id;
    enum dg_status st;

    DG_TRY(dg_git_file_id(&merged_id, map->merged, path, err));
    DG_TRY(dg_git_file_id(&head_id, map->head, path, err));
    file->only_in_base = git_oid_is_zero(&head_id) && !git_oid_is_zero(&merged_id);
    if (git_oid_is_zero(&head_id) || git_oid_is_zero(&merged_id) ||
        git_oid_equal(&merged_id, &head_id))
        return DG_OK;
    if ((st = dg_git_blob(&merged, map->repo, &merged_id, err)) == DG_OK &&
        (st = dg_git_blob(&head, map->repo, &head_id, err)) == DG_OK &&
        git_diff_blobs(merged, NULL, head, NULL, &options, NULL, NULL, add_hunk, NULL, file) < 0)
        st = dg_fail_git(err, "cannot compare two versions of %s", path);
    git_blob_free(merged);
    git_blob_free(head);
    return st == DG_ELIMIT ? DG_OK : st;
}

/* A line that only the base has goes to where head would have it. */
static int follow(const struct file *file, int line)
{
    int moved = line;

    DG_EACH (hunk, &file->hunks) {
        if (line < hunk->merged_start)
            break;
        if (line < hunk->merged_start + hunk->merged_lines)
            return hunk->head_start - (!hunk->head_lines && hunk->head_start > 1);
        moved =
            line - hunk->merged_start - hunk->merged_lines + hunk->head_start + hunk->head_lines;
    }
    return moved;
}

enum dg_status dg_merge_head_line(unsigned *line, const struct dg_merge *merge, struct dg_str path,
                                  struct dg_error *err)
{
    struct dg_line_map *map = merge->lines;
    struct dg_arena *arena = map->repo->arena;
    struct file *file = dg_map_get(&map->files, path);

    if (!file) {
        file = DG_NEW(arena, struct file);
        file->arena = arena;
        DG_TRY(compare(file, map,
                       dg_str_format(arena, "%s%.*s", map->repo->prefix, DG_FMT(path)).ptr, err));
        dg_map_entry(&map->files, arena, path)->value = file;
    }
    if (file->only_in_base)
        return dg_fail(err, DG_ENOTFOUND, "head has no file %.*s", DG_FMT(path));
    if (*line)
        *line = (unsigned)follow(file, (int)*line);
    return DG_OK;
}
