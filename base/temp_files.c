#include "base/temp_files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/thread.h"

enum {
    MOST_OPEN_FOLDERS = 8
};

typedef struct TempFile {
    const char *path;
    LIST_ENTRY(TempFile) others;
} TempFile;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, TempFile) temp_files;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    (void)nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void release_file(void *resource)
{
    TempFile *file = resource;
    LOCK_SCOPE(&mutex);
    remove_tree(file->path);
    LIST_REMOVE(file, others);
}

void temp_file_remove_later(Arena *arena, Str path)
{
    TempFile *file = ARENA_NEW(arena, TempFile);
    file->path = str_copy(arena, path).data;
    arena_on_release(arena, release_file, file);
    LOCK_SCOPE(&mutex);
    LIST_INSERT_HEAD(&temp_files, file, others);
}

bool temp_folder_make(Arena *arena, Str *path, Error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    *path = str_format(arena, "%s/treaty-XXXXXX", parent);
    if (!mkdtemp((char *)path->data))
        return error_set(error, ERROR_SYSTEM, "cannot make a temporary folder in %s: %s", parent,
                         strerror(errno));
    temp_file_remove_later(arena, *path);
    return true;
}

static void *await_signal(void *signals)
{
    int number;
    if (sigwait(signals, &number) != 0)
        return NULL;
    LOCK_SCOPE(&mutex);
    for (TempFile *next = LIST_FIRST(&temp_files); next; next = LIST_NEXT(next, others))
        remove_tree(next->path);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    (void)raise(number);
    return NULL;
}

/* One that the parent has us ignore, as `nohup` does, stays ignored. */
void temp_files_remove_on_signals(void)
{
    static sigset_t signals;
    signals = thread_outside_signals();
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigdelset(&signals, number);
    }
    pthread_t thread;
    Error ignored;
    if (!thread_start("temp-files", await_signal, &signals, &thread, &ignored))
        return;
    pthread_detach(thread);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}
