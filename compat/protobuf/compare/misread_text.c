#include "compat/protobuf/compare/misread_text.h"

#include <inttypes.h>

#include "compat/protobuf/compare/names.h"
#include "compat/protobuf/compare/phrase.h"

#define SYMBOL "{subject} can be {value} in {writer}"
#define KEEP_SYMBOL                                                                                \
    "keep that value in {old_type}; mark it `[deprecated = true]` if it is no longer used"
#define UPGRADE_FIRST "write the new value only once every reader knows it"
#define ZERO_IS_SILENT "zero is not written, so no bytes show it"
#define OLDER_RECORDS                                                                              \
    "{writer} does not write that number: it is in older records, and those that are passed on"

static const Phrasing phrasings[MISREAD_KIND_COUNT] = {
    [MISREAD_ENCODING] =
        {
            .rule = FINDING_FIELD_ENCODING_CHANGED,
            .message = PHRASE_TYPES ", which are encoded differently",
            .fix = PHRASE_KEEP_TYPE,
        },
    [MISREAD_NARROWED] =
        {
            .rule = FINDING_INTEGER_NARROWED,
            .message = PHRASE_TYPES ", which cannot hold a value such as {value} and silently "
                                    "reads another",
            .fix = PHRASE_KEEP_TYPE,
            .forward_fix = "keep \"{old_name}\" as {old_type}, or write larger values only once "
                           "every reader has the {new_type}",
        },
    [MISREAD_SIGN] =
        {
            .rule = FINDING_INTEGER_SIGN_CHANGED,
            .message = PHRASE_TYPES ", which reads a value such as {value} with the other sign",
            .fix = PHRASE_KEEP_TYPE,
        },
    [MISREAD_BYTES_AS_STRING] =
        {
            .rule = FINDING_BYTES_READ_AS_STRING,
            .message = PHRASE_TYPES ", which rejects the whole record if the bytes are not UTF-8",
            .fix = PHRASE_KEEP_TYPE,
        },
    [MISREAD_BYTES_AS_UNCHECKED_STRING] =
        {
            .rule = FINDING_BYTES_READ_AS_STRING,
            .message = PHRASE_TYPES ", which garbles bytes that are not UTF-8",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = "{reader} does not check strings, so the outcome depends on the library: "
                          "Java replaces such bytes, and C++ passes them on",
        },
    [MISREAD_UNCHECKED_AS_CHECKED] =
        {
            .rule = FINDING_UTF8_VALIDATION_ADDED,
            .message = "{subject} can hold any bytes in {writer}, but {reader} rejects the whole "
                       "record if they are not UTF-8",
            .fix = "set `features.utf8_validation = NONE` on \"{new_name}\", unless every record "
                   "is known to contain UTF-8",
            .forward_fix = "set `features.utf8_validation = VERIFY` on \"{new_name}\"",
        },
    [MISREAD_ZERO_AS_UNSET] =
        {
            .rule = FINDING_PRESENCE_CHANGED,
            .message = "{subject} can be set to zero or empty in {writer}, which {reader} cannot "
                       "tell from unset, since its presence there is implicit",
            .fix = "give \"{new_name}\" explicit presence, as in {old}",
            .forward_fix = "set `features.field_presence = IMPLICIT` on \"{new_name}\", or rely on "
                           "its presence only once every reader has it",
        },
    [MISREAD_ZERO_AS_DEFAULT] =
        {
            .rule = FINDING_PRESENCE_CHANGED,
            .message = "{subject} has implicit presence in {writer}, which leaves out zero or "
                       "empty, so {reader} reads that as its default, which is another value",
            .fix = "let \"{new_name}\" default to zero or empty",
            .forward_fix = "give \"{new_name}\" explicit presence, as in {old}",
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_ENUM_CLOSED] =
        {
            .rule = FINDING_ENUM_CLOSED,
            .message = "{subject} can hold a number without a name in {writer}, such as {value}, "
                       "which {reader} drops, since {reader_type} is closed there",
            .fix = "keep {new_type} open, as in {old}",
            .forward_fix = "keep {new_type} closed, as in {old}, or write only its named values",
        },
    [MISREAD_INTEGER_AS_OPEN_ENUM] =
        {
            .rule = FINDING_INTEGER_READ_AS_ENUM,
            .message = PHRASE_TYPES ", which gives each number a meaning, or finds it unrecognized",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_INTEGER_AS_CLOSED_ENUM] =
        {
            .rule = FINDING_INTEGER_READ_AS_ENUM,
            .message = PHRASE_TYPES ", which drops a number that it does not name, such as {value}",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_SYMBOL_RENUMBERED] =
        {
            .rule = FINDING_ENUM_VALUE_RENUMBERED,
            .message = SYMBOL ", but {reader} has {other}, and {effect}",
            .fix = "give each value of {new_type} the number that it has in {old}, and new values "
                   "unused ones",
            .no_witness = "the bytes decode alike, since zero is not written and an alias reads as "
                          "the first name of its number",
        },
    [MISREAD_SYMBOL_UNKNOWN] =
        {
            .rule = FINDING_ENUM_VALUE_UNKNOWN,
            .message =
                SYMBOL ", for which {reader_type} has no name in {reader}, so it reads as an "
                       "unrecognized number",
            .fix = KEEP_SYMBOL,
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_SYMBOL_DROPPED] =
        {
            .rule = FINDING_ENUM_VALUE_UNKNOWN,
            .message =
                SYMBOL ", for which {reader_type} has no name in {reader}, where it is closed, "
                       "so the value is dropped",
            .fix = KEEP_SYMBOL,
            .forward_fix = UPGRADE_FIRST,
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_SYMBOL_RESERVED] =
        {
            .rule = FINDING_RESERVED_NUMBER_REUSED,
            .message = "{subject} can be {other} in {reader}, but {writer} reserves that number, "
                       "which once meant something else",
            .fix = "keep the number reserved, and give the value an unused one",
            .no_witness = OLDER_RECORDS,
        },
    [MISREAD_ENUM_REPLACED] =
        {
            .rule = FINDING_ENUM_TYPE_CHANGED,
            .message = PHRASE_TYPES ", another enum, so {value} reads as {other}",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = ZERO_IS_SILENT,
        },
    [MISREAD_LIST_AS_SINGLE] =
        {
            .rule = FINDING_REPEATED_READ_AS_SINGLE,
            .message = PHRASE_TYPES ", which {effect}",
            .fix = PHRASE_KEEP_TYPE,
        },
    [MISREAD_PACKED_AS_SINGLE] =
        {
            .rule = FINDING_REPEATED_READ_AS_SINGLE,
            .message = PHRASE_TYPES ", which drops the whole list, since it is packed",
            .fix = PHRASE_KEEP_TYPE,
        },
    [MISREAD_FIELD_RENUMBERED] =
        {
            .rule = FINDING_FIELD_RENUMBERED,
            .message = "{subject} has number {writer_number} in {writer} and {reader_number} in "
                       "{reader}, so its value {effect}",
            .fix =
                "give \"{writer_name}\" its number {old_number} back, and new fields unused ones",
        },
    [MISREAD_NUMBER_REUSED] =
        {
            .rule = FINDING_FIELD_NUMBER_REUSED,
            .message = "number {writer_number} is {subject} ({writer_type}) in {writer} and "
                       "\"{reader_name}\" ({reader_type}) in {reader}, so one's value arrives in "
                       "the other",
            .fix = "reserve number {old_number}, and give \"{new_name}\" an unused one",
        },
    [MISREAD_NUMBER_RESERVED] =
        {
            .rule = FINDING_RESERVED_NUMBER_REUSED,
            .message = "{subject} has number {reader_number} in {reader}, but {writer} reserves "
                       "that number, which once meant something else",
            .fix = "keep number {reader_number} reserved, and give \"{reader_name}\" an unused one",
            .no_witness = OLDER_RECORDS,
        },
    [MISREAD_ONEOF_COLLISION] =
        {
            .rule = FINDING_ONEOF_FIELDS_COLLIDE,
            .message = "{subject} and field \"{other}\" can both be set in {writer}, but share "
                       "oneof \"{value}\" in {reader}, which keeps only the last",
            .fix = "keep \"{writer_name}\" and \"{other}\" apart, as in {old}",
            .forward_fix = "keep \"{writer_name}\" and \"{other}\" in one oneof, as in {old}",
        },
    [MISREAD_REQUIRED_MISSING] =
        {
            .rule = FINDING_REQUIRED_FIELD_MAY_BE_MISSING,
            .message = "{subject} is required in {reader}, which rejects any record without it, "
                       "and {writer} {effect}",
            .fix = "make \"{reader_name}\" optional",
            .forward_fix = "keep \"{reader_name}\" as a required field with number {reader_number}",
        },
};

