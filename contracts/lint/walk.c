/* Holds a value against its `Spec`. */
#include "base/suggest.h"
#include "contracts/document.h"
#include "contracts/lint/grammar.h"

static StrList split_words(Arena *arena, StrList list, const char *words)
{
    Str rest = str_from(words);
    Str word;
    while (str_next_piece(&rest, ' ', &word))
        LIST_PUSH(arena, &list, word);
    return list;
}

static bool has_word(const char *words, Str wanted)
{
    Str rest = str_from(words);
    Str word;
    while (str_next_piece(&rest, ' ', &word)) {
        if (str_equal(word, wanted))
            return true;
    }
    return false;
}

static const char *describe_kinds(Arena *arena, KindSet kinds)
{
    static const struct {
        KindSet kinds;
        const char *name;
    } names[] = {
        {KINDS_STRING, "text"},
        {KINDS_NUMBER, "a number"},
        {KINDS_INTEGER, "a whole number"},
        {KINDS_BOOLEAN, "true or false"},
        {KINDS_OBJECT, "a mapping"},
        {KINDS_ARRAY, "a list"},
    };
    StrList found = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if ((kinds & names[i].kinds) != names[i].kinds)
            continue;
        kinds &= ~names[i].kinds;
        LIST_PUSH(arena, &found, str_from(names[i].name));
    }
    return str_join(arena, found, STR(" or ")).data;
}

static void refuse_kind(Linter *linter, const Spec *spec, const Json *value)
{
    Arena *arena = linter->arena;
    Str text = document_scalar_text(value);
    const char *found = value->kind == JSON_ARRAY ? "a list" : "a mapping";
    const char *hint = "";
    if (value->kind == JSON_NULL)
        found = "empty";
    else if (value->kind == JSON_STRING)
        found = str_format(arena, "the text %s", lint_quote(linter, text)).data;
    else if (text.data)
        found = str_copy(arena, str_slice(text, 0, 40)).data;
    if (text.data && spec->kinds & KINDS_STRING)
        hint = str_format(arena, ": write %s, with the quotes", lint_quote(linter, text)).data;
    lint_error(linter, LINT_WRONG_TYPE, value->position, "%s must be %s, not %s%s",
               lint_subject(linter), describe_kinds(arena, spec->kinds), found, hint);
}

static void check_word(Linter *linter, const Spec *spec, const Json *value)
{
    StrList allowed = {0};
    for (OdcsVersion version = ODCS_3_0; version <= ODCS_3_2; version++) {
        bool is_known = has_word(spec->words[version], value->string);
        if (is_known && version > linter->odcs)
            lint_error(linter, LINT_LATER_VERSION, value->position,
                       "%s as %s needs apiVersion v3.%d.0", lint_quote(linter, value->string),
                       lint_subject(linter), (int)version);
        if (is_known)
            return;
    }
    for (OdcsVersion version = ODCS_3_0; version <= linter->odcs; version++)
        allowed = split_words(linter->arena, allowed, spec->words[version]);
    lint_error(linter, LINT_UNKNOWN_VALUE, value->position, "%s cannot be %s: use %s%s",
               lint_subject(linter), lint_quote(linter, value->string),
               allowed.count > 1 ? "one of " : "",
               str_join(linter->arena, allowed, STR(", ")).data);
}

static void check_items(Linter *linter, const Spec *spec, const Json *array)
{
    if (array->array.count < spec->fewest_items)
        lint_error(linter, LINT_INVALID_VALUE, array->position, "%s needs at least %zu item%s",
                   lint_subject(linter), spec->fewest_items, spec->fewest_items > 1 ? "s" : "");
    ValueSet seen = {0};
    LintStep step = {.parent = linter->at};
    linter->at = &step;
    for (; step.index < array->array.count; step.index++) {
        const Json *item = array->array.items[step.index];
        lint_value(linter, spec->items, item);
        if (spec->unique_items && !value_set_add(linter->arena, &seen, item))
            lint_error(linter, LINT_INVALID_VALUE, item->position, "%s repeats an earlier one",
                       lint_subject(linter));
    }
    linter->at = step.parent;
}

const Keys *lint_find_keys(const Linter *linter, KeyTables tables, Str name)
{
    const Keys *found = NULL;
    for (size_t i = 0; i < tables.count; i++) {
        for (const Keys *row = tables.items[i]; row->names; row++) {
            if ((!found || row->since <= linter->odcs) && has_word(row->names, name))
                found = row;
        }
    }
    return found;
}

