/* Puts each distinct shader through glslang, which holds ES 1.00 to the limits of Appendix A.
 * Starting glslang costs far more than a shader does, so it gets many at once, and a batch that it
 * rejects is halved until the culprits stand alone. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "replay.h"

extern char **environ;

enum { BATCH_SIZE = 256, PATH_SIZE = 512 };

/* The trials that have one shader, and the file that holds it. */
typedef struct Group {
    Trial *trials;
    size_t count;
    char path[PATH_SIZE + 32];
} Group;

typedef struct Batch {
    char folder[PATH_SIZE], log[PATH_SIZE + 32];
    Group groups[BATCH_SIZE];
    size_t count;
} Batch;

static void settle_group(const Group *group, const fk_error *error)
{
    for (size_t i = 0; i < group->count; i++)
        trial_settle(&group->trials[i], error);
}

static bool glslang_accepts(Group *groups, size_t count, const char *log)
{
    char *arguments[BATCH_SIZE + 3] = {GLSLANG_VALIDATOR};
    for (size_t i = 0; i < count; i++)
        arguments[i + 1] = groups[i].path;
    if (groups->trials->target == FK_TARGET_ES100)
        arguments[count + 1] = APPENDIX_A_LIMITS;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child;
    int status;
    bool ran = posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
               waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    return ran && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static void read_complaints(const char *log, fk_error *error)
{
    fk_error_set(error, FK_ERROR_COMPILE, "glslang rejects the shader\n");
    FILE *file = fopen(log, "r");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);)
        fk_error_append(error, "%s", line);
    fclose(file);
}

static void judge(Group *groups, size_t count, const char *log)
{
    fk_error error = {0};
    if (!glslang_accepts(groups, count, log)) {
        if (count > 1) {
            judge(groups, count / 2, log);
            judge(groups + count / 2, count - count / 2, log);
            return;
        }
        read_complaints(log, &error);
    }
    for (size_t i = 0; i < count; i++)
        settle_group(&groups[i], &error);
}

static void flush(Batch *batch)
{
    if (batch->count > 0)
        judge(batch->groups, batch->count, batch->log);
    while (batch->count > 0)
        remove(batch->groups[--batch->count].path);
}

static bool write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

static void add(Batch *batch, Trial *trials, size_t count)
{
    /* The limits hold for a whole batch. */
    if (batch->count > 0 && batch->groups->trials->target != trials->target)
        flush(batch);
    Group group = {.trials = trials, .count = count};
    snprintf(group.path, sizeof group.path, "%s/%zu.frag", batch->folder, batch->count);
    if (!write_text(group.path, trials->shader->fragment)) {
        fk_error error = {0};
        fk_error_set(&error, FK_ERROR_FILE, "cannot write %s", group.path);
        settle_group(&group, &error);
        remove(group.path);
        return;
    }
    batch->groups[batch->count++] = group;
    if (batch->count == BATCH_SIZE)
        flush(batch);
}

int validate_with_glslang(Trial *trials, size_t count)
{
    if (access(GLSLANG_VALIDATOR, X_OK) != 0) {
        puts("skipped: glslangValidator was not found when the build was configured");
        return EXIT_SKIPPED;
    }
    static Batch batch;
    const char *temporary = getenv("TMPDIR");
    snprintf(batch.folder, sizeof batch.folder, "%s/fragkit-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!mkdtemp(batch.folder)) {
        perror("replay-reference: cannot make a temporary folder");
        return EXIT_FAILURE;
    }
    snprintf(batch.log, sizeof batch.log, "%s/log", batch.folder);
    for (size_t first = 0, size; first < count; first += size) {
        size = count_same_shader(trials + first, count - first);
        if (trials[first].shader)
            add(&batch, trials + first, size);
    }
    flush(&batch);
    remove(batch.log);
    rmdir(batch.folder);
    return EXIT_SUCCESS;
}
