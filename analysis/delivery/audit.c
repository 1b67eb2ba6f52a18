/* Whether the topology and the clients can keep what the events promise. */
#include "analysis/base/duration.h"
#include "analysis/delivery/survey.h"

#include <inttypes.h>

static bool promises_arrival(const struct dg_event *event)
{
    return event && dg_str_in(event->promise.guarantee, "at-least-once exactly-once");
}

static bool has_dead_letter(const struct dg_resource *store)
{
    return store->dead_letter.name.ptr || store->dead_letter.doubt.len;
}

static void check_keeping(struct dg_survey *survey, struct dg_about about,
                          const struct dg_graph *graph, const struct dg_resource *store)
{
    struct dg_named queue = {"queue", store->name};
    struct dg_bound expiry = store->idle_expiry_ms;

    about.resource = store;
    if (store->transient.text.len)
        DG_FLAW(survey, about, about.route ? DG_RULE_TRANSIENT_QUEUE : DG_RULE_TRANSIENT_UNCLAIMED,
                store->transient.where, queue, {"has", store->transient.text});
    if (store->drops_oldest.text.len)
        DG_FLAW(survey, about, DG_RULE_DROPS_OLDEST, store->drops_oldest.where, queue);
    /* Elsewhere every store has a retention, and a consumer's recovery is the measure of it. */
    if (graph->broker->speaks_amqp && !store->replays && !store->keeps_expired)
        expiry = dg_bound_least(expiry, store->retention_ms);
    if (expiry.kind == DG_BOUNDED)
        DG_FLAW(survey, about, DG_RULE_EXPIRY_LOSES, expiry.note.where, queue,
                {"has", dg_duration_text(survey->arena, expiry.value)});
    if (store->max_attempts.kind == DG_BOUNDED && !has_dead_letter(store))
        DG_FLAW(survey, about, DG_RULE_LIMIT_LOSES, store->max_attempts.note.where, queue,
                {"has", dg_str_format(survey->arena, "%" PRId64, store->max_attempts.value)});
}

static bool is_unrouted(const struct dg_walk *walk, const struct dg_resource *from)
{
    DG_EACH (edge, &from->out)
        if ((*edge)->kind == DG_ALTERNATE)
            return false;
    return !dg_walk_rest(walk) && !walk->cut_short && !from->doubts.len && !from->closed.text.len;
}

static void follow(struct dg_survey *survey, const struct dg_publication *publication,
                   const struct dg_map *claimed)
{
    const struct dg_transport *transport = publication->transport;
    struct dg_arena *arena = survey->arena;
    struct dg_about about = {.graph = publication->graph, .event = publication->event};
    struct dg_messages messages = dg_messages_of(arena, publication->event, transport);
    struct dg_map reached = {0};
    bool unrouted = publication->graph->broker->speaks_amqp &&
                    !dg_survey_gap(survey, publication->graph).text.len;

    DG_EACH (from, &publication->ends.resources) {
        DG_EACH (sent, &messages) {
            if (survey->steps_left <= 0)
                return;

            struct dg_walk walk = dg_walk(arena, &(struct dg_journey){.graph = publication->graph,
                                                                      .from = *from,
                                                                      .message = sent->message});
            survey->steps_left -= (int64_t)walk.steps;
            unrouted = unrouted && is_unrouted(&walk, *from);
            DG_EACH (visit, &walk.visits) {
                if (!promises_arrival(publication->event) || !dg_resource_holds((*visit)->at))
                    continue;

                struct dg_str key = dg_address_key(arena, (*visit)->at);
                if (!dg_map_get(claimed, key) && dg_map_add(&reached, arena, key))
                    check_keeping(survey, about, publication->graph, (*visit)->at);
            }
        }
    }
    if (unrouted)
        DG_FLAW(survey, about,
                transport->mandatory == DG_SWITCHED_ON ? DG_RULE_UNROUTED_RETURNED
                                                       : DG_RULE_UNROUTED,
                transport->where, {"address", dg_resource_title(publication->ends.resources.at[0])},
                {"key", transport->routing_key.len ? transport->routing_key : DG_S("\"\"")});
}

