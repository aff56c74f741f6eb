#include "cli/plan/merge.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/glob.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "cli/files/paths.h"
#include "compat/avro/avro.h"
#include "compat/formats.h"
#include "compat/protobuf/protobuf.h"
#include "contracts/document.h"
#include "contracts/semver.h"
#include "storage/subjects/subject.h"

static const char *const schema_members[] = {"schema", "type", "references", "metadata", "ruleSet"};

static bool make_folders(Arena *arena, Str folder, Error *error)
{
    if (path_is_folder(folder))
        return true;
    TRY(make_folders(arena, path_folder(folder), error));
    return mkdir(str_copy(arena, folder).data, 0777) == 0 || path_is_folder(folder) ||
           error_set(error, ERROR_SYSTEM, "cannot make the folder %.*s: %s", STR_ARG(folder),
                     strerror(errno));
}

static bool write_file(Merge *merge, Str relative, Str text, Error *error)
{
    Str path = str_copy(merge->arena, path_join(merge->arena, merge->names.root, relative));
    TRY(make_folders(merge->arena, path_folder(path), error));
    FILE *file = fopen(path.data, "we");
    bool is_written = file && fwrite(str_data(text), 1, text.length, file) == text.length;
    if (file && fclose(file) != 0)
        is_written = false;
    merge->files_written++;
    return is_written ||
           error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path.data, strerror(errno));
}

/* A schema in JSON is stored on one line, which nobody can review. */
static Str laid_out(Arena *arena, Str text)
{
    const Json *tree = json_reread(arena, text);
    return tree ? str_concat(arena, json_print(arena, tree, JSON_INDENTED), STR("\n")) : text;
}

static const char *extension_for(const Format *format)
{
    return format == &avro_format ? ".avsc" : format == &protobuf_format ? ".proto" : ".json";
}

/* Else a plan would look among the other files for what the registered schema does without. */
static bool may_need_imports(Arena *arena, const Format *format, Str text)
{
    StrList names;
    return !format->needed_imports(arena, text, LIMITS_HIGHEST_DEPTH, &names, &(Error){0}) ||
           names.count > 0;
}

static Str text_of(Arena *arena, const Json *pulled)
{
    return laid_out(arena, json_get_string(pulled, "schema"));
}

/* Gives the subject's own file the text. `*path` is absent if it has none in the folder, or shares
 * it with a subject whose text is another. */
static bool reuse_file(Merge *merge, Str name, Str text, Str *path, Error *error)
{
    Arena *arena = merge->arena;
    const FolderSurvey *survey = &merge->survey;
    *path = survey_path_of(survey, arena, hash_map_get(&survey->entries, name));
    if (!path->data)
        return true;
    const Str *claimed =
        hash_map_add(arena, &merge->contents, *path, arena_copy(arena, &text, sizeof text));
    if (claimed && !str_equal(*claimed, text))
        *path = (Str){0};
    return claimed || survey_compare(survey, arena, "subject", name) == SURVEY_SAME ||
           write_file(merge, *path, text, error);
}

bool merge_schema_files(Merge *merge, Error *error)
{
    JsonMemberList subjects = json_members(json_get(merge->pulled, "subjects"));
    for (size_t i = 0; i < subjects.count; i++) {
        JsonMember subject = subjects.items[i];
        Str path;
        if (json_get(subject.value, "schema"))
            TRY(reuse_file(merge, subject.key, text_of(merge->arena, subject.value), &path, error));
    }
    return true;
}

/* Whether the registry's `member` takes the place of the folder's, even if it has none. */
static bool is_taken(const Merge *merge, Str name, const char *member, const Json *ours,
                     const Json *pulled)
{
    const char *kind = strcmp(member, "schema") == 0 ? "subject" : member;
    SurveyResult result = survey_compare(&merge->survey, merge->arena, kind, name);
    if (json_get(pulled, member))
        return result != SURVEY_SAME || !json_get(ours, member);
    bool was_asked_for =
        merge->globs.count == 0 || (name.length > 0 && glob_matches_any(merge->globs, name));
    return result == SURVEY_DIFFERENT && was_asked_for;
}

static void take_member(Arena *arena, const Json *pulled, const char *member, Json *entry)
{
    if (json_get(pulled, member))
        json_put(arena, entry, member, json_get(pulled, member));
    else
        json_remove(arena, entry, str_from(member));
}

