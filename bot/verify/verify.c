#include "bot/verify/verify.h"

#include "analysis/delivery/delivery.h"
#include "analysis/delivery/survey.h"
#include "analysis/doc/build.h"
#include "analysis/graph/broker.h"
#include "render/escape.h"
#include "vcs/clock/clock.h"

#include <sys/random.h>

enum { POLL_MS = 20, SHORTEST_VISIBLE_MS = 500 };

void dg_verifier_add(struct dg_verifier *verifier, struct dg_trial trial)
{
    trial.at = dg_now_ms();
    DG_PUSH(verifier->arena, &verifier->run.trials, trial);
}

struct dg_trial dg_trial_on(enum dg_test test, const struct dg_route *route,
                            const struct dg_fate *fate)
{
    return (struct dg_trial){
        .test = test,
        .event = route->consumer->event,
        .consumer = route->consumer->consumer.service,
        .example = fate && fate->example ? fate->example->name : DG_S(""),
        .queue = route->queue,
        .where = route->store ? route->store->where : route->consumer->where,
    };
}

void dg_trial_grade(struct dg_trial *trial, struct dg_arena *arena, enum dg_grade grade,
                    const char *format, ...)
{
    struct dg_buf detail = dg_buf_on(arena);
    va_list args;

    va_start(args, format);
    dg_buf_vprintf(&detail, format, args);
    va_end(args);
    trial->grade = grade;
    trial->detail = dg_buf_str(&detail);
}

void dg_verifier_tell(const struct dg_verifier *verifier, const struct dg_trial *trial)
{
    struct dg_buf line = dg_buf_on(verifier->arena);

    dg_buf_printf(&line, "driftgate: testing %s", dg_test_name(trial->test));
    dg_buf_puts(&line, trial->queue.len ? " at " : "");
    if (trial->queue.len)
        dg_escape(&line, trial->queue, DG_PLAIN, DG_NAME_BYTES);
    fprintf(verifier->progress, "%s\n", line.ptr);
}

struct dg_letter dg_letter_for(struct dg_verifier *verifier, const struct dg_fate *fate)
{
    enum { PERSISTENT = 2 };
    struct dg_arena *arena = verifier->arena;
    const struct dg_message *message = fate->message;
    struct dg_str id =
        dg_str_format(arena, "driftgate-%s-%zu", verifier->run_id.ptr, ++verifier->letters);
    struct dg_digest trace = dg_digest_of(id);
    struct dg_nodes headers = {0};

    DG_EACH (header, dg_node_members(message->headers))
        DG_PUSH(arena, &headers, *header);
    dg_build_set(
        &headers, arena, DG_S("traceparent"),
        dg_build_string(dg_str_format(arena, "00-%.32s-%.16s-01", trace.hex, trace.hex + 32)));
    return (struct dg_letter){
        .id = id,
        .routing_key = message->routing_key,
        .payload = message->body ? dg_node_json(arena, message->body) : DG_S("{}"),
        .properties =
            DG_OBJECT_OF(arena, {"correlation_id", dg_build_text(arena, id)},
                         {"message_id", dg_build_text(arena, id)},
                         {"content_type", dg_build_text(arena, DG_S("application/json"))},
                         {"delivery_mode", dg_build_kept(arena, dg_build_int(arena, PERSISTENT))},
                         {"headers", dg_build_object(arena, &headers)}),
    };
}

/* An address that is a queue's name is reached through the default exchange. */
enum dg_status dg_letter_post(const struct dg_verifier *verifier, const struct dg_route *route,
                              const struct dg_letter *letter, struct dg_error *err)
{
    const struct dg_resource *to = route->from;
    struct dg_letter addressed = *letter;

    if (to->entity->stores)
        addressed.routing_key = to->name;

    enum dg_status st = dg_management_publish(
        verifier->broker, to->scope, to->entity->stores ? DG_S("") : to->name, &addressed, err);
    if (dg_is_refusal(st))
        dg_error_prefix(err, "cannot publish to %.*s", DG_FMT(dg_resource_title(to)));
    return st;
}

const struct dg_node *dg_letter_header(const struct dg_letter *letter, const char *name)
{
    return dg_node_get(dg_node_get(letter->properties, "headers"), name);
}

bool dg_keep_looking(int64_t since, int64_t patience_ms)
{
    return dg_steady_ms() - since < patience_ms && dg_sleep_ms(POLL_MS, NULL);
}

const char *dg_why_unreadable(const struct dg_resource *queue)
{
    if (queue->replays)
        return "the management API cannot read a stream";
    if (queue->retention_ms.kind == DG_BOUNDED && queue->retention_ms.value < SHORTEST_VISIBLE_MS)
        return "its messages expire too soon to be seen";
    return queue->shape.len ? "its name has a placeholder" : NULL;
}

static void pass_over(struct dg_verifier *verifier, const struct dg_route *route, const char *why)
{
    struct dg_trial trial = dg_trial_on(DG_TEST_DELIVERY, route, NULL);

    dg_trial_grade(&trial, verifier->arena, DG_NOT_TESTED, "%s", why);
    dg_verifier_add(verifier, trial);
}

/* Keeps those that can be tried, and says why the others cannot. */
static enum dg_status choose_routes(struct dg_verifier *verifier, struct dg_error *err)
{
    struct dg_report unheard = {0};
    struct dg_routes all;
    struct dg_map routed = {0};

    DG_TRY(dg_deliver(&all, &unheard, verifier->arena, verifier->catalog, err));
    DG_EACH (route, &all) {
        dg_map_add(&routed, verifier->arena, dg_address_key(verifier->arena, route->consumer));
        if (route->graph->broker != verifier->graph->broker)
            pass_over(verifier, route, "the route is on another broker");
        else if (route->graph != verifier->graph)
            continue;
        else if (!route->transport)
            pass_over(verifier, route, "the repository does not say where the event is published");
        else if (route->store && dg_why_unreadable(route->store))
            pass_over(verifier, route, dg_why_unreadable(route->store));
        else
            DG_PUSH(verifier->arena, &verifier->routes, *route);
    }
    DG_EACH (entry, &verifier->catalog->consumes)
        DG_EACH (each, (struct dg_consumptions *)entry->value) {
            const struct dg_route route = {.consumer = each, .queue = each->queue};

            if (!dg_map_get(&routed, dg_address_key(verifier->arena, each)))
                pass_over(verifier, &route,
                          "the consumer names no queue that the repository declares");
        }
    return DG_OK;
}

enum dg_status dg_verify(struct dg_verifier *verifier, struct dg_error *err)
{
    unsigned char bytes[6];
    char *digits = DG_NEW_N(verifier->arena, char, 2 * sizeof bytes + 1);
    const struct dg_fate **proven;

    if (getentropy(bytes, sizeof bytes) < 0)
        return dg_fail_errno(err, "cannot draw a name for this run");
    dg_hex_encode(digits, bytes, sizeof bytes);
    verifier->run_id = dg_cstr(digits);
    DG_TRY(dg_verify_definitions(verifier, err));
    DG_TRY(choose_routes(verifier, err));
    DG_TRY(dg_verify_arrivals(&proven, verifier, err));
    for (size_t i = 0; i < verifier->routes.len; i++)
        DG_TRY(dg_verify_failures(verifier, &verifier->routes.at[i], proven[i], err));
    return DG_OK;
}
