#include "bot/index/loan.h"

#include "analysis/index/exchange.h"

static bool is_owned(const struct dg_joined_owners *owners, const struct dg_indexed *row)
{
    struct dg_str owner = dg_str_slice(row->name, 0, dg_str_find(row->name, DG_S("/")));

    DG_EACH (joined, owners)
        if ((!joined->forge || dg_str_is(row->forge, joined->forge)) &&
            dg_str_eq_nocase(owner, joined->owner))
            return true;
    return false;
}

/* Our own scan of a repository is newer than an outside index's, and knows who may read it. */
static bool is_superseded(const struct dg_loan *loan, const struct dg_roster *scanned,
                          const struct dg_indexed *outside)
{
    DG_EACH (row, scanned)
        if (row->forge.len && dg_names_one_repository(row->name, outside->name))
            return true;
    return loan->repository_id && dg_names_one_repository(loan->repository, outside->name);
}

static struct dg_roster in_scope(const struct dg_loan *loan, const struct dg_roster *roster)
{
    struct dg_joined_owners owners = {0};
    struct dg_roster lenders = {0};

    if (loan->repository.len)
        owners = dg_settings_owners(loan->settings, loan->arena, loan->forge.ptr, loan->repository);
    DG_EACH (row, roster) {
        bool is_own = row->id == loan->repository_id && dg_str_eq(row->forge, loan->forge);

        if (row->forge.len && !is_own && (!owners.len || is_owned(&owners, row)))
            DG_PUSH(loan->arena, &lenders, *row);
    }
    DG_EACH (row, roster)
        if (!row->forge.len && !is_superseded(loan, &lenders, row))
            DG_PUSH(loan->arena, &lenders, *row);
    return lenders;
}

/* What is public on one forge may be behind a firewall for the readers of another. */
static bool is_hidden(const struct dg_loan *loan, const struct dg_indexed *row)
{
    enum dg_readership readership =
        dg_str_eq(row->forge, loan->forge) ? row->readership : DG_MEMBERS;

    return loan->repository_id &&
           (readership > loan->readership ||
            (readership == DG_MEMBERS && loan->settings->index.hide_private_names));
}

static void size_up(struct dg_loan *loan, const struct dg_roster *roster)
{
    struct dg_foreign *foreign = &loan->foreign;

    *foreign = (struct dg_foreign){0};
    loan->lenders = in_scope(loan, roster);
    DG_EACH (row, &loan->lenders) {
        struct dg_part part = {row->name, is_hidden(loan, row), .stale = dg_indexed_is_behind(row)};

        foreign->has_hidden |= part.hidden;
        foreign->has_events |= !part.hidden && row->events;
        foreign->is_partial |= part.stale;
        if (!row->forge.len && row->id == 0 && row->failure.len)
            foreign->failure = DG_S("the operator's log says why");
        DG_PUSH(loan->arena, &foreign->parts, part);
    }
}

static struct dg_part **choose(void *context, const struct dg_roster *roster)
{
    struct dg_loan *loan = context;
    struct dg_part **parts = DG_NEW_N(loan->arena, struct dg_part *, roster->len);

    size_up(loan, roster);
    for (size_t i = 0; i < loan->lenders.len; i++) {
        const struct dg_indexed *row = &loan->lenders.at[i];

        parts[dg_roster_find(roster, row->forge, row->id) - roster->at] =
            &loan->foreign.parts.at[i];
    }
    return parts;
}

enum dg_status dg_loan_open(struct dg_loan *loan, struct dg_error *err)
{
    struct dg_roster roster;

    DG_TRY(dg_store_roster(&roster, loan->store, loan->arena, err));
    size_up(loan, &roster);
    return DG_OK;
}

enum dg_status dg_loan_take(struct dg_loan *loan, const struct dg_strs *keys, bool follows_leads,
                            struct dg_error *err)
{
    struct dg_lookup lookup = {*keys, follows_leads, loan->watcher, choose, .context = loan};

    DG_TRY(dg_store_look_up(&lookup, loan->store, loan->arena, err));
    loan->foreign.salt = lookup.salt;
    return DG_OK;
}

enum dg_status dg_loan_take_all(struct dg_loan *loan, unsigned kinds, struct dg_error *err)
{
    return dg_store_load_all(&(struct dg_lookup){.choose = choose, .context = loan}, kinds,
                             loan->store, loan->arena, err);
}
