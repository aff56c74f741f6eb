#include "compat/avro/compare/misreads.h"

#include "base/json_writer.h"
#include "compat/avro/compare/witness.h"
#include "compat/avro/data/decimal.h"
#include "compat/avro/data/default_value.h"
#include "compat/avro/data/meaning.h"
#include "compat/avro/describe.h"
#include "compat/avro/logical.h"
#include "compat/avro/render.h"
#include "model/decimal.h"

typedef enum {
    MISREAD_NONE,
    MISREAD_SCALE,
    MISREAD_PRECISION,
    MISREAD_UNIT,
    MISREAD_ZONE,
    MISREAD_MEANING,
    MISREAD_ROUNDED,
    MISREAD_TEXT,
    MISREAD_UUID,
} Misread;

static const struct {
    FindingRule rule;
    const char *cause;
    const char *way_on; /* follows "keep the old type, " */
} misreads[] = {
    [MISREAD_SCALE] = {FINDING_DECIMAL_SCALE_CHANGED, "the digits are not rescaled",
                       "and put values of the new scale in a new field with a default"},
    [MISREAD_PRECISION] = {FINDING_DECIMAL_PRECISION_REDUCED,
                           "libraries round or refuse a value with too many digits",
                           "unless no value has more digits than the smaller precision"},
    [MISREAD_UNIT] = {FINDING_TIME_UNIT_CHANGED, "the count is not converted to the other unit",
                      "and put times in the new unit in a new field with a default"},
    [MISREAD_ZONE] = {FINDING_TIME_ZONE_CHANGED,
                      "one is an instant and the other a time in no zone",
                      "unless every local time is in UTC"},
    [MISREAD_MEANING] = {FINDING_LOGICAL_TYPE_CHANGED, "what is stored is not converted",
                         "and put values of the new type in a new field with a default"},
    [MISREAD_ROUNDED] = {FINDING_NUMBER_ROUNDED, "large numbers are rounded",
                         "unless no value is ever that large"},
    [MISREAD_TEXT] = {FINDING_BYTES_READ_AS_STRING,
                      "libraries garble or refuse bytes that are not UTF-8",
                      "unless every value is UTF-8 text"},
    [MISREAD_UUID] = {FINDING_STRING_READ_AS_UUID,
                      "libraries that convert UUIDs refuse any other string",
                      "unless every value is a UUID"},
};

static bool is_timestamp(AvroMeaning meaning)
{
    return meaning == AVRO_MEANS_TIMESTAMP || meaning == AVRO_MEANS_LOCAL_TIMESTAMP;
}

static bool is_decimal(AvroMeaning meaning)
{
    return meaning == AVRO_MEANS_DECIMAL || meaning == AVRO_MEANS_BIG_DECIMAL;
}

static Misread between_times(const AvroLogicalType *written, const AvroLogicalType *read)
{
    if (written == read)
        return MISREAD_NONE;
    if (written->meaning != read->meaning &&
        !(is_timestamp(written->meaning) && is_timestamp(read->meaning)))
        return MISREAD_MEANING;
    return written->ticks_per_second == read->ticks_per_second ? MISREAD_ZONE : MISREAD_UNIT;
}

/* A number that only gains or loses a meaning, as a long that becomes a timestamp, is kept. */
static Misread classify(const AvroType *writer, const AvroType *reader)
{
    AvroMeaning written = avro_meaning(writer);
    AvroMeaning read = avro_meaning(reader);
    if (avro_is_temporal(writer) && avro_is_temporal(reader))
        return between_times(writer->logical, reader->logical);
    if (is_decimal(written) && written == read) {
        if (writer->scale != reader->scale)
            return MISREAD_SCALE;
        return reader->precision < writer->precision ? MISREAD_PRECISION : MISREAD_NONE;
    }
    if (is_decimal(written) || is_decimal(read))
        return MISREAD_MEANING;
    if (avro_is_temporal(writer) && avro_is_floating(reader))
        return MISREAD_MEANING;
    if (writer->kind == AVRO_KIND_LONG
            ? avro_is_floating(reader)
            : writer->kind == AVRO_KIND_INT && reader->kind == AVRO_KIND_FLOAT)
        return MISREAD_ROUNDED;
    if (writer->kind == AVRO_KIND_BYTES && reader->kind == AVRO_KIND_STRING)
        return MISREAD_TEXT;
    bool becomes_uuid = read == AVRO_MEANS_UUID && written != AVRO_MEANS_UUID;
    return becomes_uuid && reader->kind == AVRO_KIND_STRING ? MISREAD_UUID : MISREAD_NONE;
}

/* One digit more than the reader's precision, and none of them zero. */
static bool too_many_digits(Arena *arena, const AvroType *reader, AvroValue *value)
{
    size_t count = (size_t)reader->precision + 1;
    if (count > 2 * (size_t)DECIMAL_LONGEST_UNSCALED)
        return false;
    char *digits = arena_alloc_raw(arena, count);
    for (size_t i = 0; i < count; i++)
        digits[i] = (char)('1' + i % 9);
    size_t size = value->type->kind == AVRO_KIND_FIXED ? value->type->size : 0;
    value->bytes = avro_decimal_bytes(arena, (Str){digits, count}, size);
    return true;
}

