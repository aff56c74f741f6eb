/* A stretch of the input, and what one thread finds in it without knowing of the others. It is
 * checked as one batch, or as several where that would take too much memory. */
#pragma once

#include "validation/samples.h"
#include "validation/tally.h"
#include "validation/validation.h"

typedef LIST_OF(Frame) FrameList;

/* `{validation}` is empty. */
typedef struct {
    const Validation *validation;
    const RecordReader *reader;
    size_t number;
    size_t input;      /* which of the source's readers that is */
    Arena *for_reader; /* if the part is that reader's last; else NULL */
    Arena for_frames;
    Arena for_batch;
    Arena scratch; /* for one record */
    FrameList frames;
    size_t next_frame;
    bool has_failed; /* after its frames */
    Error error;

    /* Of the batch at hand. It has their count, and `part_record` gives each. */
    FrameList records;
    Bitmap invalid;
    Tally tally;
    BatchBreaches *found; /* against a contract */
    void *observed;
    Validator validator;             /* against a schema */
    LIST_OF(const Schema *) writers; /* of binary records, each time that it changes */
} Part;

/* Takes the next frames. False if there will be no more. */
bool part_read(Part *part, RecordReader *reader);

/* Checks the next batch. False if that fails. */
MUST_USE bool part_check(Part *part);

static inline bool part_is_checked(const Part *part)
{
    return part->next_frame == part->frames.count;
}

/* Completes the tally with what rests on the records before: `seen` are their keys, and `before`
 * says which samples are still wanted. */
void part_finish_tally(Part *part, KeySet **seen, const Tally *before);

/* A frame of just that record of the batch, so that it can be read again. */
Frame part_record(const Part *part, size_t index);

/* Why the batch's record `index` is invalid. It and `record` last until the next call. */
ReasonList part_explain(Part *part, size_t index, Record *record);

/* Empties it, but keeps its memory for the next. */
void part_reset(Part *part);
void part_release(Part *part);
