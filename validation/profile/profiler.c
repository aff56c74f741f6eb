#include "validation/profile/profiler.h"

#include <math.h>

#include "base/json_build.h"
#include "validation/profile/figures.h"

enum {
    FEWEST_NUMBERS = 20,
    FEWEST_IN_MEAN_CATEGORY = 3,
    TOP_CATEGORIES = 10,
};

typedef struct {
    int64_t nulls;
    int64_t values;

    /* Each is made for the first value that goes into it. */
    DistinctSketch *distinct;
    NumberSketch *numbers;
    CategorySketch *categories;
} FieldSketch;

typedef struct {
    Arena *arena;
    int64_t records;
    FieldSketch *fields;
} Sketches;

struct Profiler {
    const CheckPlan *plan;
    size_t field_count;
    Sketches whole;
};

Profiler *profiler_create(Arena *arena, const CheckPlan *plan)
{
    size_t count = MIN_OF(plan->fields.count, PROFILE_MOST_FIELDS);
    Profiler *profiler = ARENA_NEW(arena, Profiler);
    *profiler = (Profiler){plan, count, {arena, 0, ARENA_ARRAY(arena, FieldSketch, count)}};
    return profiler;
}

static bool may_describe_values(const PlanNode *node)
{
    const ContractProperty *property = node->property;
    return !node->has_secrets && !property->unique && property->relationships.count == 0 &&
           !(property->primary_key && property->primary_key_position <= 1);
}

static DistinctSketch *distinct_of(Arena *arena, FieldSketch *sketch)
{
    if (!sketch->distinct)
        sketch->distinct = ARENA_NEW(arena, DistinctSketch);
    return sketch->distinct;
}

static NumberSketch *numbers_of(Arena *arena, FieldSketch *sketch)
{
    if (!sketch->numbers)
        sketch->numbers = ARENA_NEW(arena, NumberSketch);
    return sketch->numbers;
}

static CategorySketch *categories_of(Arena *arena, FieldSketch *sketch)
{
    if (!sketch->categories)
        sketch->categories = ARENA_NEW(arena, CategorySketch);
    return sketch->categories;
}

static void observe_text(Arena *arena, FieldSketch *sketch, Str text, bool describe)
{
    uint64_t hash = sketch_hash(text);
    distinct_add(distinct_of(arena, sketch), hash);
    if (describe)
        categories_add(arena, categories_of(arena, sketch), (Category){text, 1}, hash);
}

/* Past 2^53 a double no longer tells integers apart, but their digits do. */
static void observe_number(Arena *arena, FieldSketch *sketch, const Datum *value, bool describe)
{
    NumberText room;
    double number = number_to_double(value);
    if (!isfinite(number))
        return;
    Str identity = {(const char *)&number, sizeof number};
    distinct_add(distinct_of(arena, sketch),
                 sketch_hash(fabs(number) < 0x1p53 ? identity : number_text(value, &room)));
    if (describe)
        numbers_add(arena, numbers_of(arena, sketch), number);
}

/* How many different times a batch has says nothing about it, so those are only counted. */
static void observe_array(Arena *arena, FieldSketch *sketch, const Array *array, bool describe)
{
    Stray found;
    if (array->rounded_from)
        return;
    for (ArrayCursor cursor = {array}; array_next(&cursor, &found);) {
        const Datum *value = &found.value;
        if (found.is_misfit || datum_is_temporal(value))
            continue;
        sketch->values++;
        if (datum_is_number(value))
            observe_number(arena, sketch, value, describe);
        else if (value->kind < DATUM_LIST)
            observe_text(arena, sketch, datum_text(arena, value),
                         describe && value->kind != DATUM_BINARY);
    }
}

static void *observe(const void *context, const BatchBreaches *found)
{
    const Profiler *profiler = context;
    Arena *arena = found->batch->arena;
    Sketches *part = ARENA_NEW(arena, Sketches);
    *part = (Sketches){arena, (int64_t)found->well_formed,
                       ARENA_ARRAY(arena, FieldSketch, profiler->field_count)};
    for (size_t i = 0; i < profiler->field_count; i++) {
        const Array *array = found->fields[i];
        part->fields[i].nulls = part->records - (int64_t)array_count_present(array);
        observe_array(arena, &part->fields[i], array,
                      may_describe_values(profiler->plan->fields.items[i]));
    }
    return part;
}

static void merge_field(Arena *arena, FieldSketch *sketch, const FieldSketch *other)
{
    sketch->nulls += other->nulls;
    sketch->values += other->values;
    if (other->distinct)
        distinct_merge(distinct_of(arena, sketch), other->distinct);
    if (other->numbers)
        numbers_merge(arena, numbers_of(arena, sketch), other->numbers);
    if (other->categories)
        categories_merge(arena, categories_of(arena, sketch), other->categories);
}

static void merge(void *context, void *observed)
{
    Profiler *profiler = context;
    Sketches *whole = &profiler->whole;
    const Sketches *part = observed;
    whole->records += part->records;
    for (size_t i = 0; i < profiler->field_count; i++)
        merge_field(whole->arena, &whole->fields[i], &part->fields[i]);
}

BatchObserver profiler_observer(Profiler *profiler)
{
    return (BatchObserver){profiler, observe, merge};
}