static void merge_settings(Merge *merge, Str name, const Json *pulled, Json *entry)
{
    if (is_taken(merge, name, "config", entry, pulled))
        take_member(merge->arena, pulled, "config", entry);
    if (is_taken(merge, name, "mode", entry, pulled))
        take_member(merge->arena, pulled, "mode", entry);
}

static bool take_schema(Merge *merge, Str name, const Json *pulled, Json *entry, Error *error)
{
    Arena *arena = merge->arena;
    for (size_t i = 0; i < COUNT_OF(schema_members); i++)
        take_member(arena, pulled, schema_members[i], entry);
    if (!json_get(pulled, "schema"))
        return true;
    const Format *format = format_named(json_get_string(pulled, "type"));
    SchemaFile file = {.text = text_of(arena, pulled)};
    TRY(reuse_file(merge, name, file.text, &file.path, error));
    if (!file.path.data) {
        file.path = file_name_for(&merge->names, "schemas", name, extension_for(format));
        TRY(write_file(merge, file.path, file.text, error));
    }
    json_put_string(arena, entry, "schema", file.path);
    if (format && schema_file_format(&file) == format)
        json_remove(arena, entry, STR("type"));
    if (format && !json_get(entry, "references") && may_need_imports(arena, format, file.text))
        json_put(arena, entry, "references", json_new_array(arena));
    return true;
}

static bool is_schema_taken(const Merge *merge, Str name, const Json *pulled)
{
    return is_taken(merge, name, "schema", hash_map_get(&merge->survey.entries, name), pulled);
}

/* A reference that is spelt out follows only a file that is listed, not one that is just imported.
 * So once one has to be, all are. */
static bool must_spell_out(const Merge *merge, JsonMemberList pulled)
{
    for (size_t i = 0; i < pulled.count; i++) {
        JsonMember subject = pulled.items[i];
        if (json_get(subject.value, "references") &&
            is_schema_taken(merge, subject.key, subject.value))
            return true;
    }
    return false;
}

/* `written` has no value if the subject is not listed yet. */
static bool merge_subject(Merge *merge, JsonMember written, bool spells_out, Json *subjects,
                          Error *error)
{
    Arena *arena = merge->arena;
    Str name = subject_parse(arena, written.key, DEFAULT_CONTEXT).name;
    const Json *pulled = json_find(json_get(merge->pulled, "subjects"), name);
    Json *entry = written.value ? json_shallow_copy(arena, written.value) : json_new_object(arena);
    if (is_schema_taken(merge, name, pulled) || (spells_out && json_get(pulled, "schema")))
        TRY(take_schema(merge, name, pulled, entry, error));
    merge_settings(merge, name, pulled, entry);
    if (entry->object.count > 0 || document_equal(entry, written.value))
        json_set(arena, subjects, written.key, entry);
    return true;
}

static bool merge_subjects(Merge *merge, Json *subjects, Error *error)
{
    Arena *arena = merge->arena;
    JsonMemberList written = json_members(json_get(merge->survey.folder.written, "subjects"));
    JsonMemberList pulled = json_members(json_get(merge->pulled, "subjects"));
    bool spells_out = must_spell_out(merge, pulled);
    HashMap listed = {0};
    for (size_t i = 0; i < written.count; i++) {
        Str name = subject_parse(arena, written.items[i].key, DEFAULT_CONTEXT).name;
        hash_map_put(arena, &listed, name, merge);
        TRY(merge_subject(merge, written.items[i], spells_out, subjects, error));
    }
    for (size_t i = 0; i < pulled.count; i++) {
        JsonMember unlisted = {.key = pulled.items[i].key};
        if (!hash_map_get(&listed, unlisted.key))
            TRY(merge_subject(merge, unlisted, spells_out, subjects, error));
    }
    return true;
}

/* One that treaty.yaml lists. */
typedef struct {
    Str path; /* from the root */
    const Json *document;
    bool stays;
} ContractFile;

typedef struct {
    LIST_OF(ContractFile *) listed;
    HashMap current;  /* those that do not differ, by id and version */
    HashMap outdated; /* those that do, and can be overwritten, by id and major */
} ContractFiles;

static const Json *read_document(Arena *arena, Str text)
{
    const Json *document;
    return document_read(arena, text, 0, &document, &(Error){0}) ? document : NULL;
}

