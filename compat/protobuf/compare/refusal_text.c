#include "compat/protobuf/compare/refusal_text.h"

#include "compat/protobuf/compare/names.h"
#include "compat/protobuf/compare/phrase.h"

#define KEEP_IN_ONEOF "keep \"{writer_name}\" in the oneof, as in {old}"
#define KEEP_OUT_OF_ONEOF                                                                          \
    "leave the existing fields where {old} has them, and give a new oneof new fields with unused " \
    "numbers"
#define HARMLESS "no record is misread: "

static const Phrasing phrasings[REFUSAL_KIND_COUNT] = {
    [REFUSAL_PACKAGE_CHANGED] =
        {
            .rule = FINDING_PACKAGE_CHANGED,
            .message = "{writer} has {writer_name} and {reader} has {reader_name}, which changes "
                       "the full name of every type",
            .fix = "go back to {old_name}, or register the schema under a new subject",
            .no_witness = HARMLESS "the package is not on the wire, but generated code and Any "
                                   "fields find a type by its full name",
        },
    [REFUSAL_MESSAGE_REMOVED] =
        {
            .rule = FINDING_MESSAGE_REMOVED,
            .message = "{subject} is in {writer} but not in {reader}, which has no type to read "
                       "such a record as",
            .fix = "keep {subject} under that name; mark it `option deprecated = true` if it is "
                   "no longer used",
            .forward_fix = "import {subject} from a schema of its own, or use the level BACKWARD, "
                           "which allows new messages",
        },
    [REFUSAL_REQUIRED_ADDED] =
        {
            .rule = FINDING_REQUIRED_FIELD_ADDED,
            .message = "{subject} is required in {reader}, which rejects any record without it, "
                       "and {writer} has no required field with number {reader_number}",
            .fix = "make \"{reader_name}\" optional",
            .forward_fix = "keep \"{reader_name}\" as a required field with number {reader_number}",
            .no_witness = HARMLESS "{writer} always writes that number, as a group",
        },
    [REFUSAL_REQUIRED_REMOVED] =
        {
            .rule = FINDING_REQUIRED_FIELD_REMOVED,
            .message = "{subject} is required in {writer}, and {reader} has no field with number "
                       "{writer_number}, so {writer} could not read what it writes back",
            .fix = "keep \"{writer_name}\" as a required field; mark it `[deprecated = true]` if "
                   "it is no longer used",
            .forward_fix = "make \"{writer_name}\" optional",
            .no_witness = HARMLESS "{reader} reads that number as a group",
        },
    [REFUSAL_KIND_CHANGED] =
        {
            .rule = FINDING_FIELD_KIND_CHANGED,
            .message = PHRASE_TYPES ", and scalars, messages and maps cannot stand for one another",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = "these two types are encoded alike, so each value arrives intact, but "
                          "code that was written for one does not work with the other",
        },
    [REFUSAL_SCALAR_KIND_CHANGED] =
        {
            .rule = FINDING_FIELD_SCALAR_KIND_CHANGED,
            .message = PHRASE_TYPES ", which are encoded differently",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = "{writer} cannot put a value of this field on the wire",
        },
    [REFUSAL_TYPE_NAME_CHANGED] =
        {
            .rule = FINDING_FIELD_NAMED_TYPE_CHANGED,
            .message = PHRASE_TYPES ", which are different message types",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = HARMLESS "type names are not on the wire, and the fields still read",
        },
    [REFUSAL_IMPORTED_TYPE_CHANGED] =
        {
            .rule = FINDING_FIELD_NAMED_TYPE_CHANGED,
            .message = "{subject} is {writer_type}, which {reader} takes from a definition that "
                       "is incompatible with the one that {writer} uses",
            .fix = "use the definition that {old} uses, or one that is compatible with it",
            .no_witness = HARMLESS "the fields of the imported type still read",
        },
    [REFUSAL_LABEL_CHANGED] =
        {
            .rule = FINDING_FIELD_NUMERIC_LABEL_CHANGED,
            .message = PHRASE_TYPES ", and one of the two cannot read all that the other writes",
            .fix = PHRASE_KEEP_TYPE,
            .no_witness = HARMLESS "every value that {writer} can write still reads; the harm is "
                                   "in the other direction",
        },
    [REFUSAL_MESSAGE_ENCODING_CHANGED] =
        {
            .rule = FINDING_MESSAGE_ENCODING_CHANGED,
            .message = PHRASE_TYPES ", which skips it, since a message is either delimited or "
                                    "prefixed with its length",
            .fix = "give \"{new_name}\" the encoding that it has in {old}, with "
                   "`features.message_encoding`",
            .no_witness = "{writer} cannot put a value of this field on the wire",
        },
    [REFUSAL_ONEOF_FIELD_REMOVED] =
        {
            .rule = FINDING_ONEOF_FIELD_REMOVED,
            .message = "{subject} is part of oneof \"{value}\" in {writer} but not in {reader}, "
                       "which finds that oneof unset in a record that sets this field",
            .fix = "keep \"{writer_name}\" in oneof \"{value}\"; mark it `[deprecated = true]` if "
                   "it is no longer used",
            .forward_fix = "add \"{writer_name}\" outside oneof \"{value}\", or use the level "
                           "BACKWARD, which lets a oneof grow",
            .no_witness = HARMLESS "the field is read outside the oneof",
        },
    [REFUSAL_FIELDS_MOVED_TO_ONEOF] =
        {
            .rule = FINDING_MULTIPLE_FIELDS_MOVED_TO_ONEOF,
            .message = "{subject} and field \"{other}\" can both be set in {writer}, but share "
                       "oneof \"{value}\" in {reader}, which keeps only the last",
            .fix = KEEP_OUT_OF_ONEOF,
            .forward_fix = KEEP_IN_ONEOF,
            .no_witness = "{writer} cannot put both fields on the wire",
        },
    [REFUSAL_MOVED_TO_EXISTING_ONEOF] =
        {
            .rule = FINDING_FIELD_MOVED_TO_EXISTING_ONEOF,
            .message = "{subject} can be set beside \"{other}\" in {writer}, but joins it in oneof "
                       "\"{value}\" in {reader}, which keeps only the last",
            .fix = KEEP_OUT_OF_ONEOF,
            .forward_fix = KEEP_IN_ONEOF,
            .no_witness = "{writer} cannot put both fields on the wire",
        },
    [REFUSAL_TOO_COMPLEX] =
        {
            .rule = FINDING_BUDGET_EXCEEDED,
            .message = "the work budget ran out at {subject}, while comparing imported messages "
                       "that changed their package",
            .fix = "move fewer imported messages to another package in one version",
            .no_witness = "the comparison did not finish",
        },
};

