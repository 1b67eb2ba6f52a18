#include "config/policy.h"

#include "analysis/doc/expect.h"
#include "analysis/doc/parse.h"

enum { MAX_PATTERNS = 1000 };

const char *const dg_fail_on_names[] = {"breaking", "suspicious", "never", NULL};
const char *const dg_compatibility_names[] = {"backward", "forward", "full", "none", NULL};

static enum dg_status read_patterns(struct dg_strs *out, struct dg_arena *arena,
                                    const struct dg_node *node, struct dg_error *err)
{
    if (!node)
        return DG_OK;
    *out = (struct dg_strs){0};
    if (node->len > MAX_PATTERNS)
        return dg_fail_at(err, DG_EINVAL, node->line, "there are more than %d patterns",
                          MAX_PATTERNS);
    DG_TRY(node->kind == DG_NULL ? DG_OK : dg_expect_strings(out, arena, node, err));
    DG_EACH (pattern, node)
        if (pattern->text.len == 0 || dg_str_starts(pattern->text, "!"))
            return dg_fail_at(err, DG_EINVAL, pattern->line,
                              "a pattern cannot be empty or start with \"!\"");
    return DG_OK;
}

static enum dg_status read_rules(struct dg_policy *policy, struct dg_arena *arena,
                                 const struct dg_node *rules, struct dg_error *err)
{
    const char *kinds[2 * DG_RULE_COUNT + 1] = {0};

    if (!rules || rules->kind == DG_NULL)
        return DG_OK;
    for (int id = 0; id < DG_RULE_COUNT; id++) {
        kinds[id] = dg_str_copy(arena, dg_rule_code((enum dg_rule_id)id)).ptr;
        kinds[DG_RULE_COUNT + id] = dg_str_copy(arena, dg_rule_kind((enum dg_rule_id)id)).ptr;
    }
    DG_TRY(dg_expect_keys(rules, kinds, err));

    /* The defaults may be shared, so the next push must copy them. */
    policy->overrides.cap = policy->overrides.len;
    DG_EACH (rule, rules) {
        int severity = DG_OFF;

        DG_TRY(dg_expect_choice(&severity, rule, dg_severity_names, err));
        DG_PUSH(arena, &policy->overrides,
                (struct dg_override){rule->key, (enum dg_severity)severity});
    }
    return DG_OK;
}

static enum dg_status read_choices(struct dg_policy *policy, const struct dg_node *node,
                                   struct dg_error *err)
{
    static const char *const acknowledgements[] = {"major", "never", NULL};
    static const char *const roles[] = {"write", "maintain", "admin", NULL};
    int fail_on = (int)policy->fail_on, never = policy->never_acknowledge;
    int compatibility = (int)policy->compatibility - DG_COMPAT_BACKWARD;
    int role = (int)policy->accept;

    DG_TRY(dg_expect_choice(&fail_on, dg_node_get(node, "fail_on"), dg_fail_on_names, err));
    DG_TRY(dg_expect_choice(&never, dg_node_get(node, "acknowledge"), acknowledgements, err));
    DG_TRY(dg_expect_choice(&role, dg_node_get(node, "accept"), roles, err));
    DG_TRY(dg_expect_choice(&compatibility, dg_node_get(node, "compatibility"),
                            dg_compatibility_names, err));
    policy->fail_on = (enum dg_fail_on)fail_on;
    policy->never_acknowledge = never;
    policy->accept = (enum dg_role)role;
    policy->compatibility = (enum dg_compatibility)(compatibility + DG_COMPAT_BACKWARD);
    return DG_OK;
}

enum dg_status dg_policy_read(struct dg_policy *policy, struct dg_arena *arena,
                              const struct dg_node *node, struct dg_error *err)
{
    static const char *const keys[] = {"fail_on", "compatibility", "acknowledge", "include",
                                       "exclude", "rules",         "accept",      NULL};
    struct dg_policy read = *policy;

    if (!node || node->kind == DG_NULL)
        return DG_OK;
    DG_TRY(dg_expect_keys(node, keys, err));
    DG_TRY(read_choices(&read, node, err));
    DG_TRY(read_patterns(&read.include, arena, dg_node_get(node, "include"), err));
    DG_TRY(read_patterns(&read.exclude, arena, dg_node_get(node, "exclude"), err));
    DG_TRY(read_rules(&read, arena, dg_node_get(node, "rules"), err));
    *policy = read;
    return DG_OK;
}

enum dg_status dg_policy_parse(struct dg_policy *policy, struct dg_arena *arena,
                               struct dg_str bytes, struct dg_error *err)
{
    const struct dg_node *node;

    DG_TRY(dg_yaml_parse(&node, arena, bytes, err));
    return dg_policy_read(policy, arena, node, err);
}
