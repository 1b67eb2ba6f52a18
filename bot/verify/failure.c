/* What becomes of a message whose consumer fails. The way to the queue is known to work. */
#include "bot/verify/verify.h"

#include "analysis/delivery/survey.h"
#include "analysis/doc/parse.h"
#include "vcs/clock/clock.h"

#include <inttypes.h>

enum { HIGHEST_LIMIT_TRIED = 10 };

enum dg_status dg_drill_send(struct dg_letter *out, struct dg_drill *drill, struct dg_error *err)
{
    *out = dg_letter_for(drill->verifier, drill->fate);
    if (!drill->trial.correlation_id.len)
        drill->trial.correlation_id = out->id;
    return dg_letter_post(drill->verifier, drill->route, out, err);
}

/* Takes one look, and appends the copies that it finds. */
static enum dg_status look(struct dg_letters *copies, const struct dg_drill *drill,
                           const struct dg_resource *queue, struct dg_str id, enum dg_settling how,
                           struct dg_error *err)
{
    struct dg_letters letters;

    DG_TRY(dg_management_get(&letters, drill->verifier->broker, queue, how, err));
    DG_EACH (letter, &letters)
        if (dg_str_eq(letter->id, id))
            DG_PUSH(drill->verifier->arena, copies, *letter);
    return DG_OK;
}

enum dg_status dg_drill_await(struct dg_letter *out, const struct dg_drill *drill,
                              const struct dg_resource *queue, struct dg_str id,
                              enum dg_settling how, struct dg_error *err)
{
    struct dg_letters copies = {0};
    int64_t since = dg_steady_ms();

    do
        DG_TRY(look(&copies, drill, queue, id, how, err));
    while (!copies.len && dg_keep_looking(since, drill->verifier->deadline_ms));
    if (!copies.len)
        return dg_fail(err, DG_ENOTFOUND,
                       "the message did not turn up in %.*s within %" PRId64 " ms",
                       DG_FMT(queue->name), drill->verifier->deadline_ms);
    *out = copies.at[0];
    return DG_OK;
}

bool dg_drill_lacks_dead_letters(struct dg_drill *drill)
{
    const char *why = drill->dead_letters ? dg_why_unreadable(drill->dead_letters)
                                          : "the repository gives it no dead-letter queue";

    if (why)
        DG_GRADE(drill, DG_NOT_TESTED, "%s", why);
    return why != NULL;
}

static enum dg_status reject(struct dg_drill *drill, struct dg_error *err)
{
    struct dg_letter sent, got;

    if (dg_drill_lacks_dead_letters(drill))
        return DG_OK;
    drill->trial.queue = drill->dead_letters->name;
    if (drill->route->store->dead_letter.where.file.len)
        drill->trial.where = drill->route->store->dead_letter.where;
    DG_TRY(dg_drill_send(&sent, drill, err));
    DG_TRY(dg_drill_await(&got, drill, drill->route->store, sent.id, DG_DISCARD, err));

    int64_t since = dg_steady_ms();
    DG_TRY(dg_drill_await(&got, drill, drill->dead_letters, sent.id, DG_ACKNOWLEDGE, err));
    drill->trial.received_after_ms = DG_MEASURED(dg_steady_ms() - since);
    return DG_OK;
}

/* Gives two deliveries of one message, of which the first was settled in that way. */
static enum dg_status deliver_twice(struct dg_letter got[2], struct dg_drill *drill,
                                    enum dg_settling first, struct dg_error *err)
{
    struct dg_letter sent;

    DG_TRY(dg_drill_send(&sent, drill, err));
    DG_TRY(dg_drill_await(&got[0], drill, drill->route->store, sent.id, first, err));

    int64_t since = dg_steady_ms();
    DG_TRY(dg_drill_await(&got[1], drill, drill->route->store, sent.id, DG_ACKNOWLEDGE, err));
    drill->trial.received_after_ms = DG_MEASURED(dg_steady_ms() - since);
    return DG_OK;
}

static bool never_redelivers(struct dg_drill *drill)
{
    struct dg_bound limit = drill->route->store->max_attempts;

    if (limit.kind != DG_BOUNDED || limit.value > 0)
        return false;
    DG_GRADE(drill, DG_NOT_TESTED, "with a delivery limit of 0, nothing is delivered twice");
    return true;
}

