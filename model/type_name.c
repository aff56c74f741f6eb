#include "model/type_name.h"

#include <ctype.h>

#include "model/type_words.h"
#include "model/words.h"

enum {
    MOST_DEPTH = 32,
    MOST_PRECISION = 1000, /* PostgreSQL's */
};

static bool is_one_of(char character, const char *characters)
{
    return character && strchr(characters, character);
}

static bool begins_with(Str text, const char *characters)
{
    return text.length > 0 && is_one_of(text.data[0], characters);
}

static Str take(Str *rest, size_t length)
{
    Str taken = str_slice(*rest, 0, length);
    *rest = str_trim(str_skip(*rest, length));
    return taken;
}

/* Empty if no word comes next. */
static Str take_word(Str *rest)
{
    size_t length = 0;
    while (length < rest->length && !isspace((unsigned char)rest->data[length]) &&
           !is_one_of(rest->data[length], "()<>[],:="))
        length++;
    return take(rest, length);
}

/* Where the first of `stops` is that no bracket or quote encloses; else the length. */
static size_t find_outside(Str text, const char *stops)
{
    size_t depth = 0;
    char quote = 0;
    for (size_t i = 0; i < text.length; i++) {
        char character = text.data[i];
        if (quote && character == quote)
            quote = 0;
        else if (quote)
            continue;
        else if (depth == 0 && is_one_of(character, stops))
            return i;
        else if (is_one_of(character, "\"'`"))
            quote = character;
        else if (is_one_of(character, "(<["))
            depth++;
        else if (is_one_of(character, ")>]") && depth > 0)
            depth--;
    }
    return text.length;
}

/* What lies between the bracket that `rest` begins with and its partner. */
static bool take_bracketed(Str *rest, Str *inside)
{
    size_t length = find_outside(str_skip(*rest, 1), ")>]");
    if (length + 1 >= rest->length)
        return false;
    *inside = str_trim(str_slice(take(rest, length + 2), 1, length + 1));
    return true;
}

static Str take_argument(Str *rest)
{
    Str argument = str_trim(take(rest, find_outside(*rest, ",")));
    take(rest, 1);
    return argument;
}

/* The name of "a: int", "a INT" or "`a b` INT". */
static Str take_field_name(Str *rest)
{
    Str name;
    Str after;
    if (begins_with(*rest, "\"`") &&
        str_split_first(str_skip(*rest, 1), rest->data[0], &name, &after))
        *rest = str_trim(after);
    else
        name = take_word(rest);
    take(rest, begins_with(*rest, ":"));
    return name;
}

/* The type that is being read, and whether NOT NULL followed it. */
typedef struct {
    Arena *arena;
    unsigned depth;
    Type *type;
    bool is_required;
} Reading;

static bool read_type(Reading *reading, Str text);

static const Field *read_field(const Reading *outer, Str name, Str text)
{
    Reading inner = {.arena = outer->arena, .depth = outer->depth + 1};
    if (!read_type(&inner, text))
        inner.type = type_new(outer->arena, (Type){TYPE_ANY, text, .has_nuance = true});
    Field *field = field_new(outer->arena, name, inner.type);
    field->is_required = inner.is_required;
    field->is_nullable = !inner.is_required;
    return field;
}

/* Arrow gives the items of a list a name: "list<item: int32>". */
static const Field *read_items(const Reading *outer, Str text)
{
    size_t colon = find_outside(text, ":");
    take(&text, colon < text.length ? colon + 1 : 0);
    return read_field(outer, (Str){0}, text);
}

/* Members are told apart by their names, so each needs its own, and there is one list of them. */
static bool read_members(const Reading *reading, Str arguments)
{
    Type *type = reading->type;
    HashMap names = {0};
    if (type->fields.count > 0)
        return false;
    while (arguments.length > 0) {
        Str argument = take_argument(&arguments);
        Str name = take_field_name(&argument);
        if (name.length == 0 || hash_map_add(reading->arena, &names, name, type))
            return false;
        LIST_PUSH(reading->arena, &type->fields, read_field(reading, name, argument));
    }
    return true;
}

static bool read_digits(Type *type, Str arguments)
{
    Str precision = take_argument(&arguments);
    int32_t digits = 38; /* Oracle's "*" */
    int32_t scale = 0;
    if (!str_is(precision, "*") && !str_to_int32(precision, &digits))
        return false;
    if (arguments.length != 0 && !str_to_int32(arguments, &scale))
        return false;
    if (digits <= 0 || digits > MOST_PRECISION)
        return false;
    if (scale < -MOST_PRECISION || scale > MOST_PRECISION)
        return false;
    if (!str_is(precision, "*") || arguments.length > 0) {
        type->precision = (unsigned)digits;
        type->scale = scale;
    }
    return true;
}

/* SQL's digits of a second, or Arrow's "us, tz=UTC". */
static void read_unit(Type *type, Str arguments)
{
    static const char *const units[] = {
        [UNIT_DAYS] = "day",
        [UNIT_SECONDS] = "s",
        [UNIT_MILLISECONDS] = "ms millis",
        [UNIT_MICROSECONDS] = "us micros",
        [UNIT_NANOSECONDS] = "ns nanos",
    };
    Str first = take_argument(&arguments);
    int32_t digits = 0;
    type->has_nuance |= arguments.length > 0 || !word_is_among(first, "3 6 9 day s ms us ns");
    if (str_to_int32(first, &digits))
        type->unit = digits <= 3   ? UNIT_MILLISECONDS
                     : digits <= 6 ? UNIT_MICROSECONDS
                                   : UNIT_NANOSECONDS;
    for (TimeUnit unit = UNIT_DAYS; unit <= UNIT_NANOSECONDS; unit++) {
        if (!word_is_among(first, units[unit]))
            continue;
        type->unit = unit;
        type->is_counted = true;
        if (type->kind == TYPE_TIMESTAMP)
            type->zoning = arguments.length == 0 || word_is_among(arguments, "false")
                               ? ZONE_ABSENT
                               : ZONE_PRESENT;
    }
}

