/* mutate.h: changes one value in one document of a bundle, and keeps the syntax sound.
 * Changes to bytes alone seldom get past the parser. */
#ifndef DG_TEST_MUTATE_H
#define DG_TEST_MUTATE_H

#include "analysis/base/str.h"

/* Changes bytes in place, and gives their new size. */
typedef size_t byte_mutator(uint8_t *bytes, size_t size, size_t max_size);

/* Values may be borrowed from the donor, which is another bundle or the same. The result is empty
 * if the chosen part is no document. */
struct dg_str mutate_bundle(struct dg_arena *arena, struct dg_str input, struct dg_str donor,
                            unsigned seed, byte_mutator *mutate_bytes);

#endif