static Str package_text(Arena *arena, const Schema *schema)
{
    Str package = proto_file_of(schema)->package;
    if (package.length == 0)
        return STR("no package");
    return str_format(arena, "package \"%.*s\"", STR_ARG(package));
}

static PhraseSide side_of(Arena *arena, const Schema *schema, const ProtoField *field)
{
    if (!field)
        return (PhraseSide){0};
    return (PhraseSide){.name = field->name,
                        .type = proto_field_type_text(arena, schema, field),
                        .number = str_format(arena, "%d", field->number)};
}

static SchemaPlace place_of(const ProtoType *message, const ProtoField *field)
{
    if (!message)
        return (SchemaPlace){0};
    return proto_place(message->file, field ? field->position : message->position);
}

static Str field_subject(Arena *arena, const Refusal *refusal, Str path)
{
    const ProtoField *writer = refusal->writer_field;
    const ProtoField *reader = refusal->reader_field;
    if (writer && reader && !refusal->companion && !str_equal(writer->name, reader->name))
        return str_format(arena, "field \"%.*s\" (number %d, read as \"%.*s\")", STR_ARG(path),
                          writer->number, STR_ARG(reader->name));
    return str_format(arena, "field \"%.*s\"", STR_ARG(path));
}

static Str oneof_name(const Refusal *refusal)
{
    const ProtoField *member = refusal->companion ? refusal->reader_field : refusal->writer_field;
    return member && member->oneof ? proto_shortened(member->oneof->name) : (Str){0};
}

static Str path_of(const Comparison *comparison, const Refusal *refusal)
{
    if (refusal->writer_field)
        return proto_member_path(comparison->arena, comparison->writer, refusal->writer_message,
                                 refusal->writer_field->name);
    if (refusal->reader_field)
        return proto_member_path(comparison->arena, comparison->reader, refusal->reader_message,
                                 refusal->reader_field->name);
    if (refusal->writer_message)
        return proto_type_path(comparison->writer, refusal->writer_message);
    return STR("package");
}

Finding proto_describe_refusal(const Comparison *comparison, const Refusal *refusal)
{
    Arena *arena = comparison->arena;
    Finding finding = {
        .severity = refusal->kind == REFUSAL_TOO_COMPLEX ? SEVERITY_UNPROVEN : SEVERITY_BREAKING,
        .path = path_of(comparison, refusal),
        .in_writer = place_of(refusal->writer_message, refusal->writer_field),
        .in_reader = place_of(refusal->reader_message, refusal->reader_field),
    };
    PhraseBlanks blanks = {
        .writer = side_of(arena, comparison->writer, refusal->writer_field),
        .reader = side_of(arena, comparison->reader, refusal->reader_field),
        .other = refusal->companion ? refusal->companion->name : (Str){0},
        .value = oneof_name(refusal),
    };
    if (refusal->writer_field || refusal->reader_field) {
        blanks.subject = field_subject(arena, refusal, finding.path);
    } else if (refusal->writer_message) {
        blanks.subject = str_format(arena, "message \"%.*s\"", STR_ARG(finding.path));
    } else {
        blanks.writer.name = package_text(arena, comparison->writer);
        blanks.reader.name = package_text(arena, comparison->reader);
    }
    phrase_finding(comparison, &phrasings[refusal->kind], &blanks, &finding);
    return finding;
}