static enum dg_status fail_once(struct dg_drill *drill, struct dg_error *err)
{
    struct dg_letter got[2];

    if (never_redelivers(drill))
        return DG_OK;
    DG_TRY(deliver_twice(got, drill, DG_REQUEUE, err));
    if (!got[1].redelivered)
        DG_GRADE(drill, DG_FAIL, "it came back, but not marked as redelivered");
    return DG_OK;
}

/* Fails the message until it is dead-lettered, stops coming, or has come too often. */
static enum dg_status keep_failing(struct dg_letters *deliveries, struct dg_letters *dead,
                                   struct dg_drill *drill, const struct dg_resource *grave,
                                   size_t most, struct dg_error *err)
{
    const struct dg_verifier *verifier = drill->verifier;
    int64_t since = dg_steady_ms();
    struct dg_letter sent;
    bool came;

    DG_TRY(dg_drill_send(&sent, drill, err));
    do {
        size_t before = deliveries->len;

        DG_TRY(look(deliveries, drill, drill->route->store, sent.id, DG_REQUEUE, err));
        came = deliveries->len > before;
        if (came)
            since = dg_steady_ms();
        else if (grave)
            DG_TRY(look(dead, drill, grave, sent.id, DG_ACKNOWLEDGE, err));
    } while (!dead->len && deliveries->len <= most &&
             (came || dg_keep_looking(since, grave ? verifier->deadline_ms : verifier->window_ms)));
    return DG_OK;
}

static enum dg_status exhaust(struct dg_drill *drill, struct dg_error *err)
{
    struct dg_bound limit = drill->route->store->max_attempts;
    const struct dg_resource *grave = drill->dead_letters;
    struct dg_letters deliveries = {0}, dead = {0};

    if (limit.kind != DG_BOUNDED || limit.value > HIGHEST_LIMIT_TRIED) {
        DG_GRADE(drill, DG_NOT_TESTED, "%s",
                 limit.kind == DG_BOUNDED     ? "only a limit of 10 or fewer is tried"
                 : limit.kind == DG_UNBOUNDED ? "the queue has no delivery limit"
                                              : "the limit is not known");
        return DG_OK;
    }
    if (grave && dg_why_unreadable(grave))
        grave = NULL;
    if (limit.note.where.file.len)
        drill->trial.where = limit.note.where;

    size_t expected = (size_t)limit.value + 1;
    DG_TRY(keep_failing(&deliveries, &dead, drill, grave, expected, err));
    drill->trial.deliveries = DG_MEASURED(deliveries.len);
    if (deliveries.len != expected)
        DG_GRADE(drill, DG_FAIL, "it was delivered %s %zu times",
                 deliveries.len > expected ? "more than" : "fewer than", expected);
    else if (grave && !dead.len)
        DG_GRADE(drill, DG_FAIL, "it was given up, but did not reach %.*s", DG_FMT(grave->name));
    else if (!grave)
        DG_GRADE(drill, DG_PASS, "it stopped coming; where it went was not seen");
    return DG_OK;
}

static bool lacks_key(struct dg_drill *drill)
{
    const struct dg_event *event = drill->route->event;

    drill->trial.where = dg_event_where_promised(event, "idempotencyKey");
    if (event->promise.idempotency_key.len && drill->fate->example)
        return false;
    DG_GRADE(drill, DG_NOT_TESTED, "the event %s",
             drill->fate->example ? "declares no idempotencyKey" : "has no example");
    return true;
}

/* By the key in each body as it was delivered. Its value is the body's, so it is never shown. */
static void count_operations(struct dg_drill *drill, const struct dg_letter *copies, size_t count)
{
    const struct dg_event *event = drill->route->event;
    struct dg_arena *arena = drill->verifier->arena;
    struct dg_map keys = {0};

    drill->trial.deliveries = DG_MEASURED(count);
    for (size_t i = 0; i < count; i++) {
        struct dg_example received = {0};
        const struct dg_node *key = NULL;
        struct dg_error not_json;

        if (dg_json_parse(&received.message, arena, copies[i].payload, &not_json) == DG_OK)
            key = dg_value_at(dg_example_payload(&received, event), event->promise.idempotency_key);
        if (!key || key->kind == DG_NULL) {
            DG_GRADE(drill, DG_FAIL, "a copy has no %.*s", DG_FMT(event->promise.idempotency_key));
            return;
        }
        dg_map_add(&keys, arena, dg_node_json(arena, key));
    }
    drill->trial.operations = DG_MEASURED(keys.len);
    if (count != 2 || keys.len != 1)
        DG_GRADE(drill, DG_FAIL, "there should be 2 deliveries of 1 operation");
}

