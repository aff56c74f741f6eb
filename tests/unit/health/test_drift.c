/* Profiles of generated batches, and the drift that is found between them. */
#include <math.h>

#include "base/json_build.h"
#include "base/json_writer.h"
#include "health/drift.h"
#include "tests/unit/contracts/sample.h"
#include "validation/profile/profiler.h"

enum {
    ID,
    TOTAL,
    DELTA,
    QUANTITY,
    COUNTRY,
    CUSTOMER,
    COUPON,
    SALARY,
    FIELD_COUNT,
};

#define PROPERTIES                                                                                 \
    "{name: id, unique: true}, {name: total}, {name: delta}, {name: quantity}, {name: country},"   \
    "{name: customer}, {name: coupon}, {name: salary, classification: restricted}"

/* How a batch differs from the usual one. */
typedef struct {
    double volume; /* each of these is a share that is added */
    double tail;   /* to the top tenth of `total` */
    double total;  /* to all of it */
    double delta;
    double nulls;
    double customers;
    bool has_new_country;
} Shift;

typedef struct {
    Arena arena;
    const Contract *contract;
    uint64_t seed;
    double usual_size;
    double next_id;
    const Profile *latest[DRIFT_MOST_BASELINES];
    size_t count;
} Stream;

static double uniform(Stream *stream)
{
    stream->seed++;
    uint64_t bits = sketch_hash((Str){(const char *)&stream->seed, sizeof stream->seed});
    return ldexp((double)(bits >> 11) + 0.5, -53);
}

static double normal(Stream *stream)
{
    double radius = sqrt(-2 * log(uniform(stream)));
    return radius * cos(2 * M_PI * uniform(stream));
}

static Datum number(double value)
{
    return (Datum){DATUM_DECIMAL, .decimal = {llround(value * 100), -2}};
}

static Datum word(Arena *arena, const char *stem, double index)
{
    Buffer text = {.arena = arena};
    buffer_append_text(&text, stem);
    buffer_append_integer(&text, (int64_t)index);
    return datum_of_string(buffer_text(&text));
}

static void make_record(Stream *stream, Arena *arena, Shift shift, Datum *values)
{
    double score = normal(stream);
    values[ID] = number(stream->next_id++);
    values[TOTAL] =
        number(50 * (1 + shift.total) * exp(0.4 * score) * (score > 1.28 ? 1 + shift.tail : 1));
    values[DELTA] = number(normal(stream) + shift.delta);
    values[QUANTITY] = number(ceil(-log2(uniform(stream))));
    values[COUNTRY] = word(arena, "country", 8 * pow(uniform(stream), 2));
    values[CUSTOMER] = word(arena, "customer", 3000 * (1 + shift.customers) * uniform(stream));
    values[COUPON] =
        uniform(stream) < 0.3 + shift.nulls ? (Datum){DATUM_NULL} : word(arena, "coupon", 1);
    values[SALARY] = number(4711);
}

/* As it comes out of the database. */
static const Profile *make_batch(Stream *stream, Shift shift, size_t part_size)
{
    SCOPED(arena_release) Arena own = {0};
    const CheckPlan *plan =
        plan_new(&own, stream->contract, &stream->contract->objects.items[0], (StrList){0});
    Profiler *profiler = profiler_create(&own, plan);
    BatchObserver observer = profiler_observer(profiler);
    size_t size = (size_t)(stream->usual_size * (0.9 + uniform(stream) / 5) * (1 + shift.volume));
    for (size_t start = 0; start < size; start += part_size) {
        SCOPED(arena_release) Arena scratch = {0};
        Batch *batch = batch_new(&scratch, plan->root.schema, part_size);
        for (size_t i = start; i < MIN_OF(size, start + part_size); i++) {
            Datum values[FIELD_COUNT];
            make_record(stream, &scratch, shift, values);
            if (shift.has_new_country && i == 0)
                values[COUNTRY] = word(&scratch, "country", 99);
            batch_begin_row(batch);
            for (size_t field = 0; field < FIELD_COUNT; field++)
                batch_put_cell(batch, field, &values[field]);
            batch->length++;
        }
        BatchBreaches *found =
            breaches_find(plan, batch, bitmap_new(&scratch, batch->length), 0, 0);
        observer.merge(observer.context, observer.observe(observer.context, found));
    }
    Str text =
        json_print(&stream->arena, profile_json(&own, profiler_finish(profiler)), JSON_COMPACT);
    return profile_read(&stream->arena, json_reread(&stream->arena, text));
}

static void start(Stream *stream, double usual_size, const char *settings)
{
    *stream = (Stream){.usual_size = usual_size};
    stream->contract = sample_contract(&stream->arena, PROPERTIES, settings);
}

/* "total p95, volume" */
static const char *drift_of(Stream *stream, const Profile *batch)
{
    Arena *arena = &stream->arena;
    ProfileList baseline = {stream->latest, MIN_OF(stream->count, DRIFT_MOST_BASELINES)};
    JsonList drifts = json_items(
        drift_find(arena, stream->contract, &stream->contract->objects.items[0], batch, baseline));
    StrList names = {0};
    for (size_t i = 0; i < drifts.count; i++)
        LIST_PUSH(arena, &names,
                  str_trim(str_format(arena, "%.*s %.*s",
                                      STR_ARG(json_get_string(drifts.items[i], "field")),
                                      STR_ARG(json_get_string(drifts.items[i], "kind")))));
    return str_join(arena, names, STR(", ")).data;
}

