/* The promises of compat/format.h, which hold for every format. */
#pragma once

#include "compat/format.h"
#include "tests/fuzz/fuzz.h"

enum {
    /* For each comparison. Small, so that running out of it is explored too. */
    FUZZ_BUDGET = 20000
};

typedef struct {
    const Format *format;

    /* Fails unless the witness is valid for the writer, and fares with the reader as it says. */
    void (*check_witness)(const Comparison *comparison, const Finding *finding);

    /* Reads hostile data. `reader` may be `writer`. */
    void (*read_data)(Arena *arena, const Schema *writer, const Schema *reader, Str data);

    /* A rule by which Confluent, and so we too, can refuse a schema against itself; if any. */
    FindingRule refuses_itself;
} FormatTarget;

/* The parts are an old schema, a new one, one that both may import, and data. */
void fuzz_format(Arena *arena, const FormatTarget *target, Str input);
