#include "cli/contracts/remote.h"

#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/percent.h"
#include "cli/output.h"

enum {
    HTTP_CONFLICT = 409
};

Buffer contract_target(Arena *arena, Str id, const char *after)
{
    return remote_target(arena, "/api/v1/contracts/", id, after);
}

void contract_target_append(Buffer *target, Str segment)
{
    Str encoded = percent_encode(target->arena, segment);
    buffer_append_char(target, '/');
    buffer_append(target, encoded);
}

/* An empty one would drop out of the path, which would then name another route. */
static bool vet_operands(const Arguments *arguments, Error *error)
{
    return !str_list_contains(arguments->operands, STR("")) ||
           error_set(error, ERROR_MALFORMED, "an operand is empty; is a variable not set?");
}

bool contract_call(const Arguments *arguments, const char *method, Buffer *target, const Json *body,
                   const Json **reply, ExitStatus *status, Error *error)
{
    Arena *arena = arguments->arena;
    ClientRequest request = {method, buffer_text(target)};
    ClientReply answer;
    Client *client;
    if (body)
        request.body = json_print(arena, body, JSON_COMPACT);
    TRY(vet_operands(arguments, error));
    TRY(client_open(arguments, &client, error));
    TRY(client_send(client, arena, &request, &answer, error));
    if (!client_read_json(client, arena, answer, reply, error)) {
        Str message = json_get_string(*reply, "message");
        if (answer.status != HTTP_CONFLICT || !message.data)
            return false;
        output_error(message);
        *status = EXIT_REFUSED;
    }
    if (remote_print_if_json(arguments, *reply) || *status == EXIT_REFUSED)
        *reply = NULL;
    return true;
}

void contract_pass_option(const Arguments *arguments, Json *body, const char *name)
{
    json_put_string(arguments->arena, body, name, arguments_text(arguments, name));
}
