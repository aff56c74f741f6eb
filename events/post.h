/* HTTP POSTs that run side by side on one thread, over libcurl. Only http and https are spoken, no
 * redirect is followed, and no connection is made to a forbidden address (address.h). */
#pragma once

#include "events/notifier.h"
#include "events/options.h"

/* Keeps connections open between posts. One thread uses it at a time. */
typedef struct Poster Poster;
typedef struct Post Post;

typedef struct {
    Str url;
    StrList headers; /* "Name: value", as C strings */
    Str body;
} PostRequest;

typedef struct {
    int status;          /* 0 if no answer came */
    int64_t retry_after; /* in milliseconds; 0 if the receiver did not say */
    Str body;            /* only its start */
    Str failure;         /* why no answer came; it names at most the host of the URL */
    int64_t started_at;
    int64_t milliseconds;
} Answer;

/* It lasts until the arena is released, by when every post must have ended. */
Poster *poster_create(Arena *arena, const PostOptions *options);

/* Takes each post as far as it can go without waiting. */
void poster_run(Poster *poster);

/* Until a post can go on or the notifier wakes it, but no later than `deadline` on `clock_steady`.
 */
void poster_wait(Poster *poster, const Notifier *notifier, int64_t deadline);

/* The post borrows the request's body. Releasing the arena ends it, answered or not. */
Post *post_start(Poster *poster, Arena *arena, PostRequest request);

/* NULL while it is under way. */
const Answer *post_answer(const Post *post);