static Str name_in_text(const WireField *field)
{
    return field->kind == PROTO_GROUP ? field->name : field->declaration->name;
}

static PhraseSide side_of(Arena *arena, const Schema *schema, const WireField *field)
{
    if (!field)
        return (PhraseSide){0};
    return (PhraseSide){.name = name_in_text(field),
                        .type = proto_field_type_text(arena, schema, field->declaration),
                        .number = str_format(arena, "%d", field->number)};
}

static SchemaPlace place_of(const WireType *message, const WireField *field)
{
    if (field)
        return proto_place(field->file, field->declaration->position);
    const ProtoType *definition = message->definition;
    return definition ? proto_place(definition->file, definition->position) : (SchemaPlace){0};
}

/* A misread in a map's entry is told as one of the map. */
static Misread as_declared(const Misread *misread)
{
    Misread declared = *misread;
    const MessagePair *pair = misread->pair;
    if (pair->writer->is_map_entry || pair->reader->is_map_entry) {
        const PairLink *link = pair->outer_links.items[0];
        declared.pair = link->outer;
        declared.writer = link->writer;
        declared.reader = link->reader;
    }
    return declared;
}

static Str path_of(const Comparison *comparison, const Misread *misread)
{
    const WireField *field = misread->writer ? misread->writer : misread->reader;
    const WireType *message = misread->writer ? misread->pair->writer : misread->pair->reader;
    if (!message->definition)
        return field->declaration->name;
    return proto_member_path(comparison->arena,
                             misread->writer ? comparison->writer : comparison->reader,
                             message->definition, field->declaration->name);
}

