/* Does each example get to the queues that the bindings say, and stay away from the others? */
#include "bot/verify/verify.h"

#include "analysis/delivery/survey.h"
#include "vcs/clock/clock.h"

/* All that has been taken off one queue. */
struct mailbox {
    const struct dg_resource *queue;
    struct dg_map seen;    /* A letter's id to when it was found. */
    struct dg_str refusal; /* Why the queue cannot be read; or empty. */
    bool works;            /* A letter that should have come has. */
    int64_t swept_at;
};

struct sighting {
    const struct dg_route *route;
    const struct dg_fate *fate;
    struct mailbox *mailbox;
    struct dg_str id, refusal;
    int64_t sent_at;
};

struct watch {
    struct dg_verifier *verifier;
    struct dg_map mailboxes;
    struct DG_VEC(struct sighting) sightings;
};

static enum dg_status note_refusal(struct dg_str *refusal, struct dg_arena *arena,
                                   enum dg_status st, const struct dg_error *err)
{
    if (!dg_is_refusal(st))
        return st;
    *refusal = dg_str_copy(arena, dg_cstr(err->message));
    return DG_OK;
}

static enum dg_status sweep(const struct watch *watch, struct mailbox *mailbox,
                            struct dg_error *err)
{
    struct dg_arena *arena = watch->verifier->arena;
    struct dg_letters letters;
    enum dg_status st =
        dg_management_get(&letters, watch->verifier->broker, mailbox->queue, DG_ACKNOWLEDGE, err);
    int64_t *now = DG_NEW(arena, int64_t);

    mailbox->swept_at = *now = dg_steady_ms();
    DG_EACH (letter, &letters)
        dg_map_entry(&mailbox->seen, arena, letter->id)->value = now;
    return note_refusal(&mailbox->refusal, arena, st, err);
}

static enum dg_status mailbox_for(struct mailbox **out, struct watch *watch,
                                  const struct dg_resource *queue, struct dg_error *err)
{
    struct dg_arena *arena = watch->verifier->arena;
    struct dg_entry *entry = dg_map_entry(&watch->mailboxes, arena, dg_address_key(arena, queue));

    if ((*out = entry->value))
        return sweep(watch, *out, err);
    *out = entry->value = DG_NEW(arena, struct mailbox);
    (*out)->queue = queue;
    return note_refusal(&(*out)->refusal, arena,
                        dg_management_purge(watch->verifier->broker, queue, err), err);
}

static const int64_t *arrival_of(const struct sighting *sighting)
{
    return dg_map_get(&sighting->mailbox->seen, sighting->id);
}

/* One at a time, and into an empty queue, so that no length limit can push it out unseen. */
static enum dg_status send_example(struct watch *watch, const struct dg_route *route,
                                   const struct dg_fate *fate, struct dg_error *err)
{
    struct dg_verifier *verifier = watch->verifier;
    struct dg_letter letter = dg_letter_for(verifier, fate);
    struct sighting sighting = {route, fate, .id = letter.id};

    DG_TRY(mailbox_for(&sighting.mailbox, watch, route->store, err));
    sighting.sent_at = dg_steady_ms();
    DG_TRY(note_refusal(&sighting.refusal, verifier->arena,
                        dg_letter_post(verifier, route, &letter, err), err));
    do
        DG_TRY(sweep(watch, sighting.mailbox, err));
    while (fate->verdict.truth == DG_YES && !arrival_of(&sighting) && !sighting.refusal.len &&
           !sighting.mailbox->refusal.len &&
           dg_keep_looking(sighting.sent_at, verifier->deadline_ms));
    sighting.mailbox->works |= fate->verdict.truth == DG_YES && arrival_of(&sighting);
    DG_PUSH(verifier->arena, &watch->sightings, sighting);
    return DG_OK;
}

