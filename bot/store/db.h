/* db.h: runs SQL. The only file that knows the database is SQLite is sqlite.c.
 *
 * Values reach a statement as bound parameters, "?1" and so on, and never as part of its text.
 */
#ifndef DG_DB_H
#define DG_DB_H

#include "analysis/base/str.h"

struct dg_db;

/* Text if text.ptr is set; a NULL column reads as 0. */
struct dg_value {
    int64_t number;
    struct dg_str text;
};

#define DG_INT(value)  ((struct dg_value){.number = (value)})
#define DG_TEXT(value) dg_text_value(value)

static inline struct dg_value dg_text_value(struct dg_str text)
{
    return (struct dg_value){.text = text.ptr ? text : DG_S("")};
}

/* Each row is an array of its columns. */
struct dg_rows DG_VEC(const struct dg_value *);

/* The transaction that the calling thread is in. */
struct dg_txn {
    struct dg_db *db;
    struct dg_arena *arena; /* Where rows go. */
    struct dg_error *err;
};

/* The statements that make one version of the format from the one before, then NULL. */
typedef const char *const *dg_migration;

/* Opens or makes the database, and applies the migrations that it lacks; the number applied is its
 * format's version. Fails if a later release wrote it, or another daemon has it open. */
enum dg_status dg_db_open(struct dg_db **out, struct dg_arena *arena, const char *path,
                          const dg_migration *migrations, size_t count, struct dg_error *err);

/* Runs body alone and atomically. Once this returns DG_OK, the change survives a power cut. */
enum dg_status dg_db_transact(struct dg_db *db, struct dg_arena *arena,
                              enum dg_status (*body)(const struct dg_txn *, void *context),
                              void *context, struct dg_error *err);

/* rows may be NULL. */
#define DG_SQL(rows, txn, sql, ...)                                                                \
    dg_db_run(rows, txn, sql, (const struct dg_value[]){__VA_ARGS__},                              \
              DG_COUNT(((const struct dg_value[]){__VA_ARGS__})))

enum dg_status dg_db_run(struct dg_rows *rows, const struct dg_txn *txn, const char *sql,
                         const struct dg_value *parameters, size_t count);

#endif
