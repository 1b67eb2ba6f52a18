/* memo.h: maps whose keys are addresses or small records, and not text. */
#ifndef DG_SCHEMA_MEMO_H
#define DG_SCHEMA_MEMO_H

#include "analysis/base/map.h"

/* As dg_map_entry, but a key that is new is copied. It must have no padding. */
static inline struct dg_entry *dg_memo_entry(struct dg_map *map, struct dg_arena *arena,
                                             const void *key, size_t size)
{
    struct dg_entry *entry = dg_map_entry(map, arena, (struct dg_str){key, size});

    if (entry->key.ptr == key)
        entry->key = dg_str_copy(arena, entry->key);
    return entry;
}

static inline struct dg_entry *dg_memo_at(struct dg_map *map, struct dg_arena *arena,
                                          const void *address)
{
    return dg_memo_entry(map, arena, &address, sizeof address);
}

/* The entry's value, made as a zeroed object if it had none. */
static inline void *dg_memo_value(struct dg_entry *entry, struct dg_arena *arena, size_t size)
{
    if (!entry->value)
        entry->value = dg_arena_alloc(arena, 1, size);
    return entry->value;
}

#endif