/* As when "quality" is indented too little. */
static bool belongs_to_object(Linter *linter, const Spec *spec, Str key)
{
    return spec == &contract_spec &&
           lint_find_keys(linter, lint_key_tables(linter, &schema_object_spec, NULL), key);
}

static Str explain_unknown(Linter *linter, const Spec *spec, KeyTables tables, Str key)
{
    Arena *arena = linter->arena;
    const Keys *later = lint_find_keys(linter, tables, key);
    if (later)
        return str_format(arena, " before apiVersion v3.%d.0", (int)later->since);
    if (belongs_to_object(linter, spec, key))
        return STR("; it belongs to an object under \"schema\"");
    StrList names = {0};
    for (size_t i = 0; i < tables.count; i++) {
        for (const Keys *row = tables.items[i]; row->names; row++)
            names = split_words(arena, names, row->since <= linter->odcs ? row->names : NULL);
    }
    Str nearest = suggest_nearest(key, names);
    if (nearest.data)
        return str_format(arena, "; did you mean \"%.*s\"?", STR_ARG(nearest));
    if (spec->choose_keys)
        return STR(" of this type");
    return lint_find_keys(linter, tables, STR("customProperties"))
               ? STR("; keys of your own go under \"customProperties\"")
               : STR("");
}

static void refuse_key(Linter *linter, const Spec *spec, KeyTables tables, JsonMember member)
{
    bool is_allowed = spec->open_in >> linter->odcs & 1;
    if ((is_allowed ? linter->advice_count : linter->error_count) >= LINT_MAX_PROBLEMS)
        return;
    (is_allowed ? lint_advice : lint_error)(linter, LINT_UNKNOWN_KEY, member.position,
                                            "%s is not a key of %s%s",
                                            lint_quote(linter, member.key), spec->what,
                                            explain_unknown(linter, spec, tables, member.key).data);
}

static void check_required(Linter *linter, const Spec *spec, const Keys *row, const Json *object)
{
    Str rest = row->required_in >> linter->odcs & 1 ? str_from(row->names) : (Str){0};
    Str name;
    while (str_next_piece(&rest, ' ', &name)) {
        if (!json_find(object, name))
            lint_error(linter, LINT_MISSING_KEY, object->position, "%s needs \"%.*s\"", spec->what,
                       STR_ARG(name));
    }
}

KeyTables lint_key_tables(Linter *linter, const Spec *spec, const Json *object)
{
    KeyTables tables = {0};
    for (size_t i = 0; i < COUNT_OF(spec->keys) && spec->keys[i]; i++)
        LIST_PUSH(linter->arena, &tables, spec->keys[i]);
    if (spec->choose_keys)
        spec->choose_keys(linter, object, &tables);
    return tables;
}

static void check_members(Linter *linter, const Spec *spec, const Json *object)
{
    KeyTables tables = lint_key_tables(linter, spec, object);
    for (size_t i = 0; i < tables.count; i++) {
        for (const Keys *row = tables.items[i]; row->names; row++)
            check_required(linter, spec, row, object);
    }
    LintStep step = {.parent = linter->at};
    linter->at = &step;
    for (size_t i = 0; i < object->object.count; i++) {
        JsonMember member = object->object.items[i];
        const Keys *row = lint_find_keys(linter, tables, member.key);
        step.key = str_skip(member.key, 0);
        if (row && row->since <= linter->odcs)
            lint_value(linter, row->spec, member.value);
        else
            refuse_key(linter, spec, tables, member);
    }
    linter->at = step.parent;
}

void lint_value(Linter *linter, const Spec *spec, const Json *value)
{
    if (linter->error_count >= LINT_MAX_PROBLEMS)
        return;
    if (spec->kinds && !kinds_have(spec->kinds, value_kind(value))) {
        refuse_kind(linter, spec, value);
        return;
    }
    if (value->kind == JSON_STRING && spec->words[ODCS_3_0])
        check_word(linter, spec, value);
    if (value->kind == JSON_ARRAY && spec->items)
        check_items(linter, spec, value);
    if (value->kind == JSON_OBJECT && spec->what)
        check_members(linter, spec, value);
    if (spec->check)
        spec->check(linter, value);
}
