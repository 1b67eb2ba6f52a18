/* path.h: the parts of a repository path, and which paths a scan looks at. No I/O. */
#ifndef DG_PATH_H
#define DG_PATH_H

#include "analysis/report/policy.h"

enum dg_syntax { DG_OTHER_SYNTAX, DG_JSON, DG_YAML };

/* Whether it ends as a schema in an Iglu registry does: "NAME/jsonschema/1-0-0". */
bool dg_path_is_iglu(struct dg_str path);

/* By the extension, in any case. A schema in an Iglu registry has none, and is JSON. */
enum dg_syntax dg_path_syntax(struct dg_str path);

/* What comes before the last slash, and after it. The root folder is empty. */
struct dg_str dg_path_folder(struct dg_str path);
struct dg_str dg_path_name(struct dg_str path);

/* Without a JSON or YAML extension. */
struct dg_str dg_path_bare(struct dg_str path);

/* The name, without such an extension and without ".schema". */
struct dg_str dg_path_stem(struct dg_str path);

/* What follows the first segment with that name; its ptr is NULL if nothing does. */
struct dg_str dg_path_after(struct dg_str path, const char *segment);

/* A clean path at or below the folder; empty if relative is absolute or climbs out. */
struct dg_str dg_path_within(struct dg_arena *arena, struct dg_str folder, struct dg_str relative);

/* Whether the name is one of the list, which ends with NULL. Case does not count. */
bool dg_name_among(struct dg_str name, const char *const *names);

/* Hidden, built, vendored, test and example folders are skipped, unless an include pattern names
 * one. The other include patterns narrow the scan to what the patterns cover. Exclusion wins. */
bool dg_path_selected(const struct dg_policy *policy, struct dg_str file);

/* Whether a folder, whose parent is listed, may hold a selected file or an event's examples. */
bool dg_path_worth_listing(const struct dg_policy *policy, struct dg_str folder);

#endif
