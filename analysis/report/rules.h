/* rules.h: everything that a finding can say, as one table of constant sentences.
 *
 * "{name}" in a sentence stands for the finding's arguments of that name, which a renderer prints
 * as code, with commas between. So that no name can escape its span, a placeholder has a space or
 * the start of the sentence before it, and sentences hold no Markdown, "$" or "@".
 */
#ifndef DG_RULES_H
#define DG_RULES_H

#include "analysis/base/str.h"

enum dg_severity { DG_OFF, DG_INFO, DG_SUSPICIOUS, DG_BREAKING };

enum dg_rule_id {
#define DG_RULE(id, ...) DG_RULE_##id,
#include "analysis/report/rules/all.def"
#undef DG_RULE
    DG_RULE_COUNT,
};

enum {
    DG_ADDITIVE = 1 << 0, /* It adds to a contract. */
    DG_PAYLOAD = 1 << 1,  /* It is about which payloads are valid. */
    DG_PROMISE = 1 << 2,  /* It is about what they mean, or how they are delivered. */
};

struct dg_rule {
    /* "KIND" or "KIND.case". The kind is the public name; the whole key enters fingerprints.
     * Neither may change once released. */
    const char *key;
    enum dg_severity severity;
    unsigned flags;
    const char *sentence; /* Follows the event's name, so it starts in lower case. No full stop. */
    /* Follows "Next:". Every breaking rule has one. A way out by "{next_version}" comes after
     * ", or ", and is left unsaid if the finding lacks that argument. */
    const char *advice;
    const char *when; /* For the manual: when the rule fires. */
};

extern const struct dg_rule dg_rules[DG_RULE_COUNT];

struct dg_str dg_rule_kind(enum dg_rule_id rule);

/* "off", "info", "suspicious" and "breaking" by severity, then NULL. */
extern const char *const dg_severity_names[];

#endif
