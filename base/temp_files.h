/* Temporary files and folders, which hold users' data and so must not outlast the process. */
#pragma once

#include "base/error.h"

/* Removes whatever is at `path`, with all that it holds, when the arena is released. */
void temp_file_remove_later(Arena *arena, Str path);

/* A new folder under $TMPDIR that only the user can enter, and that is removed likewise. */
MUST_USE bool temp_folder_make(Arena *arena, Str *path, Error *error);

/* For a program, before it starts any thread: SIGINT, SIGTERM and SIGHUP remove them all before
 * they end it. */
void temp_files_remove_on_signals(void);
