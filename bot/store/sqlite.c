#include "bot/store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

enum { BUSY_MS = 3000 };

struct dg_db {
    sqlite3 *sqlite;
    pthread_mutex_t turn;
    int owner_lock;
};

static enum dg_status failure(const struct dg_db *db, struct dg_error *err)
{
    return dg_fail(err, DG_EIO, "the database failed: %s", sqlite3_errmsg(db->sqlite));
}

static enum dg_status execute(const struct dg_db *db, const char *script, struct dg_error *err)
{
    return sqlite3_exec(db->sqlite, script, NULL, NULL, NULL) == SQLITE_OK ? DG_OK
                                                                           : failure(db, err);
}

static const struct dg_value *copy_row(struct dg_arena *arena, sqlite3_stmt *statement)
{
    int columns = sqlite3_column_count(statement);
    struct dg_value *row = DG_NEW_N(arena, struct dg_value, (size_t)columns);

    for (int i = 0; i < columns; i++) {
        if (sqlite3_column_type(statement, i) == SQLITE_TEXT) {
            const char *text = (const char *)sqlite3_column_text(statement, i);

            row[i].text = dg_str_copy(
                arena, (struct dg_str){text, (size_t)sqlite3_column_bytes(statement, i)});
        } else {
            row[i].number = sqlite3_column_int64(statement, i);
        }
    }
    return row;
}

static int bind(sqlite3_stmt *statement, int position, const struct dg_value *value)
{
    if (!value->text.ptr)
        return sqlite3_bind_int64(statement, position, value->number);
    return sqlite3_bind_text64(statement, position, value->text.ptr, value->text.len, SQLITE_STATIC,
                               SQLITE_UTF8);
}

enum dg_status dg_db_run(struct dg_rows *rows, const struct dg_txn *txn, const char *sql,
                         const struct dg_value *parameters, size_t count)
{
    sqlite3_stmt *statement;
    int result = sqlite3_prepare_v2(txn->db->sqlite, sql, -1, &statement, NULL);

    if (rows)
        *rows = (struct dg_rows){0};
    for (size_t i = 0; i < count && result == SQLITE_OK; i++)
        result = bind(statement, (int)i + 1, &parameters[i]);
    while (result == SQLITE_OK || result == SQLITE_ROW)
        if ((result = sqlite3_step(statement)) == SQLITE_ROW && rows)
            DG_PUSH(txn->arena, rows, copy_row(txn->arena, statement));

    enum dg_status st = result == SQLITE_DONE ? DG_OK : failure(txn->db, txn->err);
    sqlite3_finalize(statement);
    return st;
}

enum dg_status dg_db_transact(struct dg_db *db, struct dg_arena *arena,
                              enum dg_status (*body)(const struct dg_txn *, void *context),
                              void *context, struct dg_error *err)
{
    enum dg_status st;

    pthread_mutex_lock(&db->turn);
    if ((st = execute(db, "BEGIN IMMEDIATE", err)) == DG_OK &&
        (st = body(&(struct dg_txn){db, arena, err}, context)) == DG_OK)
        st = execute(db, "COMMIT", err);
    if (!sqlite3_get_autocommit(db->sqlite))
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    pthread_mutex_unlock(&db->turn);
    return st;
}

struct plan {
    const dg_migration *migrations;
    size_t count;
};

static enum dg_status migrate(const struct dg_txn *txn, void *context)
{
    const struct plan *plan = context;
    struct dg_rows rows;

    DG_TRY(dg_db_run(&rows, txn, "PRAGMA user_version", NULL, 0));

    size_t version = rows.len ? (size_t)rows.at[0][0].number : 0;
    if (version > plan->count)
        return dg_fail(txn->err, DG_EINVAL,
                       "its format is version %zu, from a later release; this one knows up to %zu",
                       version, plan->count);
    for (size_t i = version; i < plan->count; i++)
        for (dg_migration statement = plan->migrations[i]; *statement; statement++)
            DG_TRY(execute(txn->db, *statement, txn->err));
    return execute(txn->db, dg_str_format(txn->arena, "PRAGMA user_version = %zu", plan->count).ptr,
                   txn->err);
}

/* The lock is on a file of its own: closing any descriptor of the database would drop SQLite's. */
static enum dg_status own(struct dg_db *db, const char *lock_path, struct dg_error *err)
{
    db->owner_lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (db->owner_lock >= 0 && flock(db->owner_lock, LOCK_EX | LOCK_NB) == 0)
        return DG_OK;
    if (errno == EWOULDBLOCK)
        return dg_fail(err, DG_EBUSY, "another daemon is using it; give each its own data_dir");
    return dg_fail_errno(err, "cannot lock it");
}

static enum dg_status connect_to(struct dg_db *db, const char *path, struct dg_error *err)
{
    if (sqlite3_open_v2(path, &db->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL) !=
        SQLITE_OK)
        return failure(db, err);
    sqlite3_busy_timeout(db->sqlite, BUSY_MS);
    return execute(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL", err);
}

static void close_db(void *object)
{
    struct dg_db *db = object;

    sqlite3_close(db->sqlite);
    pthread_mutex_destroy(&db->turn);
    if (db->owner_lock >= 0)
        close(db->owner_lock);
}

enum dg_status dg_db_open(struct dg_db **out, struct dg_arena *arena, const char *path,
                          const dg_migration *migrations, size_t count, struct dg_error *err)
{
    struct dg_db *db = *out = DG_NEW(arena, struct dg_db);
    enum dg_status st;

    db->owner_lock = -1;
    pthread_mutex_init(&db->turn, NULL);
    dg_arena_defer(arena, close_db, db);
    if ((st = own(db, dg_str_format(arena, "%s.lock", path).ptr, err)) != DG_OK ||
        (st = connect_to(db, path, err)) != DG_OK ||
        (st = dg_db_transact(db, arena, migrate, &(struct plan){migrations, count}, err)) != DG_OK)
        dg_error_prefix(err, "%s", path);
    return st;
}
