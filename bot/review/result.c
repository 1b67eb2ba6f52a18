#include "bot/review/result.h"

#include "render/formats.h"
#include "render/markdown.h"
#include "render/prose.h"

struct dg_str dg_result_comment(const struct dg_result *result, const struct dg_review *review,
                                const struct dg_pull *pull, size_t max_bytes)
{
    const struct dg_occasion occasion = {
        .head = dg_cstr(pull->head),
        .base_ref = dg_cstr(pull->base_branch),
        .head_files = dg_session_files_url(review->session, pull->head),
        .base_files = dg_session_files_url(review->session, result->base.hex),
        .cannot_block = pull->cannot_block || review->memory.unplaced,
        .max_bytes = max_bytes,
    };

    if (result->failure)
        return dg_markdown_failure(review->arena, result->failure, dg_cstr(result->cause.message),
                                   &occasion);
    return dg_markdown_report(review->arena, &result->report, &occasion);
}

static struct dg_annotation annotate(struct dg_arena *arena, const struct dg_finding *finding)
{
    struct dg_buf note = dg_buf_on(arena);

    dg_render_note(&note, finding, 0);
    return (struct dg_annotation){
        .path = finding->where.file,
        .line = finding->where.line,
        .title = dg_rule_code(finding->rule),
        .message = dg_buf_str(&note),
        .level = finding->blocks               ? DG_FAILURE
                 : finding->severity > DG_INFO ? DG_WARNING
                                               : DG_NOTICE,
    };
}

struct dg_check dg_result_verdict(const struct dg_result *result, const struct dg_review *review,
                                  const struct dg_pull *pull)
{
    struct dg_buf title = dg_buf_on(review->arena);
    struct dg_check check = {
        .state = DG_CHECK_ERROR,
        .title = result->failure,
        .summary = dg_result_comment(result, review, pull, DG_SUMMARY_LIMIT),
    };

    if (review->memory.comment_id)
        check.link = dg_session_comment_url(review->session, review->memory.comment_id);
    if (result->failure)
        return check;

    dg_prose_verdict(&title, &result->report);
    check.title = title.ptr;
    check.state = dg_report_tally(&result->report).blocking ? DG_CHECK_FAILED : DG_CHECK_PASSED;
    DG_EACH (finding, &result->report.findings)
        if (finding->where.file.len && !finding->where.in_base &&
            check.annotations.len < DG_MAX_ANNOTATIONS)
            DG_PUSH(review->arena, &check.annotations, annotate(review->arena, finding));
    return check;
}
