#include "compat/avro/compare/witness.h"

#include "base/json_writer.h"
#include "compat/avro/compare/detour.h"
#include "compat/avro/data/meaning.h"
#include "compat/avro/decoder.h"
#include "compat/avro/describe.h"
#include "compat/avro/encoder.h"
#include "compat/avro/render.h"

/* With the deepest sample inside, a witness is still JSON that readers take by default. */
enum {
    DEEPEST_WITNESS = 120
};

typedef struct {
    AvroReport *report;
    const AvroStep *step;
    Finding *finding;
    AvroValue telling;    /* the writer's value at the step */
    const AvroPath *path; /* to it */
    AvroValue record;     /* as decoded from the witness's bytes */
    Witness *witness;
} Trial;

static bool give_up(const Trial *trial, const char *reason)
{
    trial->finding->no_witness = str_from(reason);
    return false;
}

static bool give_up_sampling(const Trial *trial)
{
    if (trial->report->sampler.overflowed)
        return give_up(trial, "a record that shows this would be too large to be of use");
    return give_up(trial, "no record shows this, since the writer can write no finite record here");
}

/* The way from the top of the record to the step. */
static bool trace_path(Trial *trial)
{
    size_t depth = 0;
    const AvroPath **link = &trial->path;
    for (const AvroStep *step = trial->step; step; step = step->parent) {
        if (step->hop != AVRO_HOP_FIELD && step->hop != AVRO_HOP_ELEMENT)
            continue;
        if (++depth > DEEPEST_WITNESS)
            return give_up(trial, "a record that shows this would nest too deeply to be of use");
        AvroPath *path = ARENA_NEW(trial->report->matcher->arena, AvroPath);
        path->name = step->hop == AVRO_HOP_FIELD ? step->writer.field->name : (Str){0};
        *link = path;
        link = &path->parent;
    }
    return true;
}

/* Turns the value of a step into a field into that of its record. */
static bool enclose_in_record(const Trial *trial, const AvroStep *step, AvroValue *value)
{
    AvroReport *report = trial->report;
    const AvroField *field = step->writer.field;
    if (!avro_sample_around(&report->sampler, step->parent->writer.type, field, *value, value))
        return false;
    avro_detour_fields(&report->detour_sampler, &report->resolvers[trial->step->match_rule],
                       step->parent->reader.type, field, value);
    return true;
}

/* Turns the step's value into that of its parent, and so on up to the whole record. */
static bool enclose(const Trial *trial, AvroValue *value)
{
    AvroSampler *sampler = &trial->report->sampler;
    for (const AvroStep *step = trial->step; step->parent; step = step->parent) {
        const AvroType *outer = step->parent->writer.type;
        if (step->hop == AVRO_HOP_FIELD) {
            if (!enclose_in_record(trial, step, value))
                return false;
        } else if (step->hop == AVRO_HOP_ELEMENT)
            *value = avro_sample_holding(sampler->arena, outer, *value);
        else if (step->hop == AVRO_HOP_WRITER_BRANCH)
            *value = avro_union_value(sampler->arena, outer, *value);
    }
    return true;
}

static bool write_record(Trial *trial, const AvroValue *telling)
{
    AvroReport *report = trial->report;
    AvroSide writer = trial->step->writer;
    if (report->comparison->verdict_only || !trace_path(trial))
        return false;
    if (trial->step->unreachable)
        return give_up(trial, "Confluent's rule refuses this, but no library pairs these records");
    report->sampler.overflowed = false;
    if (telling)
        trial->telling = *telling;
    else if (!avro_sample(&report->sampler, writer.type, writer.field, &trial->telling))
        return give_up_sampling(trial);
    AvroValue record = trial->telling;
    if (!enclose(trial, &record))
        return give_up_sampling(trial);

    Error error;
    trial->witness = ARENA_NEW(report->arena, Witness);
    trial->witness->bytes = avro_encode(report->arena, &record);
    if (!avro_decode(report->arena, report->comparison->writer, trial->witness->bytes,
                     &trial->record, &error))
        return give_up(trial, "a record that shows this would be too large to be of use");
    trial->witness->record = avro_render(report->arena, &trial->record);
    return true;
}

static bool read_record(const Trial *trial, AvroMatchRule match_rule, AvroValue *read, Error *error)
{
    const AvroType *reader = avro_model(trial->report->comparison->reader)->root;
    return avro_resolve(&trial->report->resolvers[match_rule], &trial->record, reader, NULL, read,
                        error);
}

