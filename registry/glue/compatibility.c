#include "registry/glue/compatibility.h"

#include "base/json_build.h"
#include "base/json_writer.h"
#include "registry/glue/labels.h"
#include "registry/settings/config.h"
#include "registry/settings/scope.h"

#define DISABLED_MODE STR("READONLY")

static const GlueCompatibility compatibilities[] = {
    {"DISABLED"},
    {"NONE", "NONE"},
    {"BACKWARD", "BACKWARD"},
    {"BACKWARD_ALL", "BACKWARD_TRANSITIVE"},
    {"FORWARD", "FORWARD"},
    {"FORWARD_ALL", "FORWARD_TRANSITIVE"},
    {"FULL", "FULL"},
    {"FULL_ALL", "FULL_TRANSITIVE"},
};

const GlueCompatibility *glue_compatibility_find(Str name)
{
    for (size_t i = 0; i < COUNT_OF(compatibilities); i++) {
        if (str_is(name, compatibilities[i].name))
            return &compatibilities[i];
    }
    return NULL;
}

bool glue_compatibility_named(Str name, const GlueCompatibility **compatibility, Error *error)
{
    *compatibility = glue_compatibility_find(name);
    if (*compatibility)
        return true;
    return error_set(error, ERROR_INVALID_LEVEL,
                     "\"%.*s\" is not a compatibility: use BACKWARD, FORWARD or FULL, one of these "
                     "with _ALL, NONE or DISABLED",
                     STR_ARG(name));
}

static const Level *level_of(const GlueCompatibility *compatibility)
{
    return level_find(str_from(compatibility->level));
}

bool glue_compatibility_of(Session *session, Subject subject,
                           const GlueCompatibility **compatibility, Error *error)
{
    Str mode;
    Config config;
    TRY(scope_read(session, SETTING_MODE, subject, false, &mode, error));
    TRY(config_in_force(session, subject, &config, error));
    *compatibility = &compatibilities[0];
    for (size_t i = 1; i < COUNT_OF(compatibilities) && !str_equal(mode, DISABLED_MODE); i++) {
        if (level_of(&compatibilities[i]) == config.level)
            *compatibility = &compatibilities[i];
    }
    return true;
}

bool glue_compatibility_is_weaker(const GlueCompatibility *wanted, const GlueCompatibility *current)
{
    const Level *ours = level_of(wanted);
    const Level *theirs = level_of(current);
    if (!ours || !theirs)
        return ours != NULL;
    return ours->backward < theirs->backward || ours->forward < theirs->forward ||
           ours->transitive < theirs->transitive;
}

static bool put_setting(Session *session, SettingKind kind, Subject subject, Str value,
                        bool is_import, Error *error)
{
    if (!is_import)
        return scope_change(session, kind, subject, value, error);
    Event event = scope_event(session, kind, subject, value);
    event_mark_imported(session, &event, event_action_name(event.action));
    TRY(settings_put(&session->transaction, kind, subject, value, error));
    return event_append(session, &event, error);
}

/* A subject's own config hides the whole of the one that it inherited, so it starts as a copy. */
bool glue_level_put(Session *session, Subject subject, const GlueCompatibility *compatibility,
                    bool is_import, Error *error)
{
    const Level *level = level_of(compatibility);
    Arena *arena = session->arena;
    Config config;
    Str own;
    Str in_force;
    TRY(config_in_force(session, subject, &config, error));
    if (config.level == level)
        return true;
    TRY(scope_read(session, SETTING_CONFIG, subject, false, &own, error));
    TRY(scope_read(session, SETTING_CONFIG, subject, true, &in_force, error));
    Json *patch = json_new_object(arena);
    json_put_string(arena, patch, "compatibility", str_from(level->name));
    json_put(arena, patch, "alias", own.data ? NULL : json_null());
    const Json *record;
    TRY(config_patched(arena, json_reread(arena, in_force), patch, &record, error));
    return put_setting(session, SETTING_CONFIG, subject, json_print(arena, record, JSON_COMPACT),
                       is_import, error);
}

bool glue_compatibility_put(Session *session, Subject subject,
                            const GlueCompatibility *compatibility, bool is_import, Error *error)
{
    Str mode;
    TRY(scope_read(session, SETTING_MODE, subject, false, &mode, error));
    const Level *level = level_of(compatibility);
    if (str_equal(mode, DISABLED_MODE) != !level)
        TRY(put_setting(session, SETTING_MODE, subject, level ? (Str){0} : DISABLED_MODE, is_import,
                        error));
    return !level || glue_level_put(session, subject, compatibility, is_import, error);
}

int32_t glue_checkpoint_of(VersionList history)
{
    int32_t checkpoint = 1;
    for (size_t i = 0; i < history.count; i++) {
        if (i == 0 || history.items[i].restarts_history)
            checkpoint = history.items[i].number;
    }
    return checkpoint;
}

bool glue_checkpoint_put(Session *session, Subject subject, Version version, bool is_import,
                         Error *error)
{
    Event event = glue_event(session, subject, "checkpoint");
    event.quiet = is_import; /* it weakens the checks, as a change of level may */
    json_put_integer(session->arena, event.data, "version", version.number);
    version.restarts_history = true;
    TRY(versions_put(&session->transaction, &version, error));
    return event_append(session, &event, error);
}