static void check_producer(struct dg_survey *survey, const struct dg_event *event)
{
    struct dg_about about = {.event = event};

    DG_EACH (transport, &event->transports) {
        struct dg_named address = {"address", transport->address};

        if (transport->confirms == DG_SWITCHED_OFF)
            DG_FLAW(survey, about, DG_RULE_UNCONFIRMED, transport->where, address);
        if (transport->persistent == DG_SWITCHED_OFF)
            DG_FLAW(survey, about, DG_RULE_NOT_PERSISTENT, transport->where, address);
    }
}

/* keeps_order has the consumers whose queue hands each key to one worker. */
static void check_consumer(struct dg_survey *survey, const struct dg_consumption *consumer,
                           const struct dg_map *keeps_order)
{
    struct dg_about about = {.consumer = consumer};
    size_t count;
    const struct dg_event *versions = dg_versions_of(&count, survey->catalog, consumer->event);

    if (consumer->unbounded_prefetch)
        DG_FLAW(survey, about, DG_RULE_UNBOUNDED_PREFETCH, consumer->where, {0});
    for (size_t i = 0; i < count; i++) {
        struct dg_str key = versions[i].promise.ordering_key;

        if (consumer->automatic_ack == DG_SWITCHED_ON && promises_arrival(&versions[i]))
            DG_FLAW(survey, about, DG_RULE_AUTOMATIC_ACK, consumer->where, {0});
        if (consumer->concurrency > 1 && key.len &&
            !dg_map_get(keeps_order, dg_address_key(survey->arena, consumer)))
            DG_FLAW(survey, about, DG_RULE_ORDER_DEFEATED, consumer->where, {"key", key},
                    {"has", dg_str_format(survey->arena, "%" PRId64, consumer->concurrency)});
    }
}

static void check_redelivery(struct dg_survey *survey, const struct dg_graph *graph,
                             const struct dg_map *promised)
{
    DG_EACH (at, &graph->resources) {
        const struct dg_resource *store = *at;

        if (!dg_resource_holds(store) || store->entity->invoked || store->replays ||
            graph->broker->has_groups || store->presence != DG_IN_FILES ||
            store->max_attempts.kind != DG_UNBOUNDED)
            continue;
        if (store->max_attempts.note.where.file.len ||
            (has_dead_letter(store) && !dg_store_delays(store)) ||
            dg_map_get(promised, (struct dg_str){(const char *)at, sizeof *at}))
            DG_FLAW(survey, ((struct dg_about){.graph = graph, .resource = store}),
                    DG_RULE_UNBOUNDED_REDELIVERY, store->max_attempts.note.where,
                    {"queue", store->name});
    }
}

enum dg_status dg_check_soundness(struct dg_survey *survey, struct dg_error *err)
{
    struct dg_arena *arena = survey->arena;
    struct dg_map claimed = {0}, promised = {0}, keeps_order = {0};

    DG_EACH (route, &survey->routes) {
        if (!route->holder || route->doubt.len)
            continue;
        dg_map_add(&claimed, arena, dg_address_key(arena, route->holder));
        if (route->holder->keeps_key_order)
            dg_map_add(&keeps_order, arena, dg_address_key(arena, route->consumer));
        if (promises_arrival(route->event)) {
            dg_map_add(&promised, arena, dg_address_key(arena, route->holder));
            check_keeping(survey, (struct dg_about){.route = route}, route->graph, route->holder);
        }
    }
    DG_EACH (publication, &survey->publications) {
        if (publication->ends.resources.len && !publication->ends.doubt.len)
            follow(survey, publication, &claimed);
        DG_TRY(dg_arena_check(arena, err));
    }
    DG_EACH (event, &survey->catalog->events)
        if (promises_arrival(event))
            check_producer(survey, event);
    DG_EACH (entry, &survey->catalog->consumes)
        DG_EACH (consumer, (struct dg_consumptions *)entry->value)
            check_consumer(survey, consumer, &keeps_order);
    DG_EACH (graph, &survey->catalog->graphs) {
        if ((*graph)->repository.len)
            continue;
        check_redelivery(survey, *graph, &promised);
        DG_TRY(dg_check_dead_letters(survey, *graph, err));
        if (survey->steps_left <= 0)
            dg_survey_doubt(
                survey, (struct dg_about){.graph = *graph},
                (struct dg_location){.file =
                                         (*graph)->files.len ? (*graph)->files.at[0] : DG_S("")},
                DG_S("the topology"),
                (struct dg_verdict){DG_MAYBE, DG_S("there are too many ways to try"), true});
    }
    return dg_arena_check(arena, err);
}
