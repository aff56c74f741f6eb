#include "cli/transfer/glue/aws.h"

#include <stdlib.h>

#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/utf8.h"

enum {
    RESULTS_IN_PAGE = 50 /* the most that every operation takes */
};

static Str variable(const char *name)
{
    return str_trim(str_from(getenv(name)));
}

static Str endpoint_of(Arena *arena, Str region)
{
    Str given = variable("AWS_ENDPOINT_URL_GLUE");
    if (given.length == 0)
        given = variable("AWS_ENDPOINT_URL");
    if (given.length > 0)
        return given;
    return str_format(arena, "https://glue.%.*s.amazonaws.com%s", STR_ARG(region),
                      str_starts_with(region, STR("cn-")) ? ".cn" : "");
}

bool aws_connect(const Arguments *arguments, Str region, Client **client, Error *error)
{
    Arena *arena = arguments->arena;
    Str key = variable("AWS_ACCESS_KEY_ID");
    Str secret = variable("AWS_SECRET_ACCESS_KEY");
    Str token = variable("AWS_SESSION_TOKEN");
    if (key.length == 0 || secret.length == 0)
        return error_set(error, ERROR_MALFORMED,
                         "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; for a profile, "
                         "`aws configure export-credentials --format env` prints them");
    if (!utf8_is_valid(token) || utf8_has_control_character(token))
        return error_set(error, ERROR_MALFORMED, "AWS_SESSION_TOKEN must be one line of text");
    ClientTarget target = {
        .url = endpoint_of(arena, region),
        .basic_credentials = str_concat_with(arena, key, ':', secret),
        .aws_scope = str_concat(arena, region, STR(":glue")),
        .ca_file = arguments_text(arguments, "source-ca"),
        .timeout_seconds = arguments_number(arguments, "timeout"),
    };
    if (token.length > 0)
        LIST_PUSH(arena, &target.headers, str_concat(arena, STR("X-Amz-Security-Token: "), token));
    return client_connect(arena, target, client, error);
}

static bool is_exception(const Json *reply, const char *name)
{
    return str_ends_with(json_get_string(reply, "__type"), str_from(name));
}

static bool is_passing(ClientReply reply, const Json *body)
{
    return reply.status == 503 || is_exception(body, "ThrottlingException") ||
           is_exception(body, "InternalServiceException") ||
           is_exception(body, "OperationTimeoutException");
}

static bool fail_as_told(const char *operation, ClientReply reply, const Json *body, Error *error)
{
    Str type = json_get_string(body, "__type");
    Str message = json_get_string(body, json_get(body, "Message") ? "Message" : "message");
    if (!type.data)
        return error_set(error, ERROR_UNAVAILABLE, "%s is not answered as Glue would (status %d)",
                         operation, reply.status);
    return error_set(error,
                     is_exception(body, "EntityNotFoundException") ? ERROR_NOT_FOUND
                                                                   : ERROR_UNPROCESSABLE,
                     "%s: %.*s: %.*s", operation, STR_ARG(type), STR_ARG(message));
}

bool aws_call(Client *client, Arena *arena, const char *operation, const Json *input,
              const Json **output, Error *error)
{
    ClientRequest request = {
        .method = "POST",
        .target = STR("/"),
        .body = json_print(arena, input, JSON_COMPACT),
        .content_type = "application/x-amz-json-1.1",
        .header = str_format(arena, "X-Amz-Target: AWSGlue.%s", operation).data,
    };
    RetryState retry = {0};
    ClientReply reply;
    do {
        TRY(client_send(client, arena, &request, &reply, error));
        *output = json_reread(arena, reply.body);
    } while (is_passing(reply, *output) && client_pause(&retry, &reply));
    return (reply.status == 200 && json_is(*output, JSON_OBJECT)) ||
           fail_as_told(operation, reply, *output, error);
}

bool aws_call_pages(Client *client, Arena *arena, const char *operation, const Json *input,
                    JsonList *pages, Error *error)
{
    Json *next = json_shallow_copy(arena, input);
    HashMap tokens = {0};
    json_put_integer(arena, next, "MaxResults", RESULTS_IN_PAGE);
    *pages = (JsonList){0};
    for (;;) {
        const Json *page;
        TRY(aws_call(client, arena, operation, next, &page, error));
        LIST_PUSH(arena, pages, page);
        Str token = json_get_string(page, "NextToken");
        if (token.length == 0)
            return true;
        if (hash_map_add(arena, &tokens, token, page))
            return error_set(error, ERROR_UNPROCESSABLE, "%s gives the same page again", operation);
        json_put_string(arena, next, "NextToken", token);
    }
}
