/* The formats that there are, by name and by the look of a text. */
#pragma once

#include "compat/format.h"

enum {
    FORMAT_COUNT = 3
};

extern const Format *const all_formats[FORMAT_COUNT];

/* By its `schemaType`, in exactly that spelling. NULL if there is none. */
const Format *format_named(Str name);

/* The same for a member of Confluent's API, where no `schemaType` means Avro. */
const Format *format_of_schema_type(Str type);

/* By what a person might type: any letter case, "proto", "json-schema", or a file's extension.
 * Fails with ERROR_INVALID_SCHEMA. */
MUST_USE bool format_from_word(Str word, const Format **format, Error *error);

/* The format that `text` is written in. Some texts, such as {"type": "string"}, are both Avro and
 * JSON Schema; those, and broken ones that look like JSON, are `likely` if it is one of the two. */
const Format *format_detect(Str text, const Format *likely);

/* The same, but NULL for a text that could be of two. */
const Format *format_detect_surely(Str text);
