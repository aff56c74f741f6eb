#include "cli/files/git_checkout.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/temp_files.h"
#include "base/text_file.h"
#include "cli/files/paths.h"

enum {
    LONGEST_ANSWER = 1 << 16,
};

typedef struct {
    Arena *arena;
    Str folder; /* for the index, the copy, and git's answers */
    char **environment;
} Git;

/* An index of our own keeps the user's untouched. A hook is given the path of theirs. */
static char **environment_for(Arena *arena, Str folder)
{
    LIST_OF(char *) variables = {0};
    for (char **variable = environ; *variable; variable++) {
        if (!str_starts_with(str_from(*variable), STR("GIT_INDEX_FILE=")))
            LIST_PUSH(arena, &variables, *variable);
    }
    LIST_PUSH(arena, &variables,
              (char *)str_format(arena, "GIT_INDEX_FILE=%s/index", folder.data).data);
    LIST_PUSH(arena, &variables, (char *)"GIT_LFS_SKIP_SMUDGE=1");
    LIST_PUSH(arena, &variables, NULL);
    return variables.items;
}

/* `words` end in NULL. Git's own complaints go to standard error. */
static bool run_git(const Git *git, const char *const *words, Str *answer, Error *error)
{
    Str output = path_join(git->arena, git->folder, STR("answer"));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.data,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status = 0;
    int cause = posix_spawnp(&child, "git", &actions, NULL, (char *const *)words, git->environment);
    posix_spawn_file_actions_destroy(&actions);
    if (cause || waitpid(child, &status, 0) < 0)
        return error_set(error, ERROR_SYSTEM, "cannot run git: %s",
                         strerror(cause ? cause : errno));
    if (status != 0)
        return error_set(
            error, ERROR_SYSTEM,
            "git cannot give that revision; is this its repository, and is it fetched?");
    TRY(text_file_read(git->arena, output, LONGEST_ANSWER, answer, error));
    *answer = str_copy(git->arena, str_trim(*answer));
    return true;
}

bool git_checkout_open(Arena *arena, Str revision, GitCheckout *checkout, Error *error)
{
    Git git = {arena};
    Str commit;
    Str unused;
    if (revision.length == 0 || revision.data[0] == '-')
        return error_set(error, ERROR_MALFORMED, "name a revision, as in git:origin/main");
    TRY(temp_folder_make(arena, &git.folder, error));
    git.folder = path_identity(arena, git.folder);
    git.environment = environment_for(arena, git.folder);
    *checkout = (GitCheckout){revision, .top = path_join(arena, git.folder, STR("files"))};

    if (mkdir(checkout->top.data, S_IRWXU) != 0)
        return error_set(error, ERROR_SYSTEM, "cannot make %s: %s", checkout->top.data,
                         strerror(errno));

    const char *wanted = str_concat(arena, revision, STR("^{commit}")).data;
    const char *prefix = str_format(arena, "--prefix=%s/", checkout->top.data).data;
    TRY(run_git(&git, (const char *[]){"git", "rev-parse", "--show-toplevel", NULL},
                &checkout->work_tree, error));
    TRY(run_git(&git, (const char *[]){"git", "rev-parse", "-q", "--verify", wanted, NULL}, &commit,
                error));
    const char *top = checkout->work_tree.data;
    TRY(run_git(&git, (const char *[]){"git", "-C", top, "read-tree", commit.data, NULL}, &unused,
                error));
    TRY(run_git(&git, (const char *[]){"git", "-C", top, "checkout-index", "--all", prefix, NULL},
                &unused, error));
    return git_checkout_locate(arena, checkout, STR("."), &checkout->here, error);
}

bool git_checkout_locate(Arena *arena, const GitCheckout *checkout, Str path, Str *copy,
                         Error *error)
{
    /* A link is not followed in its last step, since it may have pointed elsewhere then. */
    Str name = path_name(path);
    Str real = path_identity(arena, path);
    if (name.length > 0 && name.data[0] != '.' && !str_equal(real, checkout->work_tree))
        real = path_join(arena, path_identity(arena, path_folder(path)), name);
    Str within;
    if (!path_is_within(real, checkout->work_tree, &within))
        return error_set(error, ERROR_MALFORMED, "%.*s is not in the repository at %s",
                         STR_ARG(path), checkout->work_tree.data);
    *copy = within.length ? path_join(arena, checkout->top, within) : checkout->top;
    return true;
}

/* Git makes an empty folder for a submodule, and for nothing else. */
bool git_checkout_is_in_submodule(Arena *arena, const GitCheckout *checkout, Str copy)
{
    while (copy.length > checkout->top.length && !path_exists(copy))
        copy = path_folder(copy);
    return copy.length > checkout->top.length && path_is_empty_folder(arena, copy);
}

Str git_checkout_name(Arena *arena, const GitCheckout *checkout, Str path)
{
    Str within;
    if (!path_is_within(path, checkout->top, &within))
        return (Str){0};
    return str_concat_with(arena, checkout->revision, ':', within);
}
