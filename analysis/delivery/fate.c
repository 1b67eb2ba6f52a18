/* Sends an event's examples along a route. */
#include "analysis/delivery/route.h"

#include "analysis/doc/build.h"

const struct dg_node *dg_value_at(const struct dg_node *node, struct dg_str path)
{
    struct dg_str step;

    while (node && dg_str_split(&step, &path, '.'))
        node = dg_node_find(node, step);
    return node;
}

static const struct dg_node *headers_of(struct dg_arena *arena, const struct dg_node *payload,
                                        const struct dg_transport *transport)
{
    struct dg_nodes headers = {0};

    DG_EACH (path, &transport->headers) {
        const struct dg_node *value = dg_value_at(payload, *path);

        if (value && value->kind >= DG_BOOL && value->kind <= DG_STRING)
            dg_build_set(&headers, arena, *path, *value);
    }
    return dg_build_object(arena, &headers);
}

static const struct dg_message *message_of(struct dg_arena *arena, const struct dg_event *event,
                                           const struct dg_transport *transport,
                                           const struct dg_example *example)
{
    struct dg_message *message = DG_NEW(arena, struct dg_message);

    *message = (struct dg_message){
        .routing_key = transport->routing_key.ptr ? transport->routing_key : DG_S(""),
        .headers =
            headers_of(arena, example ? dg_example_payload(example, event) : NULL, transport),
        .body = example ? example->message : NULL,
        .source = transport->source,
        .detail_type = transport->detail_type,
        .unknown_headers = !example && transport->headers.len,
        .unknown_body = !example,
    };
    return message;
}

struct dg_messages dg_messages_of(struct dg_arena *arena, const struct dg_event *event,
                                  const struct dg_transport *transport)
{
    struct dg_messages messages = {0};

    DG_EACH (example, &event->examples)
        if (example->shows != DG_INVALID)
            DG_PUSH(arena, &messages,
                    (struct dg_fate){.example = example,
                                     .message = message_of(arena, event, transport, example)});
    if (!messages.len)
        DG_PUSH(arena, &messages,
                (struct dg_fate){.message = message_of(arena, event, transport, NULL)});
    return messages;
}

/* The walk is breadth first, so a later stop is a further one. A lack of permission says more than
 * a filter on some other way does. */
static struct dg_stop telling_stop(const struct dg_walk *walk)
{
    struct dg_stop chosen = {0};

    DG_EACH (stop, &walk->stops)
        if (stop->kind == DG_BLOCKED || (chosen.kind != DG_BLOCKED && stop->visit != chosen.visit))
            chosen = *stop;
    return chosen;
}

/* Code that pulls from a queue discards what its filters refuse. */
static struct dg_verdict is_pulled(const struct dg_walk *walk, const struct dg_resource *store)
{
    size_t refusals = 0, pulls = 0;

    DG_EACH (edge, &store->out)
        pulls += (*edge)->kind == DG_PULLS;
    DG_EACH (stop, &walk->stops)
        refusals += stop->edge->from == store && stop->edge->kind == DG_PULLS;
    DG_EACH (visit, &walk->visits)
        if ((*visit)->via && (*visit)->via->from == store && (*visit)->verdict.truth == DG_MAYBE &&
            refusals + 1 == pulls)
            return (*visit)->verdict;
    return dg_sure(!pulls || refusals < pulls);
}

static void refuse(struct dg_fate *fate, struct dg_note why)
{
    fate->verdict = (struct dg_verdict){.why = why.text};
    fate->where = why.where;
}

