#include "registry/settings/mode.h"

#include "registry/settings/names.h"
#include "registry/settings/scope.h"
#include "registry/versions/deletion.h"

static const Mode modes[] = {
    {.name = "READWRITE"},
    {.name = "READONLY", .read_only = true},
    {.name = "READONLY_OVERRIDE", .read_only = true},
    {.name = "IMPORT", .imports = true},
    {.name = "FORWARD", .imports = true},
};

const Mode *mode_find(Str name)
{
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (str_is_ignoring_case(name, modes[i].name))
            return &modes[i];
    }
    return NULL;
}

bool mode_is_read_only(Str name)
{
    const Mode *mode = mode_find(name);
    return mode && mode->read_only;
}

bool mode_show(Session *session, Subject scope, bool inherit, const Mode **mode, Error *error)
{
    Str name;
    TRY(scope_read(session, SETTING_MODE, scope, inherit, &name, error));
    if (!name.data && !inherit && !scope_has_default(scope))
        return error_set(error, ERROR_MODE_NOT_FOUND,
                         "Subject '%.*s' does not have subject-level mode configured",
                         STR_ARG(scope.name));
    const Mode *found = mode_find(name);
    *mode = found ? found : &modes[0];
    return true;
}

bool mode_in_force(Session *session, Subject scope, const Mode **mode, Error *error)
{
    return mode_show(session, scope, true, mode, error);
}

bool mode_require_writable(Session *session, Subject scope, Error *error)
{
    const Mode *mode;
    TRY(mode_in_force(session, scope, &mode, error));
    if (!mode->read_only)
        return true;
    if (scope.name.length == 0)
        return error_set(error, ERROR_NOT_PERMITTED, "the registry is in read-only mode");
    return error_set(error, ERROR_NOT_PERMITTED, "Subject %.*s is in read-only mode",
                     STR_ARG(scope.name));
}

typedef struct {
    Subject scope;
    const Mode *mode;
    bool force;
    bool recursive;
} ModeWrite;

/* The subjects that a scope covers; the top level covers every context. */
static bool list_covered(Session *session, Subject scope, Liveness liveness, Page page,
                         StrList *names, Error *error)
{
    if (subject_is_context(scope)) {
        if (str_equal(scope.context, DEFAULT_CONTEXT))
            scope.context = EVERY_CONTEXT;
        return subjects_list(&session->transaction, scope, liveness, page, names, error);
    }
    bool exists;
    TRY(subjects_exists(&session->transaction, scope.name, liveness, &exists, error));
    *names = (StrList){0};
    if (exists)
        LIST_PUSH(session->arena, names, scope.name);
    return true;
}

static bool clear_for_import(Session *session, Subject scope, Error *error)
{
    StrList names;
    TRY(list_covered(session, scope, LIVE_ONLY, (Page){.limit = 1}, &names, error));
    if (names.count > 0)
        return error_set(error, ERROR_NOT_PERMITTED,
                         "Cannot import since found existing subjects, such as '%.*s'; "
                         "?force=true enters IMPORT mode all the same",
                         STR_ARG(names.items[0]));
    TRY(list_covered(session, scope, DELETED_ONLY, PAGE_ALL, &names, error));
    return deletion_purge_subjects(session, names, error);
}

static bool apply_set(Session *session, void *argument, Error *error)
{
    const ModeWrite *write = argument;
    const Mode *before;
    TRY(mode_in_force(session, write->scope, &before, error));
    if (write->mode == mode_find(STR("IMPORT")) && before != write->mode && !write->force)
        TRY(clear_for_import(session, write->scope, error));
    Str name = write->mode ? str_from(write->mode->name) : (Str){0};
    return scope_change(session, SETTING_MODE, write->scope, name, error);
}

bool mode_set(Session *session, Subject scope, Str name, bool force, Error *error)
{
    TRY(names_vet_scope(&session->registry->limits, scope, error));
    ModeWrite write = {.scope = scope, .mode = mode_find(name), .force = force};
    if (name.data && !write.mode)
        return error_set(error, ERROR_INVALID_MODE,
                         "\"%.*s\" is not a mode: use READWRITE, READONLY or IMPORT",
                         STR_ARG(name));
    if (str_is_ignoring_case(name, "FORWARD") && !str_is(scope.name, ":.__GLOBAL:"))
        return error_set(error, ERROR_INVALID_MODE, "only :.__GLOBAL: can be in FORWARD mode");
    return session_write(session, apply_set, &write, error);
}

static bool delete_within_context(Session *session, Str context, Error *error)
{
    SettingList settings;
    TRY(settings_list(&session->transaction, SETTING_MODE, &settings, error));
    for (size_t i = 0; i < settings.count; i++) {
        Subject scope = subject_parse(session->arena, settings.items[i].scope, DEFAULT_CONTEXT);
        if (str_equal(scope.context, context))
            TRY(scope_change(session, SETTING_MODE, scope, (Str){0}, error));
    }
    return true;
}

static bool apply_delete(Session *session, void *argument, Error *error)
{
    ModeWrite *write = argument;
    if (!mode_show(session, write->scope, false, &write->mode, error)) {
        TRY(error->code == ERROR_MODE_NOT_FOUND);
        error->code = ERROR_SUBJECT_NOT_FOUND;
        if (!write->recursive)
            return false;
    }
    if (write->recursive && subject_is_context(write->scope))
        return delete_within_context(session, write->scope.context, error);
    return scope_change(session, SETTING_MODE, write->scope, (Str){0}, error);
}

bool mode_delete(Session *session, Subject scope, bool recursive, const Mode **previous,
                 Error *error)
{
    ModeWrite write = {.scope = scope, .recursive = recursive};
    TRY(session_write(session, apply_delete, &write, error));
    *previous = write.mode;
    return true;
}
