/* Queries on the search index. Its migrations say what terms and documents are. */
#pragma once

#include "storage/store.h"

/* These are derived from the other tables. */
#define SEARCH_TABLES "search_documents search_progress search_stems search_terms"

MUST_USE bool search_progress(Transaction *transaction, int64_t *sequence, Error *error);
MUST_USE bool search_set_progress(Transaction *transaction, int64_t sequence, Error *error);

/* Empties the index, and sets its progress back to the start. */
MUST_USE bool search_clear(Transaction *transaction, Error *error);

typedef struct {
    int64_t sequence;
    Str name;
} ChangedName;

typedef LIST_OF(ChangedName) ChangedNameList;

/* The subjects of the events after `sequence`, each once, in the order of their last events. */
MUST_USE bool search_changed_names(Transaction *transaction, int64_t sequence, int64_t limit,
                                   ChangedNameList *names, Error *error);

/* A document's terms, by the subject that they come from. Its own are first, and have no holder. */
typedef struct {
    Str holder;
    StrList terms;
} TermGroup;

typedef LIST_OF(TermGroup) TermGroupList;

/* Gives the document exactly these terms. With none, it is removed. */
MUST_USE bool search_put(Transaction *transaction, Str document, TermGroupList groups,
                         Error *error);

enum {
    SEARCH_BATCH = 16 /* as in the SQL; PostgreSQL takes a round trip for each statement */
};

typedef struct {
    Str document;
    TermGroupList groups;
} IndexedDocument;

typedef LIST_OF(IndexedDocument) IndexedDocumentList;

/* Of 1 to SEARCH_BATCH documents, those that the index has, in any order. */
MUST_USE bool search_get(Transaction *transaction, StrList documents, IndexedDocumentList *found,
                         Error *error);

/* The terms from `first` up to, and without, `end`. */
typedef struct {
    Str first;
    Str end;
} TermRange;

typedef LIST_OF(TermRange) TermRangeList;

TermRange search_range_of_prefix(Arena *arena, Str prefix);

/* Ranges, in order, that cover each term which starts with `prefix` and has `word` further on than
 * just after it. They may overlap and hold other terms. Both texts are of letters and digits. */
MUST_USE bool search_ranges_around(Transaction *transaction, Str prefix, Str word,
                                   TermRangeList *ranges, Error *error);

/* How many rows have a term that starts with `prefix`, counting no further than `most`. */
MUST_USE bool search_count(Transaction *transaction, Str prefix, int64_t most, int64_t *count,
                           Error *error);

typedef struct {
    Str term;
    Str document;
} Posting;

typedef LIST_OF(Posting) PostingList;

/* Those in the range whose term contains `word`, by term and document, from just past `after`. */
MUST_USE bool search_postings(Transaction *transaction, TermRange range, Str word, Posting after,
                              int64_t limit, PostingList *postings, Error *error);
