/* loan.h: what a reader may have of the index. This is where scope and privacy are decided. */
#ifndef DG_LOAN_H
#define DG_LOAN_H

#include "analysis/index/foreign.h"
#include "bot/store/index.h"
#include "config/settings.h"

/* Set the first three, and what is to be said of the reader. The rest lives in the arena. */
struct dg_loan {
    struct dg_arena *arena;
    const struct dg_settings *settings;
    struct dg_store *store;

    /* A repository whose owner's index is wanted; with no name, every owner's is. */
    struct dg_str forge, repository;
    /* For a review. Without an id the reader holds the index token, and sees everything. */
    int64_t repository_id;
    enum dg_readership readership;
    const struct dg_job *watcher; /* To be queued again when what was lent changes; or NULL. */

    struct dg_foreign foreign;
    struct dg_roster lenders; /* Those in scope, in the order of the parts. */
};

/* Gives how the index stands, and no records. */
enum dg_status dg_loan_open(struct dg_loan *loan, struct dg_error *err);

/* Gives that again, and the records that the keys find. */
enum dg_status dg_loan_take(struct dg_loan *loan, const struct dg_strs *keys, bool follows_leads,
                            struct dg_error *err);

/* The same for all records whose kind's bit is set. */
enum dg_status dg_loan_take_all(struct dg_loan *loan, unsigned kinds, struct dg_error *err);

#endif