static size_t count_alarms(Stream *stream, size_t batches)
{
    size_t alarms = 0;
    for (size_t i = 0; i < batches; i++) {
        const Profile *batch = make_batch(stream, (Shift){0}, 1000);
        alarms += *drift_of(stream, batch) != '\0';
        stream->latest[stream->count++ % DRIFT_MOST_BASELINES] = batch;
    }
    return alarms;
}

Test(drift, at_most_one_steady_batch_in_a_hundred_drifts)
{
    static const double sizes[] = {40, 300, 2000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Stream stream;
        start(&stream, sizes[i], "");
        size_t alarms = count_alarms(&stream, 200);
        cr_expect_leq(alarms, 2, "%zu alarms in batches of %g", alarms, sizes[i]);
        arena_release(&stream.arena);
    }
}

Test(drift, each_change_is_caught_and_named_alone)
{
    static const struct {
        Shift shift;
        const char *expected;
    } cases[] = {
        {{.tail = 0.1}, "total p95"},
        {{.volume = -0.5}, "volume"},
        {{.volume = -1}, "volume"},
        {{.volume = 1}, "volume"},
        {{.has_new_country = true}, "country newCategory"},
        {{.nulls = 0.05}, "coupon nullRate"},
        {{.customers = -0.5}, "customer cardinality"},
        {{.delta = 0.5}, "delta mean, delta p5, delta p50, delta p95"},
        {{.tail = 0.01, .volume = 0.1}, ""},
    };
    Stream stream;
    start(&stream, 10000, "");
    cr_expect_eq(count_alarms(&stream, 5), 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(drift_of(&stream, make_batch(&stream, cases[i].shift, 1000)),
                         cases[i].expected, "case %zu", i);
    arena_release(&stream.arena);
}

Test(drift, a_tenth_more_in_p95_is_caught_at_the_sizes_that_the_manual_names)
{
    static const struct {
        double size;
        Shift shift;
    } cases[] = {{2000, {.total = 0.1}}, {3000, {.tail = 0.1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stream stream;
        start(&stream, cases[i].size, "");
        count_alarms(&stream, DRIFT_MOST_BASELINES);
        size_t caught = 0;
        for (size_t j = 0; j < 30; j++) {
            const Profile *batch = make_batch(&stream, cases[i].shift, 1000);
            caught += strstr(drift_of(&stream, batch), "total p95") != NULL;
        }
        cr_expect_geq(caught, 27, "%zu of 30 in case %zu", caught, i);
        arena_release(&stream.arena);
    }
}

Test(drift, the_contract_sets_thresholds)
{
    static const struct {
        const char *settings;
        const char *expected;
    } cases[] = {
        {"", "volume, country newCategory"},
        {"{property: driftVolume, value: 70%}", "country newCategory"},
        {"{property: driftNewCategory, value: false}", "volume"},
        {"{property: drift, value: false}", ""},
        {"{property: drift, value: off}, {property: driftNullRate, value: 0}", "coupon nullRate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED(arena_release) Arena arena = {0};
        Stream stream;
        start(&stream, 500, str_format(&arena, "customProperties: [%s]", cases[i].settings).data);
        count_alarms(&stream, 1);
        Shift shift = {.volume = -0.5, .has_new_country = true};
        cr_expect_str_eq(drift_of(&stream, make_batch(&stream, shift, 1000)), cases[i].expected,
                         "%s", cases[i].settings);
        arena_release(&stream.arena);
    }
}

Test(profile, it_is_close_to_the_truth_however_the_batch_is_cut)
{
    static const size_t part_sizes[] = {333, 100000};
    for (size_t i = 0; i < COUNT_OF(part_sizes); i++) {
        Stream stream;
        start(&stream, 40000, "");
        const Profile *profile = make_batch(&stream, (Shift){0}, part_sizes[i]);
        const FieldProfile *total = profile_field(profile, STR("total"));
        double records = (double)profile->records;
        cr_expect_float_eq(total->mean, 50 * exp(0.08), 0.4);
        cr_expect_float_eq(total->variance, 2500 * exp(0.16) * expm1(0.16), 20);
        cr_expect_float_eq(total->quantiles[4].value, 50 * exp(0.4 * 1.645), 1.5);
        cr_expect_float_eq(profile_field(profile, STR("delta"))->quantiles[0].value, -1.645, 0.04);
        cr_expect_float_eq((double)profile_field(profile, STR("id"))->distinct / records, 1, 0.05);
        cr_expect_float_eq((double)profile_field(profile, STR("customer"))->distinct, 3000, 120);
        cr_expect_float_eq((double)profile_field(profile, STR("coupon"))->nulls / records, 0.3,
                           0.01);
        cr_expect_eq(profile_field(profile, STR("country"))->categories.count, 8);
        arena_release(&stream.arena);
    }
}

Test(profile, it_gives_no_record_away)
{
    Stream stream;
    start(&stream, 100, "");
    const Profile *profile = make_batch(&stream, (Shift){0}, 1000);
    Str text = json_print(&stream.arena, profile_json(&stream.arena, profile), JSON_COMPACT);
    cr_expect(str_contains(text, STR("\"salary\":{\"nulls\":0,\"distinct\":1}")), "%s", text.data);
    cr_expect(isnan(profile_field(profile, STR("id"))->mean));
    cr_expect_eq(profile_field(profile, STR("customer"))->categories.count, 0);

    stream.usual_size = 2;
    profile = make_batch(&stream, (Shift){0}, 1000);
    cr_expect(isnan(profile_field(profile, STR("total"))->mean));
    cr_expect_eq(profile_field(profile, STR("country"))->categories.count, 0);
    arena_release(&stream.arena);
}
