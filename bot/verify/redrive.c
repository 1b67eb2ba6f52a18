/* Rehearses the recovery: dead letters are selected, counted, and replayed to their own queue. */
#include "bot/verify/verify.h"

#include "analysis/delivery/survey.h"
#include "analysis/doc/build.h"
#include "vcs/clock/clock.h"

enum { OPERATIONS = 3, MOST_PEEKS = 20 };

#define REDRIVE_COUNT "x-redrive-count"

struct rehearsal {
    struct dg_drill *drill;
    struct dg_arena *arena;
    const struct dg_management *broker;
    struct dg_letters sent;
};

static const struct dg_letter *original_of(const struct rehearsal *r,
                                           const struct dg_letter *letter)
{
    DG_EACH (sent, &r->sent)
        if (dg_str_eq(sent->id, letter->id))
            return sent;
    return NULL;
}

/* Those of this run that their own queue's consumer rejected. */
static enum dg_status select_dead(struct dg_letters *out, const struct rehearsal *r,
                                  enum dg_settling how, struct dg_error *err)
{
    struct dg_letters letters;

    DG_TRY(dg_management_get(&letters, r->broker, r->drill->dead_letters, how, err));
    DG_EACH (letter, &letters)
        if (original_of(r, letter) &&
            dg_str_is(dg_node_string(dg_letter_header(letter, "x-first-death-reason")),
                      "rejected") &&
            dg_str_eq(dg_node_string(dg_letter_header(letter, "x-first-death-queue")),
                      r->drill->route->store->name))
            DG_PUSH(r->arena, out, *letter);
    return DG_OK;
}

/* Each look at a quorum queue uses up a delivery, and one must be left for taking them. */
static enum dg_status dry_run(struct rehearsal *r, struct dg_error *err)
{
    struct dg_bound limit = r->drill->dead_letters->max_attempts;
    int64_t peeks = limit.kind == DG_BOUNDED && limit.value < MOST_PEEKS ? limit.value : MOST_PEEKS;

    for (int64_t peek = 0; peek < peeks; peek++) {
        struct dg_letters selected = {0};

        dg_sleep_ms(r->drill->verifier->window_ms / (peeks + 1), NULL);
        DG_TRY(select_dead(&selected, r, DG_LEAVE, err));
        r->drill->trial.dry_run = DG_MEASURED(selected.len);
        if (selected.len >= r->sent.len)
            break;
    }
    return DG_OK;
}

static bool is_retry_header(struct dg_str name)
{
    return dg_str_in(name, "x-death x-delivery-count x-acquired-count") ||
           dg_str_starts(name, "x-first-death-") || dg_str_starts(name, "x-last-death-");
}

/* Through the default exchange, which leads to one queue only. */
static enum dg_status replay(const struct rehearsal *r, struct dg_letter letter,
                             struct dg_error *err)
{
    const struct dg_resource *store = r->drill->route->store;
    struct dg_nodes properties = {0}, headers = {0};

    DG_EACH (header, dg_node_members(dg_node_get(letter.properties, "headers")))
        if (!is_retry_header(header->key))
            DG_PUSH(r->arena, &headers, *header);
    dg_build_set(&headers, r->arena, DG_S(REDRIVE_COUNT), dg_build_int(r->arena, 1));
    DG_EACH (property, dg_node_members(letter.properties))
        DG_PUSH(r->arena, &properties, *property);
    dg_build_set(&properties, r->arena, DG_S("headers"), *dg_build_object(r->arena, &headers));
    letter.properties = dg_build_object(r->arena, &properties);
    letter.routing_key = store->name;
    return dg_management_publish(r->broker, store->scope, DG_S(""), &letter, err);
}

/* What the replay did to it that it should not have; or NULL. */
static const char *harm_to(const struct dg_letter *letter, const struct dg_letter *original)
{
    if (!dg_str_eq(letter->payload, original->payload))
        return "has another payload";
    if (!dg_str_eq(dg_node_text(letter->properties, "message_id"), original->id))
        return "has another id";
    if (!dg_node_equal(dg_letter_header(letter, "traceparent"),
                       dg_letter_header(original, "traceparent")))
        return "has another trace id";
    return letter->redelivered || dg_letter_header(letter, "x-death")
               ? "still has its retry headers"
               : NULL;
}

