#include "compat/finding.h"

const char *severity_name(Severity severity)
{
    static const char *const names[] = {
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_UNPROVEN] = "unproven",
        [SEVERITY_BREAKING] = "breaking",
    };
    return names[severity];
}

const char *direction_name(Direction direction)
{
    return direction == DIRECTION_BACKWARD ? "backward" : "forward";
}

const char *finding_rule_name(FindingRule rule)
{
#define AS_NAME(id) [FINDING_##id] = #id,
    static const char *const names[] = {EACH_FINDING_RULE(AS_NAME)};
#undef AS_NAME
    return names[rule];
}