/* Reads only the telling value, or one field of it, so that no other fault gets in the way. */
static bool read_telling(const Trial *trial, AvroMatchRule match_rule, const AvroField *field,
                         AvroValue *read, Error *error)
{
    AvroResolver *resolver = &trial->report->resolvers[match_rule];
    const AvroType *reader = trial->step->reader.type;
    if (field)
        return avro_resolve_field(resolver, &trial->telling, reader, field, trial->path, read,
                                  error);
    return avro_resolve(resolver, &trial->telling, reader, trial->path, read, error);
}

static void attach_error(const Trial *trial, const Error *error)
{
    trial->witness->error = str_copy(trial->report->arena, str_from(error->message));
    trial->finding->witness = trial->witness;
}

/* Whether the record fails, and its telling value does. `error` is the value's. */
static bool fails(const Trial *trial, AvroMatchRule match_rule, const AvroField *field,
                  Error *error)
{
    AvroValue read;
    return !read_record(trial, match_rule, &read, error) &&
           !read_telling(trial, match_rule, field, &read, error);
}

void avro_witness_failure(AvroReport *report, const AvroStep *step, const AvroValue *telling,
                          const AvroField *field, Finding *finding)
{
    Trial trial = {report, step, finding};
    Error error;
    if (!write_record(&trial, telling))
        return;
    if (fails(&trial, AVRO_FIRST_MATCH, field, &error))
        attach_error(&trial, &error);
    else if (fails(&trial, AVRO_BEST_MATCH, field, &error))
        finding->no_witness = STR(AVRO_ONLY_JAVA_FAILS);
    else
        finding->no_witness = STR("Confluent's rule refuses this, but no record fails to be read");
}

/* A library that converts logical types fails on a value that is none of its own. */
static bool check_meaning(const Trial *trial, Error *error)
{
    Arena *arena = trial->report->arena;
    AvroValue read;
    TRY(read_telling(trial, trial->step->match_rule, NULL, &read, error));
    if (!read.type->logical || avro_render_meaning(arena, &read))
        return true;
    Str written = json_print(arena, avro_render(arena, &trial->telling), JSON_COMPACT);
    error_describe(error, ERROR_MALFORMED, (SourcePosition){0}, "%s is not a valid %s",
                   avro_shorten(arena, written).data, avro_describe_meaning(arena, read.type).data);
    return avro_fail_at(trial->path, error);
}

/* No record gets past another fault, so the reader's true answer is an error. It goes on to say
 * what will become of the telling value, or of its `field`, once that fault is mended. */
static void attach_masked(const Trial *trial, const AvroField *field, const Error *fault)
{
    Arena *arena = trial->report->arena;
    AvroValue read;
    Error outcome;
    if (read_telling(trial, trial->step->match_rule, field, &read, &outcome) &&
        (field || check_meaning(trial, &outcome))) {
        Str shown = json_print(arena, avro_render(arena, &read), JSON_SPACED);
        error_describe(&outcome, ERROR_MALFORMED, (SourcePosition){0}, "read as %s",
                       avro_shorten(arena, shown).data);
        avro_fail_at(field ? &(AvroPath){trial->path, field->name} : trial->path, &outcome);
    }
    trial->witness->error = str_format(arena, "%s; past that, %s", fault->message, outcome.message);
    trial->finding->witness = trial->witness;
}

static void show_misread(const Trial *trial, const AvroField *field)
{
    AvroValue read;
    Error error;
    if (!read_record(trial, trial->step->match_rule, &read, &error)) {
        attach_masked(trial, field, &error);
    } else if (!check_meaning(trial, &error)) {
        attach_error(trial, &error);
    } else {
        trial->witness->read_as = avro_render(trial->report->arena, &read);
        trial->finding->witness = trial->witness;
    }
}

void avro_witness_misread(AvroReport *report, const AvroStep *step, const AvroValue *telling,
                          Finding *finding)
{
    Trial trial = {report, step, finding};
    if (write_record(&trial, telling))
        show_misread(&trial, NULL);
}

void avro_witness_lost_field(AvroReport *report, const AvroStep *step, const AvroField *field,
                             Finding *finding)
{
    Trial trial = {report, step, finding};
    Error error;
    if (!write_record(&trial, NULL))
        return;
    if (field->default_value)
        show_misread(&trial, field);
    else if (fails(&trial, step->match_rule, field, &error))
        attach_error(&trial, &error);
    else
        finding->no_witness = STR("the record that would show this is read through another branch");
}
