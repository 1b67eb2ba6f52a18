/* The memory of each pull request. */
#include "bot/store/tables.h"

enum dg_status dg_store_recall(struct dg_memory *out, const struct dg_txn *txn, struct dg_str forge,
                               const struct dg_target *target)
{
    struct dg_rows rows;

    *out = DG_NO_MEMORY;
    DG_TRY(
        DG_SQL(&rows, txn,
               "SELECT comment_id, phase, check_name, head, base_branch, place, verdict, unplaced"
               " FROM pulls" DG_BY_KEY,
               DG_KEY(forge, *target)));
    if (rows.len) {
        const struct dg_value *row = rows.at[0];

        *out = (struct dg_memory){.comment_id = row[0].number,
                                  .phase = (enum dg_phase)row[1].number,
                                  .name = row[2].text.ptr,
                                  .head = row[3].text.ptr,
                                  .base_branch = row[4].text.ptr,
                                  .place = row[5].text.ptr,
                                  .verdict = row[6].text.ptr,
                                  .unplaced = row[7].number != 0};
    }
    return DG_OK;
}

enum dg_status dg_store_unsettle(const struct dg_txn *txn, struct dg_job *job)
{
    if (job->memory.phase != DG_SETTLED)
        return DG_OK;
    job->memory.phase = DG_UNCHECKED;
    return DG_SQL(NULL, txn, "UPDATE pulls SET phase = ?4" DG_BY_KEY,
                  DG_KEY(job->forge, job->target), DG_INT(DG_UNCHECKED));
}

static enum dg_status remember(const struct dg_txn *txn, void *context)
{
    const struct dg_job *job = context;
    const struct dg_memory *memory = &job->memory;

    DG_TRY(dg_store_fence(txn, job));
    DG_TRY(DG_SQL(NULL, txn, "DELETE FROM pulls" DG_BY_KEY, DG_KEY(job->forge, job->target)));
    return DG_SQL(NULL, txn,
                  "INSERT INTO pulls (forge, repository_id, number, comment_id, phase, check_name,"
                  " head, base_branch, place, verdict, unplaced, requested_at)"
                  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)",
                  DG_KEY(job->forge, job->target), DG_INT(memory->comment_id),
                  DG_INT(memory->phase), DG_TEXT(dg_cstr(memory->name)),
                  DG_TEXT(dg_cstr(memory->head)), DG_TEXT(dg_cstr(memory->base_branch)),
                  DG_TEXT(dg_cstr(memory->place)), DG_TEXT(dg_cstr(memory->verdict)),
                  DG_INT(memory->unplaced), DG_INT(job->requested_at));
}

enum dg_status dg_store_remember(struct dg_store *store, struct dg_arena *arena,
                                 const struct dg_job *job, const struct dg_memory *memory,
                                 struct dg_error *err)
{
    struct dg_job updated = *job;

    updated.memory = *memory;
    return dg_db_transact(store->db, arena, remember, &updated, err);
}
