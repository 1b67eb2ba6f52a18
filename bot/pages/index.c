/* The index, for those who hold its token. Nothing is hidden from them. */
#include "bot/pages/answer.h"
#include "bot/pages/pages.h"

#include "analysis/delivery/delivery.h"
#include "analysis/index/exchange.h"
#include "bot/index/loan.h"
#include "render/html/events.h"

enum { MAX_QUERY_BYTES = 200, ALL_KINDS = (1U << (DG_GRAPH_RECORD + 1)) - 1 };

static struct dg_str parameter(const struct dg_asking *asking, const char *name)
{
    return dg_str_copy(asking->arena, dg_incoming_query(asking->request, name));
}

static struct dg_loan loan_for(const struct dg_asking *asking, struct dg_str forge,
                               struct dg_str repository)
{
    return (struct dg_loan){asking->arena, &asking->daemon->settings, asking->daemon->store, forge,
                            .repository = forge.len ? repository : DG_S("")};
}

static enum dg_status make_catalog(struct dg_reply *out, const struct dg_asking *asking,
                                   struct dg_error *err)
{
    struct dg_str forge = parameter(asking, "forge"), text;

    if (!forge.len)
        forge = dg_cstr(asking->daemon->settings.forges.at[0].name);

    struct dg_loan loan = loan_for(asking, forge, parameter(asking, "owner"));
    DG_TRY(dg_loan_take_all(&loan, ALL_KINDS, err));
    DG_TRY(dg_foreign_parse(&loan.foreign, asking->arena, err));
    DG_TRY(dg_index_export(&text, asking->arena, &loan.foreign.parts, err));
    *out = (struct dg_reply){200, .body = dg_str_copy(asking->request->arena, text)};
    return DG_OK;
}

/* Each event's key to the struct dg_strs of services whose consumes files name it. */
static struct dg_map services_by_event(struct dg_arena *arena, const struct dg_parts *parts)
{
    struct dg_map services = {0};

    DG_EACH (part, parts)
        DG_EACH (record, &part->records) {
            if (record->kind != DG_CONSUMER_RECORD)
                continue;

            struct dg_entry *entry = dg_map_entry(&services, arena, record->consumer->event);
            if (!entry->value)
                entry->value = DG_NEW(arena, struct dg_strs);
            DG_PUSH(arena, (struct dg_strs *)entry->value, record->consumer->consumer.service);
        }
    return services;
}

static struct dg_strs consumers_of(struct dg_arena *arena, const struct dg_map *services,
                                   const struct dg_event *event)
{
    const struct dg_strs *listed = dg_map_get(services, event->key);
    struct dg_strs all = {0};

    for (size_t i = 0; listed && i < listed->len; i++)
        DG_PUSH(arena, &all, listed->at[i]);
    DG_EACH (consumer, &event->consumers)
        DG_PUSH(arena, &all, consumer->service);
    dg_strs_sort_unique(&all);
    return all;
}

static bool matches(struct dg_arena *arena, struct dg_str words, const struct dg_event *event,
                    const struct dg_strs *consumers)
{
    if (!words.len)
        return true;

    struct dg_str word,
        text = dg_str_lower(arena, dg_str_format(arena, "%.*s %.*s %.*s %.*s %.*s %s %s",
                                                 DG_FMT(event->key), DG_FMT(event->name),
                                                 DG_FMT(event->summary), DG_FMT(event->owner),
                                                 DG_FMT(event->repository),
                                                 dg_strs_join(arena, &event->producers, " ").ptr,
                                                 dg_strs_join(arena, consumers, " ").ptr));
    while (dg_str_split(&word, &words, ' '))
        if (word.len && dg_str_find(text, word) == DG_NOWHERE)
            return false;
    return true;
}

static int by_key(const void *left, const void *right)
{
    const struct dg_event *a = ((const struct dg_listed_event *)left)->event;
    const struct dg_event *b = ((const struct dg_listed_event *)right)->event;
    int order = dg_str_cmp(a->key, b->key);

    return order ? order : dg_str_cmp(a->repository, b->repository);
}

static void list(struct dg_events_page *page, const struct dg_loan *loan)
{
    struct dg_arena *arena = loan->arena;
    struct dg_map services = services_by_event(arena, &loan->foreign.parts);
    struct dg_str words = dg_str_lower(arena, page->query);

    DG_EACH (part, &loan->foreign.parts) {
        const struct dg_indexed *row = &loan->lenders.at[part - loan->foreign.parts.at];

        if (part->stale)
            DG_PUSH(arena, &page->laggards, (struct dg_laggard){row->name, row->failure});
        DG_EACH (record, &part->records) {
            if (record->kind != DG_EVENT_RECORD || !record->event->is_newest)
                continue;

            struct dg_strs consumers = consumers_of(arena, &services, record->event);
            if (matches(arena, words, record->event, &consumers))
                DG_PUSH(arena, &page->events,
                        (struct dg_listed_event){record->event, row->forge, consumers.len,
                                                 part->stale});
        }
    }
    DG_SORT(&page->events, by_key);
}