static enum dg_status account_for_all(struct rehearsal *r, int64_t started, struct dg_error *err)
{
    struct dg_drill *drill = r->drill;
    struct dg_map operations = {0};
    int64_t since = dg_steady_ms(), deliveries = 0;

    do {
        struct dg_letters letters;

        DG_TRY(dg_management_get(&letters, r->broker, drill->route->store, DG_ACKNOWLEDGE, err));
        DG_EACH (letter, &letters) {
            const struct dg_letter *original = original_of(r, letter);

            if (!original)
                continue;
            deliveries++;
            dg_map_add(&operations, r->arena, letter->id);
            if (harm_to(letter, original))
                DG_GRADE(drill, DG_FAIL, "a replayed message %s", harm_to(letter, original));
        }
    } while (operations.len < r->sent.len && dg_keep_looking(since, drill->verifier->deadline_ms));
    drill->trial.deliveries = DG_MEASURED(deliveries);
    drill->trial.operations = DG_MEASURED(operations.len);
    if (operations.len < r->sent.len)
        DG_GRADE(drill, DG_FAIL, "only %zu of %zu operations are accounted for", operations.len,
                 r->sent.len);
    else
        drill->trial.recovered_after_ms = DG_MEASURED(dg_steady_ms() - started);
    return DG_OK;
}

static enum dg_status look_for_copy(const struct rehearsal *r, const struct dg_resource *queue,
                                    struct dg_error *err)
{
    struct dg_letters letters;
    enum dg_status st = dg_management_get(&letters, r->broker, queue, DG_ACKNOWLEDGE, err);

    DG_EACH (letter, &letters)
        if (original_of(r, letter) && dg_letter_header(letter, REDRIVE_COUNT))
            DG_GRADE(r->drill, DG_FAIL, "%.*s got a second copy", DG_FMT(queue->name));
    return dg_is_refusal(st) ? DG_OK : st;
}

static enum dg_status watch_the_others(const struct rehearsal *r, struct dg_error *err)
{
    const struct dg_verifier *verifier = r->drill->verifier;
    const struct dg_route *own = r->drill->route;
    int64_t since = dg_steady_ms();
    bool any = false;

    do {
        DG_EACH (route, &verifier->routes)
            if (route->store && route->store != own->store && route->event == own->event) {
                any = true;
                DG_TRY(look_for_copy(r, route->store, err));
            }
    } while (any && dg_keep_looking(since, verifier->window_ms));
    if (any)
        r->drill->trial.observed_for_ms = DG_MEASURED(dg_steady_ms() - since);
    return DG_OK;
}

static size_t room_in(const struct dg_resource *queue, size_t wanted)
{
    bool is_tight =
        queue->max_bytes.kind == DG_BOUNDED ||
        (queue->max_length.kind == DG_BOUNDED && (uint64_t)queue->max_length.value < wanted);

    return is_tight ? 1 : wanted;
}

enum dg_status dg_drill_redrive(struct dg_drill *drill, struct dg_error *err)
{
    struct rehearsal r = {drill, drill->verifier->arena, .broker = drill->verifier->broker};
    struct dg_letters selected = {0};

    if (dg_drill_lacks_dead_letters(drill))
        return DG_OK;
    if (dg_store_delays(drill->dead_letters)) {
        DG_GRADE(drill, DG_NOT_TESTED, "its dead letters move on by themselves");
        return DG_OK;
    }
    while (r.sent.len < room_in(drill->dead_letters, room_in(drill->route->store, OPERATIONS))) {
        struct dg_letter sent, got;

        DG_TRY(dg_drill_send(&sent, drill, err));
        DG_TRY(dg_drill_await(&got, drill, drill->route->store, sent.id, DG_DISCARD, err));
        DG_PUSH(r.arena, &r.sent, sent);
    }
    DG_TRY(dry_run(&r, err));

    int64_t started = dg_steady_ms();
    do
        DG_TRY(select_dead(&selected, &r, DG_ACKNOWLEDGE, err));
    while (selected.len < r.sent.len && dg_keep_looking(started, drill->verifier->deadline_ms));
    if (selected.len < r.sent.len)
        return dg_fail(err, DG_ENOTFOUND, "only %zu of %zu dead letters are in %.*s", selected.len,
                       r.sent.len, DG_FMT(drill->dead_letters->name));
    DG_EACH (letter, &selected)
        DG_TRY(replay(&r, *letter, err));
    DG_TRY(account_for_all(&r, started, err));
    return watch_the_others(&r, err);
}
