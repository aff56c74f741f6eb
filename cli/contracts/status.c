/* treaty contract activate, deprecate and retire */
#include "base/json_build.h"
#include "cli/contracts/commands.h"
#include "cli/contracts/remote.h"
#include "cli/output.h"
#include "report/governance_text.h"

static const Option reason_options[] = {
    {"reason", OPTION_TEXT, "TEXT", "why, for the consumers"},
    {0},
};

static const Option sunset_options[] = {
    {"sunset", OPTION_TEXT, "DATE",
     "when the major ends, as 2031-03-01 or in RFC 3339; by default after the notice period"},
    {0},
};

static bool put_status(const Arguments *arguments, Str name, Str sunset, ExitStatus *status,
                       Error *error)
{
    Arena *arena = arguments->arena;
    Buffer target = contract_target(arena, arguments->operands.items[0], "/versions");
    contract_target_append(&target, arguments->operands.items[1]);
    contract_target_append(&target, STR("status"));
    Json *body = json_new_object(arena);
    json_put_string(arena, body, "status", name);
    json_put_string(arena, body, "sunset", sunset);
    contract_pass_option(arguments, body, "reason");
    const Json *reply;
    TRY(contract_call(arguments, "PUT", &target, body, &reply, status, error));
    if (reply)
        output_write(governance_version_text(arena, reply));
    return true;
}

static bool activate(const Arguments *arguments, ExitStatus *status, Error *error)
{
    return put_status(arguments, STR("active"), (Str){0}, status, error);
}

static bool deprecate(const Arguments *arguments, ExitStatus *status, Error *error)
{
    return put_status(arguments, STR("deprecated"), arguments_text(arguments, "sunset"), status,
                      error);
}

static bool retire(const Arguments *arguments, ExitStatus *status, Error *error)
{
    return put_status(arguments, STR("retired"), (Str){0}, status, error);
}

const Command contract_activate_command = {
    .name = "activate",
    .operands = "ID VERSION",
    .fewest_operands = 2,
    .most_operands = 2,
    .summary = "Put a draft in force, or take back a deprecation",
    .examples = "treaty contract activate orders 1.0.0",
    .options = {reason_options, reply_format_options, client_options},
    .run = activate,
};

const Command contract_deprecate_command = {
    .name = "deprecate",
    .operands = "ID VERSION",
    .fewest_operands = 2,
    .most_operands = 2,
    .summary = "Give a major a sunset",
    .details = "It covers every version of that major, and VERSION may be the major alone. Its\n"
               "consumers are told now, reminded as the sunset nears, and not waited for after it.",
    .examples = "treaty contract deprecate orders 1 --sunset 2031-03-01 --reason 'move to 2.0.0'",
    .options = {sunset_options, reason_options, reply_format_options, client_options},
    .run = deprecate,
};

const Command contract_retire_command = {
    .name = "retire",
    .operands = "ID VERSION",
    .fewest_operands = 2,
    .most_operands = 2,
    .summary = "Take back a bad version",
    .details = "Ranges then resolve to the last good one. The number is not used again.\n"
               "To end a whole major, deprecate it.",
    .examples = "treaty contract retire orders 1.3.0 --reason 'the currency was not ready'",
    .options = {reason_options, reply_format_options, client_options},
    .run = retire,
};
