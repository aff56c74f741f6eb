/* What comparing two schemas finds. */
#pragma once

#include "base/json.h"
#include "compat/edit/edit.h"
#include "compat/finding_rules.h"
#include "compat/schema.h"

typedef enum {
    SEVERITY_WARNING,  /* allowed, yet data can be misread or lost */
    SEVERITY_UNPROVEN, /* neither a proof nor a witness was found */
    SEVERITY_BREAKING, /* the reader would fail, or the format's rule refuses it */
} Severity;

typedef enum {
    DIRECTION_BACKWARD, /* the new schema reads what the old one wrote */
    DIRECTION_FORWARD,  /* the old schema reads what the new one writes */
} Direction;

/* A record that is valid for the writer, and that the reader rejects or misreads. It has been
 * through our own validator or decoder: `record`, `read_as` and `error` are what came out. */
typedef struct {
    const Json *record;
    Str bytes;           /* Avro and Protobuf: the encoding, with no framing */
    Str message;         /* Protobuf: the message's full name */
    const Json *read_as; /* what the reader makes of it, if it reads it */
    Str error;           /* else why it does not */
} Witness;

typedef struct {
    FindingRule rule;
    Severity severity;
    Str path; /* the field, as its users name it */

    /* One sentence each, in lower case, with no full stop. */
    Str message;
    Str fix;

    SchemaPlace in_writer;
    SchemaPlace in_reader;

    const Witness *witness;
    Str no_witness; /* without a witness: why no record shows this */

    /* It is about the new schema itself, so it is the same in each direction, against any version.
     */
    bool is_intrinsic;

    const void *clue; /* the format's own, for drafting an edit; may be NULL */
    const Edit *edit; /* its part of `Check.edit`, or NULL */

    /* Set by whoever ran the comparison. */
    Direction direction;
    int32_t version; /* 0 where it was not found against a version */
    Str against;     /* "version 3", "old.avsc" */
} Finding;

typedef LIST_OF(Finding) FindingList;

static inline SchemaPlace finding_place_in_new(const Finding *finding)
{
    return finding->direction == DIRECTION_BACKWARD ? finding->in_reader : finding->in_writer;
}

static inline SchemaPlace finding_place_in_old(const Finding *finding)
{
    return finding->direction == DIRECTION_BACKWARD ? finding->in_writer : finding->in_reader;
}

/* "breaking", "backward", and so on. */
const char *severity_name(Severity severity);
const char *direction_name(Direction direction);
