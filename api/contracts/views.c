#include "api/contracts/views.h"

#include <inttypes.h>

#include "api/reply.h"
#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_expect.h"
#include "base/percent.h"

bool view_load(Request *request, ContractView *view, Error *error)
{
    Str id = request_path_value(request, "id");
    TRY(ledger_load_known(&request->session, id, &view->ledger, error));
    return adoption_load(&view->ledger, &view->adoption, error);
}

bool view_find_version(Request *request, const Ledger *ledger, ContractVersion **version,
                       Error *error)
{
    TRY(ledger_find(ledger, request_path_value(request, "version"), version, error));
    view_add_deprecation_headers(request, ledger, *version);
    return true;
}

/* RFC 9745 and RFC 8594. The id is percent-encoded, and a version holds nothing that needs it. */
void view_add_deprecation_headers(Request *request, const Ledger *ledger,
                                  const ContractVersion *version)
{
    Arena *arena = request->arena;
    const Deprecation *deprecation = version->deprecation;
    if (!deprecation)
        return;
    const ContractVersion *latest = ledger_latest(ledger);
    Str home = str_concat(arena, STR("/api/v1/contracts/"), percent_encode(arena, ledger->id));
    Buffer link = {.arena = arena};
    if (contract_version_is_live(latest) && latest->semver.major > version->semver.major)
        buffer_format(&link, "<%s/versions/%.*s>; rel=\"successor-version\", ", home.data,
                      STR_ARG(latest->stored.version));
    buffer_format(&link, "<%s/impact>; rel=\"deprecation\"", home.data);
    reply_add_header(request, "Deprecation",
                     str_format(arena, "@%" PRId64, deprecation->deprecated_at / 1000).data);
    reply_add_header(request, "Sunset", clock_format_http(arena, deprecation->sunset).data);
    reply_add_header(request, "Link", buffer_text(&link).data);
}

Json *view_version(Arena *arena, const ContractVersion *version, const Adoption *adoption)
{
    const StoredContract *stored = &version->stored;
    const Deprecation *deprecation = version->deprecation;
    Json *view = json_new_object(arena);
    json_put_string(arena, view, "id", stored->contract);
    json_put_string(arena, view, "version", stored->version);
    json_put_string(arena, view, "status", str_from(contract_status_name(version->status)));
    if (adoption)
        json_put(arena, view, "inForce", json_boolean(adoption_is_in_force(adoption, version)));
    if (deprecation) {
        json_put_string(arena, view, "deprecatedAt",
                        clock_format(arena, deprecation->deprecated_at));
        json_put_string(arena, view, "sunset", clock_format(arena, deprecation->sunset));
    }
    json_put_string(arena, view, "reason", deprecation ? deprecation->reason : stored->reason);
    JsonMemberList summary = json_members(json_reread(arena, stored->summary));
    for (size_t i = 0; i < summary.count; i++)
        json_set_member(arena, view, summary.items[i]);
    json_put_string(arena, view, "fingerprint", stored->fingerprint);
    json_put_string(arena, view, "previousVersion", stored->previous);
    json_put_string(arena, view, "bump", stored->bump);
    json_put_string(arena, view, "publishedAt", clock_format(arena, stored->published_at));
    json_put_string(arena, view, "publishedBy", stored->published_by);
    return view;
}

Json *view_signoff(Arena *arena, const SignOff *signoff)
{
    Json *view = json_new_object(arena);
    json_put_string(arena, view, "consumer", signoff->consumer);
    json_put_string(arena, view, "version", signoff->version);
    json_put_string(arena, view, "reason", signoff->reason);
    json_put_string(arena, view, "signedAt", clock_format(arena, signoff->signed_at));
    json_put_string(arena, view, "signedBy", signoff->signed_by);
    return view;
}