/* The windows of all that should stay away run side by side. */
static enum dg_status wait_out_windows(const struct watch *watch, struct dg_error *err)
{
    for (bool open = true, told = false; open; told = true) {
        int64_t round = dg_steady_ms();

        open = false;
        DG_EACH (each, &watch->sightings) {
            if (each->fate->verdict.truth == DG_YES || arrival_of(each) ||
                each->mailbox->swept_at - each->sent_at >= watch->verifier->window_ms)
                continue;
            if (!told && !open)
                dg_verifier_tell(watch->verifier, &(struct dg_trial){.test = DG_TEST_EXCLUSION});
            open = true;
            if (each->mailbox->swept_at < round)
                DG_TRY(sweep(watch, each->mailbox, err));
        }
        if (open)
            dg_keep_looking(round, INT64_MAX);
    }
    return DG_OK;
}

static struct dg_trial judge(struct dg_arena *arena, const struct sighting *sighting,
                             int64_t deadline_ms)
{
    const struct dg_fate *fate = sighting->fate;
    enum dg_truth expected = fate->verdict.truth;
    const int64_t *arrived = arrival_of(sighting);
    struct dg_str refusal = sighting->refusal.len ? sighting->refusal : sighting->mailbox->refusal;
    struct dg_trial trial = dg_trial_on(expected == DG_NO ? DG_TEST_EXCLUSION : DG_TEST_DELIVERY,
                                        sighting->route, fate);

    trial.correlation_id = sighting->id;
    if (fate->arrival && fate->arrival->via && fate->arrival->via->where.file.len)
        trial.where = fate->arrival->via->where;
    else if (fate->where.file.len)
        trial.where = fate->where;
    if (arrived)
        trial.received_after_ms = DG_MEASURED(*arrived - sighting->sent_at);
    else if (!refusal.len)
        trial.observed_for_ms = DG_MEASURED(sighting->mailbox->swept_at - sighting->sent_at);

    if (refusal.len)
        dg_trial_grade(&trial, arena, expected == DG_YES ? DG_FAIL : DG_INCONCLUSIVE, "%s",
                       refusal.ptr);
    else if (expected == DG_MAYBE)
        dg_trial_grade(&trial, arena, DG_INCONCLUSIVE,
                       "it %s, and the files cannot say what it should: %.*s",
                       arrived ? "arrived" : "stayed away", DG_FMT(fate->verdict.why));
    else if (expected == DG_YES && (!arrived || *arrived - sighting->sent_at > deadline_ms))
        dg_trial_grade(&trial, arena, DG_FAIL, "it did not arrive in time");
    else if (expected == DG_NO && arrived)
        dg_trial_grade(&trial, arena, DG_FAIL,
                       "it arrived, though the declared bindings reject it");
    else if (expected == DG_NO && !sighting->mailbox->works)
        dg_trial_grade(&trial, arena, DG_INCONCLUSIVE,
                       "it stayed away, but so did everything else, which proves nothing");
    else if (!fate->example)
        dg_trial_grade(&trial, arena, DG_NOT_TESTED,
                       "the event has no example, so only its key was tried");
    return trial;
}

enum dg_status dg_verify_arrivals(const struct dg_fate ***proven, struct dg_verifier *verifier,
                                  struct dg_error *err)
{
    struct watch watch = {.verifier = verifier};

    *proven = DG_NEW_N(verifier->arena, const struct dg_fate *, verifier->routes.len);
    DG_EACH (route, &verifier->routes) {
        struct dg_trial trial = dg_trial_on(DG_TEST_DELIVERY, route, NULL);

        if (!route->chain.exists) {
            dg_trial_grade(
                &trial, verifier->arena, DG_FAIL,
                "the repository itself declares no way there; see \"driftgate delivery\"");
            dg_verifier_add(verifier, trial);
            continue;
        }
        dg_verifier_tell(verifier, &trial);
        DG_EACH (fate, &route->fates)
            DG_TRY(send_example(&watch, route, fate, err));
    }
    DG_TRY(wait_out_windows(&watch, err));
    DG_EACH (each, &watch.sightings) {
        const struct dg_fate **first = &(*proven)[each->route - verifier->routes.at];

        dg_verifier_add(verifier, judge(verifier->arena, each, verifier->deadline_ms));
        if (!*first && each->fate->verdict.truth != DG_NO && arrival_of(each))
            *first = each->fate;
    }
    return DG_OK;
}
