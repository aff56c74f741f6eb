#include "cli/validate/outputs.h"

#include "cli/files/paths.h"
#include "model/words.h"

/* Every file and folder that the command reads, and some names that are none, such as an id. */
static StrList list_inputs(const Arguments *arguments, StrList paths, const ValidationJob *job)
{
    static const char *const options[] = {"contract", "schema", "writer-schema", "kafka-config",
                                          "ca-file"};
    Arena *arena = arguments->arena;
    StrList locations = job->input.address.locations;
    for (size_t i = 0; i < COUNT_OF(options); i++)
        LIST_PUSH(arena, &paths, arguments_text(arguments, options[i]));
    for (size_t i = 0; i < locations.count; i++)
        LIST_PUSH(arena, &paths, locations.items[i]);
    for (size_t i = 0; i < job->dataset->places.count; i++)
        LIST_PUSH(arena, &paths, job->dataset->places.items[i].location);
    for (size_t i = 0; i < job->references.count; i++) {
        locations = job->references.items[i].location.address.locations;
        for (size_t j = 0; j < locations.count; j++)
            LIST_PUSH(arena, &paths, locations.items[j]);
    }
    return paths;
}

static bool lies_in(Arena *arena, Str output, Str folder)
{
    return folder.data && path_is_folder(folder) && !str_is(output, "-") &&
           path_is_within(path_identity(arena, path_folder(output)), path_identity(arena, folder),
                          &(Str){0});
}

static bool spare_inputs(const Arguments *arguments, StrList inputs, const char *option,
                         Error *error)
{
    Str output = arguments_text(arguments, option);
    for (size_t i = 0; output.data && i < inputs.count; i++) {
        if (record_file_would_replace(arguments->arena, output, inputs.items[i]))
            return error_set(error, ERROR_MALFORMED,
                             "--%s would replace %s, which is read; inputs and outputs must be "
                             "different files",
                             option, output.data);
        if (lies_in(arguments->arena, output, inputs.items[i]))
            return error_set(error, ERROR_MALFORMED,
                             "--%s would put %s into the folder that is read, where it would count "
                             "as more records",
                             option, output.data);
    }
    return true;
}

static bool is_named_as(Str path, const char *extensions)
{
    Str name = str_is_ignoring_case(path_extension(path), "gz") ? path_stem(path) : path;
    return path.data && word_is_among(path_extension(name), extensions);
}

/* A file is what its name says, or is not written. */
static bool choose_formats(Str passed, Str quarantine, ValidationJob *job, Error *error)
{
    static const char texts[] = "csv tsv json ndjson jsonl avro";
    bool is_table = dataset_has_table(job->dataset);
    job->quarantines_text = !is_table || is_named_as(quarantine, "json ndjson jsonl");
    if (is_table &&
        (is_named_as(passed, texts) || (!job->quarantines_text && is_named_as(quarantine, texts))))
        return error_set(error, ERROR_MALFORMED,
                         "a table's rows are written as Parquet, so end the name in .parquet; a "
                         "quarantine may also end in .ndjson");
    return is_table || !(is_named_as(passed, "parquet") || is_named_as(quarantine, "parquet")) ||
           error_set(error, ERROR_MALFORMED,
                     "Parquet is written only for a table; --passed has the input's format, and "
                     "--quarantine is NDJSON");
}

static mode_t mode_like_all(PlaceList places)
{
    mode_t mode = record_file_mode_like(places.count > 0 ? places.items[0].location : (Str){0});
    for (size_t i = 1; i < places.count; i++)
        mode &= record_file_mode_like(places.items[i].location);
    return mode;
}

bool output_files_open(const Arguments *arguments, StrList schema_files, ValidationJob *job,
                       OutputFiles *files, Error *error)
{
    Arena *arena = arguments->arena;
    Str passed = arguments_text(arguments, "passed");
    Str quarantine = arguments_text(arguments, "quarantine");
    if (!passed.data && !quarantine.data)
        return true;
    StrList inputs = list_inputs(arguments, schema_files, job);
    TRY(spare_inputs(arguments, inputs, "passed", error));
    TRY(spare_inputs(arguments, inputs, "quarantine", error));
    if (record_files_clash(arena, passed, quarantine))
        return error_set(error, ERROR_MALFORMED,
                         "--passed and --quarantine must be different files");
    TRY(choose_formats(passed, quarantine, job, error));
    mode_t mode = mode_like_all(job->dataset->places);
    TRY(!passed.data || record_file_open(arena, passed, mode, &files->passed, error));
    TRY(!quarantine.data || record_file_open(arena, quarantine, mode, &files->quarantine, error));
    job->validation.passed = record_file_sink(files->passed);
    job->validation.quarantine = record_file_sink(files->quarantine);
    return true;
}