static Str symbol_text(Arena *arena, const ProtoEnumValue *symbol)
{
    return str_format(arena, "%.*s = %d", STR_ARG(proto_shortened(symbol->name)), symbol->number);
}

static Str value_text(Arena *arena, const Misread *misread)
{
    if (misread->kind == MISREAD_ONEOF_COLLISION)
        return proto_shortened(misread->reader->declaration->oneof->name);
    if (misread->writer_symbol)
        return symbol_text(arena, misread->writer_symbol);
    if (misread->has_value && wire_kind(misread->writer->kind)->is_signed)
        return str_format(arena, "%" PRId64, (int64_t)misread->value);
    return str_format(arena, "%" PRIu64, misread->value);
}

static Str other_text(Arena *arena, const Misread *misread)
{
    if (misread->reader_symbol)
        return symbol_text(arena, misread->reader_symbol);
    return misread->other ? name_in_text(misread->other) : (Str){0};
}

static Str renumbered_symbol_effect(Arena *arena, const Misread *misread)
{
    int32_t number = misread->writer_symbol->number;
    const ProtoEnumValue *read_as = wire_find_enum_value(misread->reader->type, number);
    if (read_as)
        return str_format(arena, "reads %d as %.*s", number,
                          STR_ARG(proto_shortened(read_as->name)));
    return str_format(arena, "has no name for %d", number);
}

