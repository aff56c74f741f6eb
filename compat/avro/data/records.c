/* Avro's records. One that was written with another schema is judged as a reader would see it. */
#include "compat/records.h"

#include "compat/avro/avro.h"
#include "compat/avro/data/datum.h"
#include "compat/avro/decoder.h"
#include "compat/avro/defaults.h"
#include "compat/avro/render.h"
#include "compat/avro/resolver.h"
#include "compat/avro/validate.h"

typedef struct {
    AvroMatcher matcher;
    AvroResolver resolver;
    const Schema *last_writer;
    bool is_last_writer_the_reader;
} Memo;

static const void *prepare(Arena *arena, const Schema *writer)
{
    (void)arena;
    return writer;
}

static bool decode(const void *writer, Arena *arena, Str payload, Message *message, Error *error)
{
    AvroValue *value = arena_alloc_raw(arena, sizeof *value);
    *message = (Message){writer, .content = value};
    return avro_decode(arena, writer, payload, value, error) || error_wrap(error, "not Avro");
}

static bool measure(const void *writer, Str bytes, bool is_last, size_t *length)
{
    (void)is_last;
    SCOPED(arena_release) Arena scratch = {0};
    AvroValue value;
    Error ignored;
    return avro_decode_prefix(&scratch, writer, bytes, &value, length, &ignored);
}

static Datum datum(Arena *arena, const Message *message)
{
    return avro_datum(arena, message->content);
}

static const Json *document(Arena *arena, const Message *message)
{
    return avro_render(arena, message->content);
}

static Memo *memo_of(Validator *validator)
{
    if (validator->memo)
        return validator->memo;
    Memo *memo = validator->memo = ARENA_NEW(validator->arena, Memo);
    memo->matcher.arena = validator->arena;
    memo->resolver = (AvroResolver){.matcher = &memo->matcher,
                                    .match_rule = AVRO_BEST_MATCH,
                                    .default_steps = avro_default_steps(validator->schema)};
    return memo;
}

static bool needs_resolving(Validator *validator, const Schema *writer)
{
    const Schema *reader = validator->schema;
    if (!writer || writer->format != reader->format)
        return false;
    Memo *memo = memo_of(validator);
    if (memo->last_writer != writer) {
        memo->last_writer = writer;
        memo->is_last_writer_the_reader =
            writer == reader || (reader->source.imports.count == 0 &&
                                 str_equal(writer->source.text, reader->source.text));
    }
    return !memo->is_last_writer_the_reader;
}

static ViolationList validate_resolved(Validator *validator, Arena *scratch,
                                       const RecordView *record)
{
    AvroResolver *resolver = &memo_of(validator)->resolver;
    resolver->arena = scratch;
    AvroValue read;
    Error error;
    bool is_read = avro_resolve(resolver, record->message.content,
                                avro_model(validator->schema)->root, NULL, &read, &error);
    ViolationList violations = {0};
    bool fits = avro_validate(scratch, validator->schema,
                              is_read ? avro_render(scratch, &read) : record->document,
                              validator->most_violations, &violations);
    if (fits && !is_read)
        LIST_PUSH(
            scratch, &violations,
            (Violation){STR(""), "resolution",
                        str_format(scratch, "cannot be read with the schema: %s", error.message)});
    return violations;
}

static ViolationList validate(Validator *validator, Arena *scratch, const RecordView *record)
{
    if (needs_resolving(validator, record->message.writer))
        return validate_resolved(validator, scratch, record);
    ViolationList violations = {0};
    (record->is_row ? avro_validate_row : avro_validate)(
        scratch, validator->schema, record->document, validator->most_violations, &violations);
    return violations;
}

const RecordFormat avro_records = {
    .binary = &(const BinaryEncoding){prepare, decode, measure, datum, document},
    .validate = validate,
};
