/* treaty rollback */
#include "cli/client/remote.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "report/check_text.h"

static const Option main_options[] = {
    SUBJECT_OPTION,
    {"to", OPTION_TEXT, "VERSION", "the version to restore"},
    {"commit", OPTION_TEXT, "TEXT", "the revision that this goes with, for the event"},
    {"reason", OPTION_TEXT, "TEXT", "why, for the event"},
    {0},
};

static bool run(const Arguments *arguments, ExitStatus *status, Error *error)
{
    Arena *arena = arguments->arena;
    StrList operands;
    TRY(remote_operands(arguments, 1, 1, &operands, error));
    Str subject = operands.items[0];
    if (!arguments_typed(arguments, "to"))
        return error_set(error, ERROR_MALFORMED,
                         "say which version to restore with --to; treaty list %.*s shows them",
                         STR_ARG(subject));
    Buffer target = remote_target(arena, "/api/v1/subjects/", subject, "/rollback");
    remote_pass_option(&target, arguments, "to");
    remote_pass_option(&target, arguments, "commit");
    remote_pass_option(&target, arguments, "reason");
    const Json *report = NULL;
    if (!remote_call(arguments, "POST", &target, &report, error)) {
        if (!json_get(report, "findings"))
            return false;
        *status = EXIT_REFUSED;
    }
    if (!remote_print_if_json(arguments, report))
        output_write(check_text(arena, report, (TextOptions){.colour = output_has_colour()}));
    return true;
}

const Command rollback_command = {
    .name = "rollback",
    .operands = "SUBJECT",
    .most_operands = 1,
    .summary = "Make an earlier version the latest again",
    .details =
        "It adds a version with the earlier one's id and deletes nothing, so every id still\n"
        "resolves. Findings show whom going back can hurt, but only a contract refuses it.",
    .examples =
        "treaty rollback orders-value --to 3 --reason 'version 4 changed the scale of total'",
    .options = {main_options, reply_format_options, client_options},
    .run = run,
};
