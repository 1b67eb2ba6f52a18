/* slots.h: structs to JSON and back, from one table that serves both ways.
 *
 * A member that is zero is left out, and one that the table lacks is ignored. So a stored format
 * can gain a field and keep its version.
 */
#ifndef DG_SLOTS_H
#define DG_SLOTS_H

#include "analysis/graph/graph.h"

#include <stddef.h>

enum dg_slot_kind {
    DG_SLOT_STR,
    DG_SLOT_STRS,
    DG_SLOT_BOOL,
    DG_SLOT_INT,      /* An int64_t. */
    DG_SLOT_CHOICE,   /* An enum, stored as one of the words. */
    DG_SLOT_PLACE,    /* A struct dg_location. */
    DG_SLOT_FILE,     /* A string that says where something is, and not what it means. */
    DG_SLOT_NODE,     /* A pointer to a tree. It is stored as text, so its depth is its own. */
    DG_SLOT_RESOURCE, /* A pointer to one of the codec's resources. */
    DG_SLOT_STRUCT,
    DG_SLOT_LIST, /* A DG_VEC of structs. */
};

/* A table ends with a zeroed one. */
struct dg_slot {
    const char *name;
    enum dg_slot_kind kind;
    size_t offset;
    const char *const *words;     /* For a choice. They end with NULL. */
    const struct dg_slot *fields; /* For a struct, or a list's elements. */
    size_t size;                  /* Of a list's elements. */
};

struct dg_codec {
    struct dg_arena *arena;
    bool placeless;                       /* Writing leaves out files and lines. */
    struct dg_str repository;             /* Reading gives it to every place. */
    const struct dg_resources *resources; /* May be NULL if no field refers to one. */
};

/* Appends the members of an object that buf has opened, with a comma first where one is due. */
void dg_slots_write_members(struct dg_buf *buf, const struct dg_codec *codec,
                            const struct dg_slot *fields, const void *object);

/* The same, with the braces. */
void dg_slots_write(struct dg_buf *buf, const struct dg_codec *codec, const struct dg_slot *fields,
                    const void *object);

/* Starts a member of an open object, or with a NULL name an element of an open array. */
void dg_slots_begin(struct dg_buf *buf, const char *name);

/* Sets the fields that the node has. Strings are borrowed from it. Fails with DG_EINVAL. */
enum dg_status dg_slots_read(void *object, const struct dg_codec *codec,
                             const struct dg_slot *fields, const struct dg_node *node,
                             struct dg_error *err);

#endif