static void judge(struct dg_fate *fate, const struct dg_route *route, const struct dg_walk *walk)
{
    const struct dg_visit *arrival = dg_walk_arrival(walk, route->store);
    struct dg_verdict pulled = is_pulled(walk, route->store);
    struct dg_stop stop = telling_stop(walk);

    if (arrival && pulled.truth != DG_NO) {
        fate->arrival = arrival;
        fate->verdict = dg_both(arrival->verdict, pulled);
        fate->where = arrival->doubted.file.len ? arrival->doubted : route->store->where;
        if (route->doubt.len)
            fate->verdict = dg_both(fate->verdict, dg_maybe(route->doubt));
    } else if (walk->cut_short) {
        fate->verdict = (struct dg_verdict){DG_MAYBE, DG_S("there are too many ways to try"), true};
        fate->where = route->from->where;
    } else if (stop.edge) {
        const struct dg_edge *edge = stop.edge;

        fate->stop = stop;

        struct dg_location cause = fate->stop.kind == DG_BLOCKED    ? edge->passage.note.where
                                   : fate->stop.kind == DG_DISABLED ? edge->disabled.where
                                                                    : edge->where;

        refuse(fate, (struct dg_note){fate->stop.why, cause.file.len ? cause : edge->where});
        if (route->doubt.len)
            fate->verdict = dg_maybe(route->doubt);
    }
}

static void send(struct dg_fate *fate, const struct dg_route *route, struct dg_arena *arena,
                 int64_t *steps_left)
{
    struct dg_walk walk = {.cut_short = true};

    if (route->from->closed.text.len) {
        refuse(fate, route->from->closed);
    } else if (route->store->unreadable.text.len) {
        refuse(fate, route->store->unreadable);
    } else {
        if (*steps_left > 0)
            walk = dg_walk(arena, &(struct dg_journey){.graph = route->graph,
                                                       .from = route->from,
                                                       .message = fate->message,
                                                       .within = &route->chain});
        *steps_left -= (int64_t)walk.steps;
        judge(fate, route, &walk);
    }
}

static const struct dg_edge *last_edge(const struct dg_route *route)
{
    DG_EACH (fate, &route->fates)
        if (fate->arrival && fate->arrival->via)
            return fate->arrival->via;
    if (route->chain.first.len)
        return route->chain.first.at[route->chain.first.len - 1];
    return route->store->in.len == 1 ? route->store->in.at[0] : NULL;
}

static bool is_set(const struct dg_dead_letter *dead_letter)
{
    return dead_letter->name.ptr || dead_letter->doubt.len;
}

static void follow_failures(struct dg_route *route, struct dg_arena *arena, int64_t *steps_left)
{
    const struct dg_edge *last = route->store->entity->invoked ? last_edge(route) : NULL;
    const struct dg_message *message = route->fates.len ? route->fates.at[0].message : NULL;

    route->holder = route->store->entity->invoked ? NULL : route->store;
    if (last && last->kind == DG_PULLS)
        route->holder = last->from;
    else
        route->pushed_by = last;
    route->dead_letter = route->holder ? &route->holder->dead_letter : &route->store->dead_letter;
    if (route->pushed_by && !is_set(route->dead_letter))
        route->dead_letter = &route->pushed_by->dead_letter;

    for (size_t i = route->fates.len; i--;)
        if (route->fates.at[i].arrival)
            message = route->fates.at[i].arrival->message;
    route->rejects.cut_short = route->dead_letter->target != NULL;
    if (route->dead_letter->target && *steps_left > 0)
        route->rejects = dg_walk_dead_letter(arena, route->graph, route->dead_letter, message);
    *steps_left -= (int64_t)route->rejects.steps;
}

void dg_route_examples(struct dg_route *route, struct dg_arena *arena, int64_t *steps_left)
{
    struct dg_messages messages = {0};

    if (route->transport)
        messages = dg_messages_of(arena, route->event, route->transport);
    DG_EACH (fate, &messages) {
        if (route->chain.exists)
            send(fate, route, arena, steps_left);
        DG_PUSH(arena, &route->fates, *fate);
    }
    if (route->store)
        follow_failures(route, arena, steps_left);
}

const struct dg_fate *dg_best_fate(const struct dg_route *route)
{
    const struct dg_fate *best = NULL;

    DG_EACH (fate, &route->fates)
        if (!best || fate->verdict.truth > best->verdict.truth)
            best = fate;
    return best;
}
