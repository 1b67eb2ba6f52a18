/* sieve.h: which of some dozens of words a text has, in one pass over it. */
#ifndef DG_SIEVE_H
#define DG_SIEVE_H

#include "analysis/base/str.h"

enum { DG_SIEVE_SLOTS = 1 << 14 };

/* A zeroed one has no words. */
struct dg_sieve {
    struct DG_VEC(struct dg_sought) words;
    uint8_t starts[DG_SIEVE_SLOTS]; /* Set for the hash of each word's first three bytes. */
};

struct dg_sought {
    struct dg_str word;
    unsigned bits;
};

/* The words, which it borrows, end with NULL and have three bytes or more. words may be NULL. */
void dg_sieve_add(struct dg_sieve *sieve, struct dg_arena *arena, const char *const *words,
                  unsigned bits);

/* The bits of all the words that the text has. */
unsigned dg_sieve_sift(const struct dg_sieve *sieve, struct dg_str text);

#endif
