#include "validation/checks/lost_digits.h"

enum {
    NANOSECONDS_LOST = 999
};

/* Digits are dropped towards 1970, so only a time before then can have been moved ahead. */
static bool is_near_instant(const Assertion *bound, Instant value)
{
    double ahead = (double)(bound->instant.seconds - value.seconds) * NANOSECONDS_PER_SECOND +
                   (bound->instant.nanoseconds - value.nanoseconds);
    bool splits_after_limit = (bound->kind == ASSERT_AT_MOST) != bound->is_exclusive;
    double split = ahead + (splits_after_limit ? 0.5 : -0.5);
    return split < NANOSECONDS_LOST && split > (value.seconds < 0 ? -NANOSECONDS_LOST : 0);
}

/* A sign is enough to hold a number against 0. */
static bool is_near_limit(const Assertion *bound, const Datum *value)
{
    if (datum_is_temporal(value))
        return is_near_instant(bound, value->instant);
    return datum_is_number(value) && decimal_digit_count(&bound->number.decimal) > 0;
}

static bool holds_every(const Type *type, const Type *stored)
{
    return stored->kind != TYPE_DECIMAL ||
           (type->kind == TYPE_DECIMAL && type->scale >= stored->scale &&
            (int)type->precision - type->scale >= (int)stored->precision - stored->scale);
}

static bool is_in_doubt(const Assertion *assertion, const Array *array, const Stray *found)
{
    const Type *stored = array->rounded_from;
    TypeKind wanted = array->schema->field->type->kind;
    switch (assertion->kind) {
    case ASSERT_TYPED:
        return stored->kind == TYPE_DECIMAL
                   ? wanted == TYPE_INTEGER && (stored->scale > 0 || found->is_misfit)
                   : wanted == TYPE_DATE && !found->is_misfit;
    case ASSERT_NOT_NULL:
    case ASSERT_NOT_ZONED_AS:
        return false;
    case ASSERT_AT_LEAST:
    case ASSERT_AT_MOST:
        return !found->is_misfit && is_near_limit(assertion, &found->value);
    case ASSERT_MIN_SIZE:
    case ASSERT_MAX_SIZE:
        return found->value.kind == DATUM_STRING;
    case ASSERT_FITS:
        return !holds_every(assertion->type, stored);
    default:
        return true;
    }
}

void assertion_find_doubts(const Assertion *assertion, const Array *array, Bitmap breaches,
                           Bitmap doubts)
{
    Stray found;
    for (ArrayCursor cursor = {array}; array_next(&cursor, &found);) {
        if (is_in_doubt(assertion, array, &found)) {
            bitmap_set(doubts, found.slot);
            bitmap_clear(breaches, found.slot);
        }
    }
}
