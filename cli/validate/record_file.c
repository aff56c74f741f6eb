#include "cli/validate/record_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/temp_files.h"

struct RecordFile {
    const char *name;
    const char *path;    /* past any links */
    const char *partial; /* NULL if it is written in place, or finished */
    int descriptor;
    gzFile packed; /* NULL for plain bytes; else it owns the descriptor */
    bool is_standard_output;
};

static bool fail(const RecordFile *file, Error *error)
{
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", file->name, strerror(errno));
}

static bool close_file(RecordFile *file)
{
    bool is_closed = file->packed ? gzclose(file->packed) == Z_OK : close(file->descriptor) == 0;
    file->descriptor = -1;
    return is_closed;
}

static void release_file(void *resource)
{
    RecordFile *file = resource;
    if (file->descriptor >= 0)
        close_file(file);
}

/* Absolute, and past any links, even if only its folder exists. */
static Str resolve(Arena *arena, Str path)
{
    Str folder = STR(".");
    Str name = path;
    char *real = realpath(path.data, NULL);
    bool exists = real != NULL;
    if (!exists) {
        str_split_last(path, '/', &folder, &name);
        real = realpath(str_concat(arena, folder, STR("/")).data, NULL);
    }
    Str resolved = !real    ? path
                   : exists ? str_copy(arena, str_from(real))
                            : str_format(arena, "%s/%.*s", real, STR_ARG(name));
    free(real);
    return resolved;
}

static bool is_same_file(const struct stat *status, int descriptor)
{
    struct stat other;
    return fstat(descriptor, &other) == 0 && other.st_dev == status->st_dev &&
           other.st_ino == status->st_ino;
}

static bool has_extension(Str path, const char *extension)
{
    Str stem;
    Str last;
    return str_split_last(path, '.', &stem, &last) && str_is_ignoring_case(last, extension);
}

static bool refuse_other_packing(Str path, Error *error)
{
    static const char *const extensions[] = {"zst", "xz", "bz2", "lz4", "zip"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (has_extension(path, extensions[i]))
            return error_set(error, ERROR_MALFORMED,
                             "cannot write %s: records are written plain, or as .gz", path.data);
    }
    return true;
}

mode_t record_file_mode_like(Str input)
{
    struct stat status;
    bool is_there = input.data && (str_is(input, "-") ? fstat(STDIN_FILENO, &status)
                                                      : stat(input.data, &status)) == 0;
    mode_t own = S_IRUSR | S_IWUSR;
    return is_there && S_ISREG(status.st_mode) ? status.st_mode & DEFFILEMODE : own;
}

bool record_file_open(Arena *arena, Str path, mode_t mode, RecordFile **opened, Error *error)
{
    TRY(refuse_other_packing(path, error));
    RecordFile *file = *opened = ARENA_NEW(arena, RecordFile);
    struct stat status;
    bool exists = stat(path.data, &status) == 0;
    *file = (RecordFile){path.data, resolve(arena, path).data};
    file->is_standard_output =
        str_is(path, "-") || str_is(path, "/dev/stdout") ||
        (exists && !S_ISCHR(status.st_mode) && is_same_file(&status, STDOUT_FILENO));
    if (file->is_standard_output) {
        file->descriptor = dup(STDOUT_FILENO);
    } else if (exists && !S_ISREG(status.st_mode)) {
        file->descriptor = open(path.data, O_WRONLY | O_CLOEXEC);
    } else {
        const char *partial = str_format(arena, "%s.%d.partial", file->path, getpid()).data;
        file->descriptor = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                exists ? status.st_mode & mode : mode);
        file->partial = file->descriptor >= 0 ? partial : NULL;
    }
    if (file->partial)
        temp_file_remove_later(arena, str_from(file->partial));
    arena_on_release(arena, release_file, file);
    TRY(file->descriptor >= 0 || fail(file, error));
    if (!has_extension(path, "gz"))
        return true;
    file->packed = gzdopen(file->descriptor, "wb");
    return file->packed || fail(file, error);
}

static bool write_all(void *context, Str bytes, Error *error)
{
    const RecordFile *file = context;
    if (file->packed)
        return gzfwrite(bytes.data, 1, bytes.length, file->packed) == bytes.length ||
               fail(file, error);
    while (bytes.length > 0) {
        ssize_t written = write(file->descriptor, bytes.data, bytes.length);
        if (written < 0 && errno != EINTR)
            return fail(file, error);
        bytes = str_skip(bytes, (size_t)MAX_OF(written, 0));
    }
    return true;
}

RecordSink record_file_sink(RecordFile *file)
{
    return (RecordSink){file ? write_all : NULL, file};
}

bool record_file_is_standard_output(const RecordFile *file)
{
    return file && file->is_standard_output;
}

bool record_file_finish(RecordFile *file, Error *error)
{
    if (!file)
        return true;
    if (!close_file(file) || (file->partial && rename(file->partial, file->path) != 0))
        return fail(file, error);
    file->partial = NULL;
    return true;
}

bool record_files_clash(Arena *arena, Str left, Str right)
{
    struct stat status;
    if (!left.data || !right.data)
        return false;
    if (stat(left.data, &status) == 0 && !S_ISREG(status.st_mode))
        return false;
    return str_equal(resolve(arena, left), resolve(arena, right));
}

bool record_file_would_replace(Arena *arena, Str output, Str input)
{
    if (!input.data)
        return false;
    Str path = str_is(input, "-") ? STR("/dev/stdin") : str_copy(arena, input);
    return access(path.data, F_OK) == 0 && record_files_clash(arena, output, path);
}