static enum dg_status make_events(struct dg_reply *out, const struct dg_asking *asking,
                                  struct dg_error *err)
{
    struct dg_loan loan = loan_for(asking, DG_S(""), DG_S(""));
    struct dg_events_page page = {
        .query = dg_str_slice(dg_str_trim(parameter(asking, "q")), 0, MAX_QUERY_BYTES)};

    DG_TRY(dg_loan_take_all(&loan, 1U << DG_EVENT_RECORD | 1U << DG_CONSUMER_RECORD, err));
    DG_TRY(dg_foreign_parse(&loan.foreign, asking->arena, err));
    list(&page, &loan);
    page.repositories = loan.lenders.len;
    page.paging = dg_paging_of(page.events.len, DG_EVENTS_PER_PAGE, dg_page_number(asking));
    *out = dg_page_reply(asking, 200, dg_html_events(asking->arena, &page));
    return DG_OK;
}

/* With no version, the newest. */
static const struct dg_event *find_event(const struct dg_catalog *catalog, struct dg_str repository,
                                         struct dg_str key, struct dg_str version)
{
    const struct dg_event *found = NULL;

    DG_EACH (event, &catalog->events)
        if (dg_str_eq(event->repository, repository) && dg_str_eq(event->key, key) &&
            (!version.len || dg_str_eq(event->version, version)))
            found = event;
    return found;
}

static enum dg_status describe(struct dg_event_page *page, const struct dg_loan *loan,
                               struct dg_error *err)
{
    struct dg_arena *arena = loan->arena;

    page->schema = dg_foreign_schema(arena, &loan->foreign, page->event);
    DG_EACH (row, &loan->lenders) {
        if (row->files_url.len)
            DG_PUSH(arena, &page->sites,
                    (struct dg_file_site){row->name, .url = dg_indexed_files(arena, row)});
        if (dg_str_eq(row->name, page->event->repository))
            page->failure = row->failure, page->scanned_at = row->scanned_at;
    }
    DG_TRY(dg_deliver(&page->routes, &page->report, arena, page->catalog, err));
    dg_report_conclude(&page->report, arena, &loan->settings->policy);
    return DG_OK;
}

static enum dg_status make_event(struct dg_reply *out, const struct dg_asking *asking,
                                 struct dg_error *err)
{
    struct dg_arena *arena = asking->arena;
    struct dg_str repository = parameter(asking, "repository"), key = parameter(asking, "key");
    struct dg_catalog catalog;
    struct dg_event_page page = {.catalog = &catalog, .forge = parameter(asking, "forge")};
    struct dg_loan loan = loan_for(asking, page.forge, repository);
    struct dg_strs keys = {0};

    DG_PUSH(arena, &keys, dg_key(arena, DG_KEY_EVENT, key));
    DG_PUSH(arena, &keys, dg_key(arena, DG_KEY_SCHEMA, key));
    DG_TRY(dg_loan_take(&loan, &keys, true, err));
    DG_TRY(dg_foreign_view(&catalog, arena, key, &loan.foreign, err));
    page.event = find_event(&catalog, repository, key, parameter(asking, "version"));
    if (!page.event) {
        *out = dg_page_notice(asking, 404, "There is no such event",
                              "It may have moved. <a href=\"events\">Search the list</a>.");
        return DG_OK;
    }
    DG_TRY(describe(&page, &loan, err));
    *out = dg_page_reply(asking, 200, dg_html_event(arena, &page));
    return DG_OK;
}

struct dg_reply dg_serve_catalog(const struct dg_service *service,
                                 const struct dg_incoming *request, struct dg_str rest)
{
    static const struct dg_page page = {make_catalog, .needs_token = true, .is_json = true};

    return dg_page_answer(&page, service->daemon, request, rest);
}

struct dg_reply dg_serve_events(const struct dg_service *service, const struct dg_incoming *request,
                                struct dg_str rest)
{
    static const struct dg_page page = {make_events, .needs_token = true};

    return dg_page_answer(&page, service->daemon, request, rest);
}

struct dg_reply dg_serve_event(const struct dg_service *service, const struct dg_incoming *request,
                               struct dg_str rest)
{
    static const struct dg_page page = {make_event, .needs_token = true};

    return dg_page_answer(&page, service->daemon, request, rest);
}
