#include "events/post.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/version.h"
#include "events/address.h"

enum {
    DEFAULT_TIMEOUT_SECONDS = 15,
    IDLE_CONNECTIONS = 256,
    KEPT_BODY_BYTES = 256,

    /* Reading to the end keeps the connection usable, which is worth no more than this. */
    MOST_BODY_BYTES = 64 << 10,

    LONGEST_RETRY_AFTER_SECONDS = 24 * 60 * 60,
};

struct Poster {
    CURLM *multi;
    PostOptions options;
};

struct Post {
    Poster *poster;
    CURL *curl;
    struct curl_slist *headers;
    char cause[CURL_ERROR_SIZE];
    bool met_forbidden_address;
    Buffer body;
    size_t body_bytes;
    int64_t steady_start;
    bool is_answered;
    Answer answer;
};

/* These calls fail only without memory, or when the library itself is unusable. */
static void require(bool succeeded)
{
    if (succeeded)
        return;
    (void)fputs("treaty: libcurl cannot start\n", stderr);
    abort();
}

static void start_library(void)
{
    require(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK);
}

static void destroy_poster(void *resource)
{
    const Poster *poster = resource;
    curl_multi_cleanup(poster->multi);
}

Poster *poster_create(Arena *arena, const PostOptions *options)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    Poster *poster = ARENA_NEW(arena, Poster);
    *poster = (Poster){.multi = curl_multi_init(), .options = *options};
    require(poster->multi);
    if (options->timeout_seconds == 0)
        poster->options.timeout_seconds = DEFAULT_TIMEOUT_SECONDS;
    curl_multi_setopt(poster->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS);
    /* On a shared HTTP/2 connection, one subscriber could hold up another. */
    curl_multi_setopt(poster->multi, CURLMOPT_PIPELINING, CURLPIPE_NOTHING);
    arena_on_release(arena, destroy_poster, poster);
    return poster;
}

/* Called for each address that the name resolved to, so a name cannot change after its check. */
static curl_socket_t open_socket(void *argument, curlsocktype purpose, struct curl_sockaddr *peer)
{
    (void)purpose;
    Post *post = argument;
    if (!address_is_forbidden(&peer->addr))
        return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    post->met_forbidden_address = true;
    return CURL_SOCKET_BAD;
}

static size_t receive(char *data, size_t size, size_t count, void *argument)
{
    Post *post = argument;
    Str piece = {data, size * count};
    buffer_append(&post->body, str_slice(piece, 0, KEPT_BODY_BYTES - post->body.length));
    post->body_bytes += piece.length;
    return post->body_bytes <= MOST_BODY_BYTES ? piece.length : 0;
}

static void confine(Post *post)
{
    const PostOptions *options = &post->poster->options;
    CURL *curl = post->curl;
#if LIBCURL_VERSION_NUM >= 0x075500
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise a post that times out waits for its name server, and so does every other. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
#endif
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, post);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)options->timeout_seconds);
    /* A proxy resolves names out of our sight, so none is taken from the environment. */
    curl_easy_setopt(curl, CURLOPT_PROXY, str_data(options->proxy));
    if (options->ca_file.data)
        curl_easy_setopt(curl, CURLOPT_CAINFO, options->ca_file.data);
}

static void write_request(Post *post, Arena *arena, PostRequest request)
{
    CURL *curl = post->curl;
    post->headers = curl_slist_append(NULL, "Expect:");
    for (size_t i = 0; i < request.headers.count; i++)
        require(curl_slist_append(post->headers, request.headers.items[i].data));
    curl_easy_setopt(curl, CURLOPT_URL, str_copy(arena, request.url).data);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, str_format(arena, "treaty/%s", program_version).data);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, post->headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request.body.length);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, str_data(request.body));
}

static void end_post(void *resource)
{
    Post *post = resource;
    curl_multi_remove_handle(post->poster->multi, post->curl);
    curl_easy_cleanup(post->curl);
    curl_slist_free_all(post->headers);
}

Post *post_start(Poster *poster, Arena *arena, PostRequest request)
{
    Post *post = ARENA_NEW(arena, Post);
    *post = (Post){
        .poster = poster,
        .curl = curl_easy_init(),
        .body = {.arena = arena},
        .steady_start = clock_steady(),
        .answer.started_at = clock_now(),
    };
    require(post->curl);
    confine(post);
    write_request(post, arena, request);
    curl_easy_setopt(post->curl, CURLOPT_PRIVATE, post);
    curl_easy_setopt(post->curl, CURLOPT_ERRORBUFFER, post->cause);
    curl_easy_setopt(post->curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(post->curl, CURLOPT_WRITEDATA, post);
    require(curl_multi_add_handle(poster->multi, post->curl) == CURLM_OK);
    arena_on_release(arena, end_post, post);
    return post;
}

/* libcurl's details are taken only for the failures where they cannot quote the URL or an answer.
 */
static Str describe_failure(const Post *post, CURLcode result)
{
    if (result == CURLE_COULDNT_CONNECT && post->met_forbidden_address)
        return STR("the host has a link-local or metadata address, to which nothing is sent");
    bool has_safe_details =
        result == CURLE_COULDNT_RESOLVE_HOST || result == CURLE_COULDNT_CONNECT ||
        result == CURLE_OPERATION_TIMEDOUT || result == CURLE_SSL_CONNECT_ERROR ||
        result == CURLE_SSL_CACERT_BADFILE || result == CURLE_PEER_FAILED_VERIFICATION;
    return str_from(has_safe_details && post->cause[0] ? post->cause : curl_easy_strerror(result));
}

/* A status is an answer, whatever became of the body after it. */
static void take_answer(Post *post, CURLcode result)
{
    long status = 0;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(post->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(post->curl, CURLINFO_RETRY_AFTER, &retry_after);
    Answer *answer = &post->answer;
    answer->status = status >= 200 ? (int)status : 0;
    answer->retry_after = MAX_OF(0, MIN_OF(retry_after, LONGEST_RETRY_AFTER_SECONDS)) * 1000;
    answer->body = buffer_text(&post->body);
    answer->failure = answer->status ? (Str){0} : describe_failure(post, result);
    answer->milliseconds = clock_steady() - post->steady_start;
    post->is_answered = true;
}

void poster_run(Poster *poster)
{
    int count;
    curl_multi_perform(poster->multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(poster->multi, &count));) {
        char *post = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &post);
        if (message->msg == CURLMSG_DONE)
            take_answer((Post *)post, message->data.result);
    }
}

void poster_wait(Poster *poster, const Notifier *notifier, int64_t deadline)
{
    struct curl_waitfd watched = {.fd = notifier->descriptor, .events = CURL_WAIT_POLLIN};
    curl_multi_poll(poster->multi, &watched, 1, milliseconds_until(deadline), NULL);
}

const Answer *post_answer(const Post *post)
{
    return post->is_answered ? &post->answer : NULL;
}