static enum dg_status lose_acknowledgement(struct dg_drill *drill, struct dg_error *err)
{
    struct dg_letter got[2];

    if (lacks_key(drill) || never_redelivers(drill))
        return DG_OK;
    DG_TRY(deliver_twice(got, drill, DG_LEAVE, err));
    count_operations(drill, got, DG_COUNT(got));
    return DG_OK;
}

/* The first copy is taken before the second is sent, so a length limit plays no part. */
static enum dg_status lose_confirm(struct dg_drill *drill, struct dg_error *err)
{
    struct dg_letter sent, got[2];

    if (lacks_key(drill))
        return DG_OK;
    DG_TRY(dg_drill_send(&sent, drill, err));
    DG_TRY(dg_drill_await(&got[0], drill, drill->route->store, sent.id, DG_ACKNOWLEDGE, err));
    DG_TRY(dg_letter_post(drill->verifier, drill->route, &sent, err));
    DG_TRY(dg_drill_await(&got[1], drill, drill->route->store, sent.id, DG_ACKNOWLEDGE, err));
    count_operations(drill, got, DG_COUNT(got));
    return DG_OK;
}

/* The queue that the consumer names, unless failures first wait in another to be tried again. */
static const struct dg_resource *dead_letter_queue(const struct dg_verifier *verifier,
                                                   const struct dg_route *route,
                                                   const struct dg_fate *fate)
{
    const struct dg_resource *store = route->store, *first = NULL;
    struct dg_str named = route->consumer->dead_letter_queue;
    struct dg_walk walk = {0};

    if (store->dead_letter.target)
        walk = dg_walk_dead_letter(verifier->arena, verifier->graph, &store->dead_letter,
                                   fate->message);
    DG_EACH (visit, &walk.visits) {
        const struct dg_resource *at = (*visit)->at;

        if (dg_resource_holds(at) && at != store && (!first || dg_str_eq(at->name, named)))
            first = at;
    }
    if (!named.len || (first && (dg_str_eq(first->name, named) || dg_store_delays(first))))
        return first;

    const struct dg_resource *declared =
        dg_graph_find(verifier->graph, store->entity, store->scope, named);
    return declared ? declared : first;
}

static enum dg_status run(struct dg_drill *drill, dg_drill_step *step, struct dg_error *err)
{
    const struct dg_management *broker = drill->verifier->broker;
    struct dg_error missing;

    dg_verifier_tell(drill->verifier, &drill->trial);
    DG_TRY(dg_management_purge(broker, drill->route->store, err));
    if (drill->dead_letters)
        dg_management_purge(broker, drill->dead_letters, &missing);
    return step(drill, err);
}

enum dg_status dg_verify_failures(struct dg_verifier *verifier, const struct dg_route *route,
                                  const struct dg_fate *fate, struct dg_error *err)
{
    static const struct {
        enum dg_test test;
        dg_drill_step *step;
    } drills[] = {
        {DG_TEST_DEAD_LETTER, reject},
        {DG_TEST_REDELIVERY, fail_once},
        {DG_TEST_LIMIT, exhaust},
        {DG_TEST_ACK_LOST, lose_acknowledgement},
        {DG_TEST_CONFIRM_LOST, lose_confirm},
        {DG_TEST_REDRIVE, dg_drill_redrive},
    };
    struct dg_drill drill = {verifier, route, fate,
                             .dead_letters =
                                 fate ? dead_letter_queue(verifier, route, fate) : NULL};

    for (size_t i = 0; i < DG_COUNT(drills); i++) {
        drill.trial = dg_trial_on(drills[i].test, route, fate);

        enum dg_status st = fate ? run(&drill, drills[i].step, err) : DG_OK;
        if (!fate)
            DG_GRADE(&drill, DG_NOT_TESTED, "no example reached the queue");
        else if (dg_is_refusal(st))
            DG_GRADE(&drill, DG_FAIL, "%s", err->message);
        else
            DG_TRY(st);
        dg_verifier_add(verifier, drill.trial);
    }
    return DG_OK;
}
