/* The page of a review. Who may read what can change after a report is stored, so it is asked again
 * at each view. */
#include "bot/pages/answer.h"
#include "bot/pages/pages.h"
#include "bot/pages/record.h"
#include "bot/store/reports.h"
#include "vcs/clock/clock.h"

/* The link has been seen by the repository's readers at the time, and can be by those of today. */
static bool may_still_show(const struct dg_kept *kept, const struct dg_report_record *record,
                           const struct dg_settings *settings, const struct dg_roster *roster)
{
    const struct dg_indexed *own = dg_roster_find(roster, kept->forge, kept->repository_id);

    if (own ? own->readership > kept->readership : record->indexed && settings->index.enabled)
        return false;

    enum dg_readership readers = own ? own->readership : kept->readership;
    DG_EACH (lender, &record->lenders) {
        const struct dg_indexed *other = dg_roster_find(roster, lender->forge, lender->id);

        if (!other || other->readership > readers ||
            (other->readership == DG_MEMBERS && settings->index.hide_private_names))
            return false;
    }
    return true;
}

static enum dg_status find(struct dg_kept *out, const struct dg_asking *asking,
                           struct dg_error *err)
{
    const struct dg_daemon *daemon = asking->daemon;

    if (asking->rest.len != DG_REPORT_TOKEN_DIGITS ||
        !dg_str_only(asking->rest, "0123456789abcdef"))
        return dg_fail(err, DG_ENOTFOUND, "that is no report's address");
    return dg_store_find_report(out, daemon->store, asking->arena, asking->rest,
                                dg_now_ms() - daemon->settings.limits.keep_reports_ms, err);
}

static enum dg_status make(struct dg_reply *out, const struct dg_asking *asking,
                           struct dg_error *err)
{
    const struct dg_settings *settings = &asking->daemon->settings;
    struct dg_report_record record;
    struct dg_roster roster = {0};
    struct dg_kept kept;
    enum dg_status st = find(&kept, asking, err);

    if (st == DG_ENOTFOUND) {
        *out = dg_page_notice(asking, 404, "There is no such report",
                              "Reports expire. Comment <code>/driftgate recheck</code> on the pull "
                              "request for a new one.");
        return DG_OK;
    }
    DG_TRY(st);
    DG_TRY(dg_report_record_read(&record, asking->arena, kept.text, dg_page_number(asking), err));
    if (settings->index.enabled)
        DG_TRY(dg_store_roster(&roster, asking->daemon->store, asking->arena, err));
    if (!may_still_show(&kept, &record, settings, &roster)) {
        *out = dg_page_notice(asking, 410, "This report was withdrawn",
                              "A repository that it draws on has gone, or has changed who may read "
                              "it. Comment <code>/driftgate recheck</code> on the pull request for "
                              "a new one.");
        return DG_OK;
    }
    record.page.number = kept.number;
    record.page.head = kept.head;
    record.page.base_ref = kept.base_branch;
    record.page.checked_at = kept.checked_at;
    record.page.expires_at = kept.checked_at + settings->limits.keep_reports_ms;
    *out = dg_page_reply(asking, 200, dg_html_report(asking->arena, &record.page));
    return DG_OK;
}

struct dg_reply dg_serve_report(const struct dg_service *service, const struct dg_incoming *request,
                                struct dg_str rest)
{
    return dg_page_answer(&(struct dg_page){.make = make}, service->daemon, request, rest);
}