/* A value that is misread. For most kinds, an ordinary one is. */
static bool telling_value(AvroReport *report, const AvroStep *step, Misread misread,
                          AvroValue *value)
{
    if (!avro_sample(&report->sampler, step->writer.type, step->writer.field, value))
        return false;
    if (misread == MISREAD_PRECISION)
        return too_many_digits(report->arena, step->reader.type, value);
    if (misread == MISREAD_ROUNDED) /* the first integer that the type cannot hold */
        value->integer = (INT64_C(1) << (value->type->kind == AVRO_KIND_INT ? 24 : 53)) + 1;
    if (misread == MISREAD_TEXT)
        value->bytes = STR("\xFF\xFE");

    return true;
}

static const char *shown(Arena *arena, const AvroValue *value)
{
    return avro_shorten(arena, json_print(arena, avro_render(arena, value), JSON_COMPACT)).data;
}

/* ", so 123.45 is read as 1.2345" */
static const char *example(AvroReport *report, const AvroStep *step, const AvroValue *written)
{
    Arena *arena = report->arena;
    AvroValue read;
    Error error;
    if (!avro_resolve(&report->resolvers[step->match_rule], written, step->reader.type, NULL, &read,
                      &error))
        return "";
    if (read.type->logical && !avro_render_meaning(arena, &read))
        return str_format(arena, ", and %s does not fit", shown(arena, written)).data;
    return str_format(arena, ", so %s is read as %s", shown(arena, written), shown(arena, &read))
        .data;
}

/* A logical type that is not valid counts as none, which its author will not expect. */
static const char *ignored_meaning(Arena *arena, const AvroType *type)
{
    Str name = json_get_string(type->properties, "logicalType");
    if (type->logical || !name.data)
        return "";
    const char *why = "it is unknown, or not for this type";
    if (str_is(name, "decimal") && (type->kind == AVRO_KIND_BYTES || type->kind == AVRO_KIND_FIXED))
        why = "precision and scale must be plain integers, and fit each other and the size";
    return str_format(arena, " (its logicalType \"%s\" is ignored: %s)",
                      avro_shorten(arena, name).data, why)
        .data;
}

void avro_check_scalars(AvroReport *report, const AvroStep *step)
{
    Misread misread = classify(step->writer.type, step->reader.type);
    if (misread == MISREAD_NONE || !comparison_wants(report->comparison, SEVERITY_WARNING))
        return;
    Arena *arena = report->arena;
    const char *written = avro_describe_meaning(arena, step->writer.type).data;
    const char *read = avro_describe_meaning(arena, step->reader.type).data;
    AvroValue telling;
    bool has_example = telling_value(report, step, misread, &telling);

    Finding finding = avro_finding_at(report, step, misreads[misread].rule);
    finding.severity = SEVERITY_WARNING;
    finding.message =
        str_format(arena, "%s is %s in %s%s but %s in %s%s: %s%s", avro_subject(report, step),
                   written, report->writer_name, ignored_meaning(arena, step->writer.type), read,
                   report->reader_name, ignored_meaning(arena, step->reader.type),
                   misreads[misread].cause, has_example ? example(report, step, &telling) : "");
    finding.fix = str_format(arena, "keep %s, %s", report->reader_is_new ? written : read,
                             misreads[misread].way_on);
    if (has_example)
        avro_witness_misread(report, step, &telling, &finding);
    else
        finding.no_witness = STR("a record that shows this would be too large to be of use");
    avro_report_add(report, step, finding);
}

void avro_check_default(AvroReport *report, const AvroStep *step, const AvroField *field)
{
    Arena *arena = report->arena;
    int64_t *steps = &report->resolvers[step->match_rule].default_steps;
    AvroValue value;
    if (!comparison_wants(report->comparison, SEVERITY_WARNING) ||
        avro_default_value(report->matcher->arena, field, steps, &value) || *steps < 0)
        return;
    Finding finding = avro_finding_at(report, step, FINDING_UNUSABLE_DEFAULT);
    finding.severity = SEVERITY_WARNING;
    avro_point_at_field(report, step, field, NULL, &finding);
    finding.in_reader.position = field->default_value->position;
    finding.message = str_format(
        arena, "%s does not write field \"%s\", and its default in %s, %s, is not a value of %s",
        report->writer_name, finding.path.data, report->reader_name,
        avro_shorten(arena, json_print(arena, field->default_value, JSON_COMPACT)).data,
        avro_describe_briefly(arena, field->type).data);
    finding.fix = avro_fix(report, STR("make the default a value of the field's type"),
                           STR("keep the field until every reader has a default that works"));
    avro_witness_failure(report, step, NULL, field, &finding);
    avro_report_add(report, step, finding);
}