static Str effect_text(Arena *arena, const Misread *misread)
{
    switch (misread->kind) {
    case MISREAD_SYMBOL_RENUMBERED:
        return renumbered_symbol_effect(arena, misread);
    case MISREAD_LIST_AS_SINGLE:
        return wire_holds_message(misread->reader) ? STR("merges all the items into one")
                                                   : STR("keeps only the last item");
    case MISREAD_FIELD_RENUMBERED:
        if (!misread->reader)
            return STR("is dropped");
        return str_format(arena, "is taken for \"%.*s\"", STR_ARG(misread->reader->name));
    case MISREAD_REQUIRED_MISSING:
        return misread->writer ? STR("can leave it out") : STR("never writes it");
    default:
        return (Str){0};
    }
}

static SchemaPlace symbol_place(const WireField *field, const ProtoEnumValue *symbol)
{
    const ProtoType *enumeration = field->type->definition;
    return proto_place(enumeration->file, symbol ? symbol->position : enumeration->position);
}

/* Points at the enum's values, and speaks of the enum rather than of the field's whole type. */
static void turn_to_enum(const Comparison *comparison, const Misread *misread, Finding *finding,
                         PhraseBlanks *blanks)
{
    finding->in_writer = symbol_place(misread->writer, misread->writer_symbol);
    finding->in_reader = symbol_place(misread->reader, misread->reader_symbol);
    blanks->writer.type = proto_type_path(comparison->writer, misread->writer->type->definition);
    blanks->reader.type = proto_type_path(comparison->reader, misread->reader->type->definition);
}

Finding proto_describe_misread(const Comparison *comparison, const Misread *misread)
{
    Arena *arena = comparison->arena;
    Misread declared = as_declared(misread);
    if (misread->kind == MISREAD_FIELD_RENUMBERED && declared.pair == misread->pair)
        declared.reader = misread->other;
    Finding finding = {
        .severity = SEVERITY_WARNING,
        .path = path_of(comparison, &declared),
        .in_writer = place_of(declared.pair->writer, declared.writer),
        .in_reader = place_of(declared.pair->reader, declared.reader),
    };
    PhraseBlanks blanks = {
        .writer = side_of(arena, comparison->writer, declared.writer),
        .reader = side_of(arena, comparison->reader, declared.reader),
        .subject = str_format(arena, "field \"%.*s\"", STR_ARG(finding.path)),
        .other = other_text(arena, misread),
        .value = value_text(arena, misread),
        .effect = effect_text(arena, misread),
    };
    if (proto_is_fault_of_enum(misread))
        turn_to_enum(comparison, misread, &finding, &blanks);
    phrase_finding(comparison, &phrasings[misread->kind], &blanks, &finding);
    if (misread->is_assumed) {
        bool is_writer = misread->writer->file->has_unknown_defaults;
        finding.message =
            str_format(arena, "if %.*s is the descriptor of a file in an edition, %.*s",
                       STR_ARG(is_writer ? comparison->writer_name : comparison->reader_name),
                       STR_ARG(finding.message));
        finding.no_witness =
            STR("the stored descriptor does not say whether its file was in proto2 "
                "or in an edition, and the two read such a record differently");
    }
    return finding;
}

Finding proto_describe_unfinished(const Comparison *comparison, const MessagePair *pair)
{
    static const Phrasing phrasing = {
        .rule = FINDING_BUDGET_EXCEEDED,
        .message = "the work budget ran out among types that changed their names, so there may "
                   "be more warnings than these",
        .fix = "rename or replace fewer types in one version",
        .no_witness = "the comparison did not finish",
    };
    const ProtoType *message = pair->writer->definition;
    Finding finding = {
        .severity = SEVERITY_WARNING,
        .path = message ? proto_type_path(comparison->writer, message) : STR(""),
        .in_writer = place_of(pair->writer, NULL),
        .in_reader = place_of(pair->reader, NULL),
    };
    phrase_finding(comparison, &phrasing, &(PhraseBlanks){0}, &finding);
    return finding;
}
