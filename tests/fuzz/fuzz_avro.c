/* Avro: schemas, their comparison, and binary data. */
#include "base/json_writer.h"
#include "compat/avro/avro.h"
#include "compat/avro/decoder.h"
#include "compat/avro/defaults.h"
#include "compat/avro/encoder.h"
#include "compat/avro/render.h"
#include "compat/avro/resolver.h"
#include "tests/fuzz/schemas.h"

static AvroValue decode_own_bytes(Arena *arena, const Schema *schema, Str bytes)
{
    AvroValue value;
    Error error;
    REQUIRE(avro_decode(arena, schema, bytes, &value, &error), "our own bytes are refused: %s",
            error.message);
    return value;
}

static void check_witness(const Comparison *comparison, const Finding *finding)
{
    Arena *arena = comparison->arena;
    AvroValue value = decode_own_bytes(arena, comparison->writer, finding->witness->bytes);
    require_same(json_print(arena, finding->witness->record, JSON_COMPACT),
                 json_print(arena, avro_render(arena, &value), JSON_COMPACT), "a witness");
}

static void resolve(Arena *arena, const AvroValue *written, const Schema *reader,
                    AvroMatchRule match_rule)
{
    AvroMatcher matcher = {.arena = arena};
    AvroResolver resolver = {.arena = arena,
                             .matcher = &matcher,
                             .match_rule = match_rule,
                             .default_steps = avro_default_steps(reader)};
    AvroValue read;
    Error error = {0};
    if (avro_resolve(&resolver, written, avro_model(reader)->root, NULL, &read, &error))
        require_printable(arena, avro_render(arena, &read));
    else
        require_explained(&error);
}

/* The decoder allows a number of values for each byte, and ours may be fewer bytes than `data`. */
static void check_encoding(Arena *arena, const Schema *writer, const AvroValue *value, Str data)
{
    Str bytes = avro_encode(arena, value);
    AvroValue again;
    Error error;
    if (avro_decode(arena, writer, bytes, &again, &error))
        require_same(bytes, avro_encode(arena, &again), "the encoding");
    else
        REQUIRE(bytes.length < data.length && strstr(error.message, "more values than it has"),
                "our own bytes are refused: %s", error.message);
}

static void read_data(Arena *arena, const Schema *writer, const Schema *reader, Str data)
{
    AvroValue value;
    Error error = {0};
    if (!avro_decode(arena, writer, data, &value, &error)) {
        require_explained(&error);
        return;
    }
    require_printable(arena, avro_render(arena, &value));
    check_encoding(arena, writer, &value, data);
    for (AvroMatchRule match_rule = 0; match_rule < AVRO_MATCH_RULE_COUNT; match_rule++)
        resolve(arena, &value, reader, match_rule);
}

void fuzz(Arena *arena, Str input)
{
    static const FormatTarget target = {&avro_format, check_witness, read_data,
                                        FINDING_AMBIGUOUS_FIELD_ALIAS};
    fuzz_format(arena, &target, input);
}
