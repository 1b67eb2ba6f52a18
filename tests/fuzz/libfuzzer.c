/* libFuzzer's entry points. The first argument, --target=NAME, is one that it ignores. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed);
byte_mutator LLVMFuzzerMutate;

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    struct dg_str name = dg_cstr(*argc > 1 ? (*argv)[1] : NULL);

    dg_str_eat(&name, "--target=");
    for (target = fuzz_targets; target->name; target++)
        if (dg_str_is(name, target->name))
            return 0;
    fputs("the first argument must be --target= and the name of a folder in inputs/\n", stderr);
    exit(EXIT_FAILURE);
}

static struct dg_str text_of(const uint8_t *bytes, size_t size)
{
    return (struct dg_str){(const char *)bytes, size};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_run(target, text_of(bytes, size));
    return 0;
}

/* Gives the size of the result, or 0 if there is none that fits. */
static size_t mutate_values(uint8_t *out, size_t max_size, struct dg_str input, struct dg_str donor,
                            unsigned seed)
{
    struct dg_arena *arena = dg_arena_new(DG_NO_BUDGET);
    struct dg_str result = mutate_bundle(arena, input, donor, seed, LLVMFuzzerMutate);
    size_t size = result.len <= max_size ? result.len : 0;

    if (size)
        memcpy(out, result.ptr, size);
    dg_arena_free(arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed)
{
    enum { ONE_IN = 10 }; /* How often a document has its bytes changed all the same. */
    size_t changed = 0;

    if (target->reads_documents && seed % ONE_IN)
        changed = mutate_values(bytes, max_size, text_of(bytes, size), text_of(bytes, size), seed);
    return changed ? changed : LLVMFuzzerMutate(bytes, size, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed)
{
    if (!target->reads_documents)
        return 0;
    return mutate_values(out, max_size, text_of(bytes, size), text_of(donor, donor_size), seed);
}
