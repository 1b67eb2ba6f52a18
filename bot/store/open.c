/* The database's format. A released migration is never edited; a change appends another. */
#include "bot/store/tables.h"

#include "bot/process/dirs.h"

static const char *const migrations[] = {
    "CREATE TABLE jobs ("
    "  forge         TEXT   NOT NULL,"
    "  repository_id BIGINT NOT NULL,"
    "  number        BIGINT NOT NULL,"
    "  repository    TEXT   NOT NULL,"
    "  installation  BIGINT NOT NULL,"
    "  delivery      TEXT   NOT NULL,"
    "  expected_head TEXT   NOT NULL,"
    "  expected_base TEXT   NOT NULL,"
    "  requested_at  BIGINT NOT NULL,"
    "  wanted        BIGINT NOT NULL,"           /* Asked for since the last claim. */
    "  reviewing     BIGINT NOT NULL DEFAULT 0," /* A claimed review is not over. */
    "  failures      BIGINT NOT NULL DEFAULT 0,"
    "  due_at        BIGINT NOT NULL,"
    "  lease         BIGINT NOT NULL DEFAULT 0,"
    "  leased_until  BIGINT NOT NULL DEFAULT 0,"
    "  PRIMARY KEY (forge, repository_id, number));"
    "CREATE INDEX jobs_by_due ON jobs (due_at);"
    "CREATE INDEX jobs_by_lease ON jobs (lease);"

    /* A row outlives its command, so that a second delivery of the comment finds it. */
    "CREATE TABLE commands ("
    "  forge         TEXT   NOT NULL,"
    "  repository_id BIGINT NOT NULL,"
    "  number        BIGINT NOT NULL,"
    "  comment_id    BIGINT NOT NULL,"
    "  author_id     BIGINT NOT NULL,"
    "  author        TEXT   NOT NULL,"
    "  could_push    BIGINT NOT NULL,"
    "  body          TEXT   NOT NULL,"
    "  received_at   BIGINT NOT NULL,"
    "  closed        BIGINT NOT NULL DEFAULT 0,"
    "  PRIMARY KEY (forge, repository_id, number, comment_id));"

    /* struct dg_memory. */
    "CREATE TABLE pulls ("
    "  forge         TEXT   NOT NULL,"
    "  repository_id BIGINT NOT NULL,"
    "  number        BIGINT NOT NULL,"
    "  comment_id    BIGINT NOT NULL,"
    "  phase         BIGINT NOT NULL,"
    "  check_name    TEXT   NOT NULL,"
    "  head          TEXT   NOT NULL,"
    "  base_branch   TEXT   NOT NULL,"
    "  place         TEXT   NOT NULL,"
    "  verdict       TEXT   NOT NULL,"
    "  unplaced      BIGINT NOT NULL,"
    "  requested_at  BIGINT NOT NULL,"
    "  PRIMARY KEY (forge, repository_id, number));"
    "CREATE INDEX pulls_by_head ON pulls (head);",
};

/* Opening proved that no other daemon has the database, so every lease is a dead one's. */
static enum dg_status free_leases(const struct dg_txn *txn, void *unused)
{
    (void)unused;
    return dg_db_run(NULL, txn, "UPDATE jobs SET lease = 0, leased_until = 0", NULL, 0);
}

enum dg_status dg_store_open(struct dg_store **out, struct dg_arena *arena, const char *data_dir,
                             struct dg_error *err)
{
    struct dg_store *store = *out = DG_NEW(arena, struct dg_store);

    DG_TRY(dg_make_private_dir(arena, data_dir, err));
    DG_TRY(dg_db_open(&store->db, arena, dg_str_format(arena, "%s/driftgate.db", data_dir).ptr,
                      migrations, DG_COUNT(migrations), err));
    return dg_db_transact(store->db, arena, free_leases, NULL, err);
}
