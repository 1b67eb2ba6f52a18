/* fields.h: fills a struct from a mapping, as a table of fields describes.
 *
 * In a file, "${NAME}" in any value is replaced from the environment, and "$${" is a plain "${".
 */
#ifndef DG_FIELDS_H
#define DG_FIELDS_H

#include "analysis/doc/node.h"

enum dg_field_type {
    DG_FIELD_TEXT,    /* const char * */
    DG_FIELD_SECRET,  /* const char *; KEY_file names a file that holds it. */
    DG_FIELD_URL,     /* const char *, with no "/" at the end and no default port. */
    DG_FIELD_LIST,    /* struct dg_strs; commas separate a string. */
    DG_FIELD_FLAG,    /* bool */
    DG_FIELD_CHOICE,  /* An enum, by position in choices. */
    DG_FIELD_COUNT,   /* int64_t, from min to max. */
    DG_FIELD_SECONDS, /* int64_t milliseconds, from min to max. */
    DG_FIELD_DAYS,    /* The same, written in days. */
    DG_FIELD_SECTION, /* The caller reads it. */
};

/* A table ends with a zeroed row. */
struct dg_field_spec {
    const char *key;
    enum dg_field_type type;
    size_t offset;
    int64_t min, max;
    const char *const *choices;
};

/* Keys that are absent or null leave their fields as they were; an unknown key is an error. */
enum dg_status dg_fields_read(void *out, struct dg_arena *arena, const struct dg_field_spec *table,
                              const struct dg_node *mapping, struct dg_error *err);

/* The same from the variables DRIFTGATE_PREFIXKEY. An empty one is absent. */
enum dg_status dg_fields_read_environment(void *out, struct dg_arena *arena,
                                          const struct dg_field_spec *table, const char *prefix,
                                          struct dg_error *err);

/* One DG_FIELD_URL, from a node that was made by hand. */
enum dg_status dg_fields_read_url(const char **out, struct dg_arena *arena,
                                  const struct dg_node *node, struct dg_error *err);

#endif
