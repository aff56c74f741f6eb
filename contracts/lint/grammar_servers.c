/* Servers: which keys each type has. */
#include "contracts/lint/grammar.h"
#include "model/words.h"

static void check_port(Linter *linter, const Json *port)
{
    static const Spec number_or_variable = {KINDS_INTEGER | KINDS_STRING};
    lint_value(linter, linter->odcs < ODCS_3_2 ? &integer_spec : &number_or_variable, port);
}

static void check_sftp_location(Linter *linter, const Json *location)
{
    if (!str_starts_with(location->string, STR("sftp://")))
        lint_error(linter, LINT_INVALID_VALUE, location->position,
                   "the location of an SFTP server starts with sftp://");
}

static const Spec port = {.check = check_port};
static const Spec sftp_location = {KINDS_STRING, .check = check_sftp_location};

#define NEEDS(names)                                                                               \
    {                                                                                              \
        (names), &text_spec, .required_in = ALWAYS                                                 \
    }
#define MAY(names)                                                                                 \
    {                                                                                              \
        (names), &text_spec                                                                        \
    }
#define NEEDS_PORT                                                                                 \
    {                                                                                              \
        "port", &port, .required_in = ALWAYS                                                       \
    }
#define MAY_PORT                                                                                   \
    {                                                                                              \
        "port", &port                                                                              \
    }
#define MAY_ENCODING                                                                               \
    {                                                                                              \
        "encoding", &text_spec, ODCS_3_2                                                           \
    }

static const struct {
    const char *types;
    const Keys *keys;
} sources[] = {
    {"api", KEYS(NEEDS("location"))},
    {"athena", KEYS(NEEDS("schema"), {"stagingDir", &text_spec, .required_in = IN_3_0 | IN_3_1},
                    MAY("catalog regionName"), {"workgroup", &text_spec, ODCS_3_2})},
    {"azure", KEYS(NEEDS("location format"), MAY("delimiter"), MAY_ENCODING)},
    {"bigquery", KEYS(NEEDS("project dataset"))},
    {"clickhouse mysql synapse", KEYS(NEEDS("host database"), NEEDS_PORT)},
    {"cloudsql postgres postgresql vertica", KEYS(NEEDS("host database schema"), NEEDS_PORT)},
    {"databricks", KEYS(NEEDS("catalog schema"), MAY("host"))},
    {"db2", KEYS(NEEDS("host database"), NEEDS_PORT, MAY("schema"))},
    {"denodo", KEYS(NEEDS("host"), NEEDS_PORT, MAY("database"))},
    {"dremio", KEYS(NEEDS("host"), NEEDS_PORT, MAY("schema"))},
    {"duckdb", KEYS(NEEDS("database"), MAY("schema"))},
    {"exasol", KEYS(NEEDS("host"), MAY_PORT, MAY("schema"))},
    {"fastobjects poet versant", KEYS(NEEDS("database"), MAY("host"), MAY_PORT)},
    {"glue", KEYS(NEEDS("account database"), MAY("location format"), MAY_ENCODING)},
    {"hana", KEYS(NEEDS("host"), MAY_PORT, MAY("database schema"))},
    {"btrieve hive impala informix ingres vectorwise zen", KEYS(NEEDS("host database"), MAY_PORT)},
    {"iceberg", KEYS(NEEDS("catalog catalogUrl"), MAY("namespace warehouse"))},
    {"kafka", KEYS(NEEDS("host"), MAY("format"), MAY_ENCODING)},
    {"kinesis", KEYS(MAY("region format"), MAY_ENCODING)},
    {"local", KEYS(NEEDS("path format"), MAY_ENCODING)},
    {"oracle", KEYS(NEEDS("host serviceName"), NEEDS_PORT)},
    {"presto", KEYS(NEEDS("host"), MAY("catalog schema"))},
    {"pubsub", KEYS(NEEDS("project"))},
    {"redshift", KEYS(NEEDS("database schema"), MAY("host region account"))},
    {"s3", KEYS(NEEDS("location"), MAY("endpointUrl format delimiter"), MAY_ENCODING)},
    {"sftp", KEYS({"location", &sftp_location, .required_in = ALWAYS}, MAY("format delimiter"),
                  MAY_ENCODING)},
    {"snowflake", KEYS(NEEDS("account database schema"), MAY("host warehouse"), MAY_PORT)},
    {"sqlserver", KEYS(NEEDS("host database schema"), MAY_PORT)},
    {"teradata", KEYS(NEEDS("host"), MAY_PORT, MAY("database"))},
    {"trino", KEYS(NEEDS("host catalog schema"), NEEDS_PORT)},
    {"custom", KEYS(MAY("account catalog database dataset delimiter endpointUrl format host"),
                    MAY("location path project region regionName schema serviceName stagingDir"),
                    MAY("warehouse"), {"stream", &text_spec, ODCS_3_1}, MAY_PORT, MAY_ENCODING)},
};

static void choose_keys(Linter *linter, const Json *server, KeyTables *tables)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (word_is_among(json_get_string(server, "type"), sources[i].types))
            LIST_PUSH(linter->arena, tables, sources[i].keys);
    }
}

static const Spec type = {
    KINDS_STRING,
    {"api athena azure bigquery clickhouse cloudsql custom databricks db2 denodo dremio duckdb "
     "glue informix kafka kinesis local mysql oracle postgres postgresql presto pubsub redshift s3 "
     "sftp snowflake sqlserver synapse trino vertica",
     "hive impala zen",
     "btrieve exasol fastobjects hana iceberg ingres poet teradata vectorwise versant"},
};

static const Keys common_keys[] = {
    NEEDS("server"),
    {"type", &type, .required_in = ALWAYS},
    MAY("description environment"),
    {"roles", LIST_SPEC(&role_spec)},
    {"customProperties", &custom_properties_spec},
    {"id", &id_spec, ODCS_3_1},
    {0},
};

const Spec server_spec = {
    KINDS_OBJECT,      .what = "a server", .keys = {common_keys}, .choose_keys = choose_keys,
    .open_in = IN_3_0,
};
