/* markdown.h: a report as the bot's comment, and the bot's other comments.
 *
 * No line of any of them starts with "/", which GitLab would run as a command, and no comment ends
 * in white space, which GitLab would strip.
 */
#ifndef DG_MARKDOWN_H
#define DG_MARKDOWN_H

#include "analysis/report/report.h"

/* How the bot's one comment begins. */
#define DG_COMMENT_MARKER "<!-- driftgate -->"

/* What a comment says besides the report. Zeroed, it is a plain report with no bound. */
struct dg_occasion {
    struct dg_str head;     /* The commit that was checked. */
    struct dg_str base_ref; /* The branch that it would be merged into. */
    /* Encoded URLs that a file's path can be appended to, for each side; or NULL. */
    const char *head_files, *base_files;
    bool cannot_block; /* The forge would let the change merge although the check fails. */
    size_t max_bytes;  /* Findings that do not fit are left out whole, and counted. */
};

struct dg_str dg_markdown_report(struct dg_arena *arena, const struct dg_report *report,
                                 const struct dg_occasion *occasion);

/* For a check that could not be made. headline is constant text; cause is untrusted. */
struct dg_str dg_markdown_failure(struct dg_arena *arena, const char *headline, struct dg_str cause,
                                  const struct dg_occasion *occasion);

/* How the reply to a command begins, so that a second try can find the first. */
struct dg_str dg_markdown_reply_marker(struct dg_arena *arena, int64_t comment_id);

struct dg_str dg_markdown_help(struct dg_arena *arena, int64_t comment_id);

#endif
