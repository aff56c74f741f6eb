#include "cli/contracts/init_data.h"

#include "cli/contracts/init_schema.h"
#include "cli/files/paths.h"
#include "cli/limit_options.h"
#include "cli/table_options.h"
#include "lib/data_draft.h"
#include "lib/file_draft.h"
#include "model/words.h"
#include "records/tables/credentials.h"
#include "records/tables/listing.h"

static bool starts_like_data(Str path)
{
    SCOPED(arena_release) Arena scratch = {0};
    Input *input;
    return input_open(&scratch, path, &input, &(Error){0}) &&
           draft_starts_like_data(&scratch, input);
}

bool init_names_data(const Arguments *arguments, Workspace *workspace)
{
    StrList operands = arguments->operands;
    if (operands.count > 1 || arguments_typed(arguments, "input") ||
        arguments_typed(arguments, "driver"))
        return true;
    if (operands.count != 1 || arguments_typed(arguments, "type") ||
        arguments_typed(arguments, "from"))
        return false;
    Str path = str_copy(arguments->arena, operands.items[0]);
    Str extension = path_extension(path);
    if (location_is_url_or_dsn(path) || path_is_folder(path) ||
        (location_is_pattern(path) && !path_exists(path)) ||
        str_ends_with(path, STR(".metadata.json")) || word_is_among(extension, DATA_EXTENSIONS))
        return true;
    return path_is_regular_file(path) && !word_is_among(extension, SCHEMA_EXTENSIONS) &&
           starts_like_data(path) && !init_detect_dialect(workspace, path);
}

static Str subject_of(Arena *arena, const Address *address)
{
    Str name = address->table;
    str_split_last(name, '.', &(Str){0}, &name);
    if (!name.data && address->locations.count > 0 && !str_is(address->locations.items[0], "-"))
        name = location_subject(path_identity(arena, address->locations.items[0]));
    return name.length > 0 ? datum_of_text(arena, name).text : STR("contract");
}

bool init_from_data(const Arguments *arguments, DraftOptions options, const Json **document,
                    Error *error)
{
    Arena *arena = arguments->arena;
    Engine *engine = engine_new(arena);
    DataLocation source = {{arguments->operands, arguments_text(arguments, "where")}};
    ReadOptions reading = {.max_depth = (size_t)limit_options_read(arguments).depth};
    Dataset *dataset;
    TRY(table_options_read(arguments, &source.address, error));
    TRY(row_options_read(arguments, &reading, error));
    TRY(dataset_find(engine, &source, reading, &dataset, error));
    TRY(table_options_vet(arguments, dataset->places, error));
    options.object = subject_of(arena, &source.address);
    options.table = source.address.table;
    options.is_table = dataset_is_table(dataset);
    options.id = options.id.length > 0 ? options.id : options.object;
    return data_draft(dataset, arguments_number(arguments, "sample"), options, document, error);
}