static bool read_arguments(Reading *reading, Str arguments)
{
    Type *type = reading->type;
    int64_t number = 0;
    switch (type->kind) {
    case TYPE_DECIMAL:
        return read_digits(type, arguments);
    case TYPE_FLOAT: /* the bits of the mantissa */
        if (type->usual_bits && str_to_int64(arguments, &number) && number > 24)
            type->usual_bits = 0;
        type->has_nuance = true;
        break;
    case TYPE_STRING:
    case TYPE_BINARY: /* "8", "8 CHAR" or "MAX" */
        if (str_to_int64(take_word(&arguments), &number) && number > 0)
            type->longest = number;
        type->has_nuance |= arguments.length > 0;
        break;
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
        read_unit(type, arguments);
        break;
    case TYPE_LIST:
        type->items = read_items(reading, take_argument(&arguments));
        break;
    case TYPE_MAP:
        if (find_outside(arguments, ",") < arguments.length)
            type->keys = read_items(reading, take_argument(&arguments));
        type->items = read_items(reading, take_argument(&arguments));
        break;
    case TYPE_STRUCT:
        return read_members(reading, arguments);
    default:
        break;
    }
    return true;
}

static bool wrap_in_list(Reading *reading)
{
    const Field *items = field_new(reading->arena, (Str){0}, reading->type);
    reading->type = type_new(
        reading->arena, (Type){TYPE_LIST, .items = items, .has_nuance = items->type->has_nuance});
    return ++reading->depth < MOST_DEPTH;
}

/* Square brackets make a list, but not in "varchar[8]", "timestamp[ms]" or "list<int>[3]". */
static bool read_brackets(Reading *reading, Str *rest)
{
    bool is_square = begins_with(*rest, "[");
    const Type *type = reading->type;
    Str inside;
    if (!take_bracketed(rest, &inside))
        return false;
    if (inside.length == 0)
        return is_square && wrap_in_list(reading);
    if (!is_square || !isdigit((unsigned char)inside.data[0]))
        return read_arguments(reading, inside);
    if ((type->kind == TYPE_STRING || type->kind == TYPE_BINARY) && type->longest == 0)
        return read_arguments(reading, inside);
    if (type->kind != TYPE_LIST && !wrap_in_list(reading))
        return false;
    reading->type->has_nuance = true; /* its size, which not every system enforces */
    return true;
}

/* One of the words after the first. */
static bool read_modifier(Reading *reading, Str *rest)
{
    Type *type = reading->type;
    Str word = take_word(rest);
    if (word_is_among(word, "unsigned") && type->kind == TYPE_INTEGER) {
        /* Only MySQL has the word, which settles the width. */
        type->bits = type_usual_bits(type);
        type->usual_bits = 0;
        type->is_unsigned = true;
    } else if (word_is_among(word, "with without") && type_is_temporal(type)) {
        type->zoning = word_is_among(word, "with") ? ZONE_PRESENT : ZONE_ABSENT;
    } else if (word_is_among(word, "not")) {
        reading->is_required = true;
    } else if (word_is_among(word, "array")) {
        return wrap_in_list(reading);
    } else if (word_is_among(word, "collate character charset comment default options")) {
        *rest = (Str){0};
        type->has_nuance = true;
    } else if (word_is_among(word, "varying")) {
        type->has_nuance = !word_is_among(type->name, "char character");
    } else if (!word_is_among(word, "precision time zone null signed")) {
        type->has_nuance = true;
        return word_is_among(word, "local unsigned zerofill identity year month day hour minute "
                                   "second to");
    }
    return true;
}

static bool read_type(Reading *reading, Str text)
{
    Str rest = text;
    Str word = take_word(&rest);
    const Type *first = type_of_word(word);
    if (!first || reading->depth >= MOST_DEPTH)
        return false;
    reading->type = type_new(reading->arena, *first);
    reading->type->name = word;
    if (word_is_among(word, "repeated") && rest.length > 0)
        reading->type->items = read_items(reading, take(&rest, rest.length));
    while (rest.length > 0) {
        if (!(begins_with(rest, "(<[") ? read_brackets(reading, &rest)
                                       : read_modifier(reading, &rest)))
            return false;
    }
    reading->type->name = text;
    return true;
}

/* Up to the next " or ". */
static Str take_choice(Str *rest)
{
    const char *next = memmem(str_data(*rest), rest->length, " or ", strlen(" or "));
    Str choice = take(rest, next ? (size_t)(next - rest->data) : rest->length);
    take_word(rest);
    return str_trim(choice);
}

/* "string or long", as `field_type_name` writes a union. */
static const Type *read_union(Arena *arena, Str name)
{
    Type type = {TYPE_UNION, name, .has_nuance = true};
    for (Str rest = name; rest.length > 0;) {
        Reading reading = {.arena = arena};
        if (!read_type(&reading, take_choice(&rest)))
            return NULL;
        LIST_PUSH(arena, &type.fields, field_new(arena, (Str){0}, reading.type));
    }
    return type.fields.count > 1 ? type_new(arena, type) : NULL;
}

const Type *type_from_name(Arena *arena, Str name)
{
    Reading reading = {.arena = arena};
    name = str_trim(name);
    return read_type(&reading, name) ? reading.type : read_union(arena, name);
}