static Str version_key(Arena *arena, const Json *contract)
{
    return str_concat_with(arena, document_scalar_text(json_get(contract, "id")), ' ',
                           document_scalar_text(json_get(contract, "version")));
}

static Str major_key(Arena *arena, const Json *contract)
{
    Semver semver = {0};
    (void)!semver_parse(document_scalar_text(json_get(contract, "version")), &semver);
    return str_format(arena, "%.*s-v%" PRId64,
                      STR_ARG(document_scalar_text(json_get(contract, "id"))), semver.major);
}

static ContractFiles contract_files(const Merge *merge)
{
    Arena *arena = merge->arena;
    const FolderSurvey *survey = &merge->survey;
    JsonList entries = json_items(json_get(survey->folder.manifest, "contracts"));
    ContractFiles files = {0};
    for (size_t i = 0; i < entries.count; i++) {
        const Json *entry = entries.items[i];
        ContractFile *file = ARENA_NEW(arena, ContractFile);
        file->path = survey_path_of(survey, arena, entry);
        file->document = read_document(arena, json_get_string(entry, "document"));
        file->stays =
            survey_compare(survey, arena, "contract", json_get_string(entry, "file")) !=
                SURVEY_DIFFERENT ||
            !glob_matches_any(merge->globs, document_scalar_text(json_get(file->document, "id")));
        LIST_PUSH(arena, &files.listed, file);
        if (file->stays)
            hash_map_put(arena, &files.current, version_key(arena, file->document), file);
        else if (file->path.data)
            hash_map_put(arena, &files.outdated, major_key(arena, file->document), file);
    }
    return files;
}

static bool take_contract(Merge *merge, const ContractFiles *files, const Json *pulled,
                          StrList *added, Error *error)
{
    Arena *arena = merge->arena;
    Str text = json_get_string(pulled, "document");
    Str key = major_key(arena, pulled);
    ContractFile *file = hash_map_get(&files->outdated, key);
    if (file && !file->stays) {
        file->stays = true;
        return document_equal(file->document, read_document(arena, text)) ||
               write_file(merge, file->path, text, error);
    }
    const char *extension = json_reread(arena, text) ? ".odcs.json" : ".odcs.yaml";
    Str path = file_name_for(&merge->names, "contracts", key, extension);
    LIST_PUSH(arena, added, path);
    return write_file(merge, path, text, error);
}

static bool merge_contracts(Merge *merge, Json *paths, Error *error)
{
    Arena *arena = merge->arena;
    JsonList written = json_items(json_get(merge->survey.folder.written, "contracts"));
    JsonList pulled = json_items(json_get(merge->pulled, "contracts"));
    ContractFiles files = contract_files(merge);
    StrList added = {0};
    for (size_t i = 0; i < pulled.count; i++) {
        if (!hash_map_get(&files.current, version_key(arena, pulled.items[i])))
            TRY(take_contract(merge, &files, pulled.items[i], &added, error));
    }
    for (size_t i = 0; i < files.listed.count; i++) {
        if (files.listed.items[i]->stays)
            json_append(arena, paths, written.items[i]);
    }
    for (size_t i = 0; i < added.count; i++)
        json_append(arena, paths, json_new_string(arena, added.items[i]));
    return true;
}

bool merge_manifest(Merge *merge, Error *error)
{
    Arena *arena = merge->arena;
    const Json *written = merge->survey.folder.written;
    Json *manifest = written ? json_shallow_copy(arena, written) : json_new_object(arena);
    Json *subjects = json_new_object(arena);
    Json *contracts = json_new_array(arena);
    if (!written)
        take_member(arena, merge->pulled, "owns", manifest);
    merge_settings(merge, STR(""), merge->pulled, manifest);
    TRY(merge_subjects(merge, subjects, error));
    TRY(merge_contracts(merge, contracts, error));
    if (!written || subjects->object.count > 0 || json_get(written, "subjects"))
        json_put(arena, manifest, "subjects", subjects);
    if (contracts->array.count > 0 || json_get(written, "contracts"))
        json_put(arena, manifest, "contracts", contracts);
    return document_equal(manifest, written) ||
           write_file(merge, STR(MANIFEST_NAME), document_to_yaml(arena, manifest), error);
}
