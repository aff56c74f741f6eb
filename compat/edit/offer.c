#include "compat/edit/offer.h"

/* Each draft may read the whole text, and findings can share a long edit. */
enum {
    MOST_FINDINGS = 3 * COMPARISON_MAX_FINDINGS,
    MOST_REPLACEMENTS = 20000,
    MOST_BYTES_FOR_DRAFTS = 32 << 20,
};

/* An edit or NULL for each of the first `count` findings. */
typedef struct {
    const Edit **edits;
    size_t count;
} Drafts;

static bool refuses(const Check *check, const Finding *finding)
{
    return finding->severity != SEVERITY_WARNING || check->rules.fail_on_warning;
}

static const Edit *draft(Editor *editor, const Finding *finding)
{
    editor->edit = (Edit){0};
    if (!editor->schema->format->draft_edit(editor, finding) ||
        !replacements_order(&editor->edit.replacements))
        return NULL;
    return arena_copy(editor->arena, &editor->edit, sizeof editor->edit);
}

static Drafts draft_all(const Check *check)
{
    Editor editor = editor_new(check->arena, check->proposed, check->findings);
    size_t most = MIN_OF(check->findings.count, MOST_FINDINGS);
    Drafts drafts = {ARENA_ARRAY(check->arena, const Edit *, most)};
    size_t limit = arena_used(check->arena) + MOST_BYTES_FOR_DRAFTS;
    for (size_t size = 0;
         drafts.count < most && size < MOST_REPLACEMENTS && arena_used(check->arena) < limit;
         drafts.count++) {
        const Edit *edit = draft(&editor, &check->findings.items[drafts.count]);
        drafts.edits[drafts.count] = edit;
        size += edit ? edit->replacements.count : 0;
    }
    return drafts;
}

static bool merge(Arena *arena, Drafts drafts, Edit *whole)
{
    StrList summaries = {0};
    *whole = (Edit){0};
    for (size_t i = 0; i < drafts.count; i++) {
        const Edit *edit = drafts.edits[i];
        if (edit && !str_list_contains(summaries, edit->summary))
            LIST_PUSH(arena, &summaries, edit->summary);
        for (size_t k = 0; edit && k < edit->replacements.count; k++)
            LIST_PUSH(arena, &whole->replacements, edit->replacements.items[k]);
    }
    whole->summary = str_join(arena, summaries, STR("; "));
    return summaries.count > 0 && replacements_order(&whole->replacements);
}

static Str key_of(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s %d %.*s", finding_rule_name(finding->rule),
                      (int)finding->direction, STR_ARG(finding->path));
}

/* Whether each finding that is left was there before, and has no edit. */
static bool leaves_only_unedited(const Check *before, Drafts drafts, const Check *after)
{
    SCOPED(arena_release) Arena arena = {0};
    HashMap unedited = {0};
    for (size_t i = 0; i < before->findings.count; i++) {
        if (i >= drafts.count || !drafts.edits[i])
            hash_map_put(&arena, &unedited, key_of(&arena, &before->findings.items[i]), before);
    }
    for (size_t i = 0; i < after->findings.count; i++) {
        if (!hash_map_get(&unedited, key_of(&arena, &after->findings.items[i])))
            return false;
    }
    return true;
}

static bool prove(Check *check, Drafts drafts, Recheck recheck)
{
    Arena *arena = check->arena;
    Edit whole;
    Check after;
    if (!merge(arena, drafts, &whole))
        return false;
    Str text = replacements_apply(arena, check->proposed->source.text, whole.replacements);
    if (!recheck.run(recheck.context, text, &after) || !after.compatible ||
        !leaves_only_unedited(check, drafts, &after))
        return false;
    check->edit = arena_copy(arena, &whole, sizeof whole);
    for (size_t i = 0; i < drafts.count; i++)
        check->findings.items[i].edit = drafts.edits[i];
    return true;
}

/* False if there was none to drop. */
static bool drop_optional(const Check *check, Drafts drafts)
{
    bool dropped = false;
    for (size_t i = 0; i < drafts.count; i++) {
        if (drafts.edits[i] && !refuses(check, &check->findings.items[i])) {
            drafts.edits[i] = NULL;
            dropped = true;
        }
    }
    return dropped;
}

void edits_offer(Check *check, bool asked_for, Recheck recheck)
{
    if ((check->compatible && !asked_for) || check->findings.count == 0 || !check->proposed ||
        !check->proposed->format->draft_edit)
        return;
    Drafts drafts = draft_all(check);
    if (!prove(check, drafts, recheck) && drop_optional(check, drafts))
        (void)prove(check, drafts, recheck);
}
