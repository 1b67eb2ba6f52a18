/* The database's format. A released migration is never edited; a change appends another. */
#include "bot/store/tables.h"

#include "bot/process/dirs.h"

static const char *const version_1[] = {
#include "bot/store/v1/index.def"
#include "bot/store/v1/pulls.def"
#include "bot/store/v1/queue.def"
#include "bot/store/v1/reports.def"
    NULL,
};

static const dg_migration migrations[] = {version_1};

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