/* How many values fall below the source's quantile is binomial, whatever their distribution. So
 * the bounds are the values at the ranks that chance can reach. */
static Quantile quantile_of(const NumberSketch *numbers, const QuantileKind *kind)
{
    double rank = kind->fraction * (double)numbers->count;
    double reach = PROFILE_CHANCE * sqrt(rank * (1 - kind->fraction));
    Quantile quantile = {numbers_at_rank(numbers, (int64_t)ceil(rank)), NAN, NAN};
    if (kind->is_watched) {
        quantile.lowest = numbers_at_rank(numbers, (int64_t)floor(rank - reach));
        quantile.highest = numbers_at_rank(numbers, (int64_t)ceil(rank + reach) + 1);
    }
    return quantile;
}

static void describe_numbers(FieldProfile *field, const NumberSketch *numbers)
{
    field->mean = numbers->mean;
    field->variance = numbers->squares / (double)(numbers->count - 1);
    for (size_t i = 0; i < PROFILE_QUANTILE_COUNT; i++)
        field->quantiles[i] = quantile_of(numbers, &profile_quantiles[i]);
}

static int commonest_first(const void *left_item, const void *right_item)
{
    const Category *left = left_item;
    const Category *right = right_item;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return str_compare(left->value, right->value);
}

static void describe_categories(Arena *arena, FieldProfile *field, const FieldSketch *sketch)
{
    CategoryList list = sketch->categories->list;
    field->distinct = (int64_t)list.count;
    if (sketch->values < FEWEST_IN_MEAN_CATEGORY * field->distinct)
        return;
    list.items = arena_copy(arena, list.items, list.count * sizeof *list.items);
    list.capacity = list.count;
    list_sort(list.items, list.count, sizeof *list.items, commonest_first);
    if (list.count > PROFILE_MOST_CATEGORIES)
        list.count = TOP_CATEGORIES;
    field->categories = list;
}

static FieldProfile describe(Arena *arena, Str name, const FieldSketch *sketch)
{
    FieldProfile field = field_profile_new(name);
    field.nulls = sketch->nulls;
    if (sketch->distinct) {
        int64_t estimate = distinct_estimate(sketch->distinct);
        field.distinct = MIN_OF(estimate, sketch->values);
    }
    if (sketch->numbers && sketch->numbers->count >= FEWEST_NUMBERS)
        describe_numbers(&field, sketch->numbers);
    if (sketch->categories && !sketch->categories->gave_up && !sketch->numbers)
        describe_categories(arena, &field, sketch);
    return field;
}

const Profile *profiler_finish(const Profiler *profiler)
{
    const Sketches *whole = &profiler->whole;
    Profile *profile = ARENA_NEW(whole->arena, Profile);
    profile->records = whole->records;
    for (size_t i = 0; i < profiler->field_count; i++) {
        Str name = profiler->plan->fields.items[i]->label;
        LIST_PUSH(whole->arena, &profile->fields, describe(whole->arena, name, &whole->fields[i]));
    }
    return profile;
}

const Json *profiler_json(Arena *arena, const Profiler *profiler)
{
    Json *fields = json_new_array(arena);
    for (size_t i = 0; i < profiler->field_count; i++) {
        const FieldSketch *sketch = &profiler->whole.fields[i];
        Json *field = json_new_object(arena);
        json_put_integer(arena, field, "nulls", sketch->nulls);
        json_put_integer(arena, field, "values", sketch->values);
        json_put(arena, field, "distinct",
                 sketch->distinct ? distinct_json(arena, sketch->distinct) : NULL);
        json_put(arena, field, "numbers",
                 sketch->numbers ? numbers_json(arena, sketch->numbers) : NULL);
        json_put(arena, field, "categories",
                 sketch->categories ? categories_json(arena, sketch->categories) : NULL);
        json_append(arena, fields, field);
    }
    Json *json = json_new_object(arena);
    json_put_integer(arena, json, "records", profiler->whole.records);
    json_put(arena, json, "fields", fields);
    return json;
}

static bool add_field_json(Arena *arena, FieldSketch *sketch, const Json *json)
{
    const Json *distinct = json_get(json, "distinct");
    const Json *numbers = json_get(json, "numbers");
    const Json *categories = json_get(json, "categories");
    if (figure_count(json, "nulls") < 0 || figure_count(json, "values") < 0)
        return false;
    sketch->nulls += figure_count(json, "nulls");
    sketch->values += figure_count(json, "values");
    return (!distinct || distinct_add_json(distinct_of(arena, sketch), distinct)) &&
           (!numbers || numbers_add_json(arena, numbers_of(arena, sketch), numbers)) &&
           (!categories || categories_add_json(arena, categories_of(arena, sketch), categories));
}

bool profiler_add_json(Profiler *profiler, const Json *json)
{
    Sketches *whole = &profiler->whole;
    JsonList fields = json_items(json_get(json, "fields"));
    if (fields.count != profiler->field_count || figure_count(json, "records") < 0)
        return false;
    whole->records += figure_count(json, "records");
    for (size_t i = 0; i < fields.count; i++) {
        if (!add_field_json(whole->arena, &whole->fields[i], fields.items[i]))
            return false;
    }
    return true;
}