Json *view_objection(Arena *arena, const Objection *objection)
{
    Json *view = json_new_object(arena);
    json_put_string(arena, view, "consumer", objection->consumer);
    json_put_string(arena, view, "version", objection->version);
    json_put_string(arena, view, "reason", objection->reason);
    json_put_string(arena, view, "objectedAt", clock_format(arena, objection->objected_at));
    json_put_string(arena, view, "objectedBy", objection->objected_by);
    return view;
}

static const Json *sunsets_json(Arena *arena, const Adoption *adoption)
{
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < adoption->ledger->majors.count; i++) {
        const Deprecation *deprecation = adoption->ledger->majors.items[i]->deprecation;
        if (!deprecation)
            continue;
        Json *json = json_new_object(arena);
        json_put_integer(arena, json, "major", deprecation->major);
        json_put_string(arena, json, "sunset", clock_format(arena, deprecation->sunset));
        json_put_string(arena, json, "reason", deprecation->reason);
        json_put(arena, json, "consumers",
                 json_new_strings(arena, adoption_declared_on(adoption, deprecation->major)));
        json_append(arena, list, json);
    }
    return list;
}

bool view_put_transition(const Adoption *adoption, Json *json, Error *error)
{
    Session *session = adoption->ledger->session;
    Arena *arena = session->arena;
    ObjectionList objections = {0};
    if (adoption->consumers.count > 0)
        TRY(objections_of(&session->transaction, adoption->ledger->id, &objections, error));
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < objections.count; i++)
        json_append(arena, list, view_objection(arena, &objections.items[i]));
    json_put(arena, json, "objections", list);
    json_put(arena, json, "sunsets", sunsets_json(arena, adoption));
    return true;
}

static bool read_required_text(const Json *body, const char *name, Str *text, Error *error)
{
    TRY(json_expect_string(json_get(body, name), name, text, error));
    return text->length > 0 || error_set(error, ERROR_UNPROCESSABLE, "the body needs \"%s\"", name);
}

bool view_read_response(const Request *request, Response *response, Error *error)
{
    const Json *body = request->json;
    *response = (Response){.id = request_path_value(request, "id")};
    TRY(read_required_text(body, "consumer", &response->consumer, error));
    TRY(read_required_text(body, "version", &response->version, error));
    return json_expect_string(json_get(body, "reason"), "reason", &response->reason, error);
}

Json *view_consumer(Arena *arena, const Consumer *consumer)
{
    Json *view = json_new_object(arena);
    json_put_string(arena, view, "name", consumer->stored.name);
    json_put_integer(arena, view, "major", consumer->stored.major);
    json_put_unless_empty(arena, view, "fields", json_new_strings(arena, consumer->fields));
    json_put_string(arena, view, "contact", consumer->stored.contact);
    json_put_string(arena, view, "state", str_from(consumer_state_name(consumer->state)));
    if (consumer->signoff)
        json_put_string(arena, view, "signedOff", consumer->signoff->version);
    json_put_string(arena, view, "declaredAt", clock_format(arena, consumer->stored.declared_at));
    return view;
}

bool page_start(Request *request, ListPage *page, Error *error)
{
    Str after = request_parameter(request, "after");
    *page =
        (ListPage){.after = after.data ? after : STR(""), .items = json_new_array(request->arena)};
    return request_limit(request, USUAL_PAGE_LIMIT, &page->limit, error);
}

bool page_is_full(const ListPage *page)
{
    return page->items->array.count >= (size_t)page->limit;
}

void page_add(Arena *arena, ListPage *page, const Json *item, Str cursor)
{
    json_append(arena, page->items, item);
    page->after = cursor;
}

Str page_cursor_of_response(Arena *arena, int64_t major, Str consumer)
{
    return str_format(arena, "%010" PRId64 ":%.*s", major, STR_ARG(consumer));
}

Json *page_json(Arena *arena, const ListPage *page, const char *name)
{
    Json *reply = json_new_object(arena);
    json_put(arena, reply, name, page->items);
    json_put_string(arena, reply, "next", page->after);
    return reply;
}
