#include "support/system.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32

void set_variable(const char *name, const char *value)
{
    _putenv_s(name, value ? value : "");
}

bool make_unique_folder(char *path)
{
    return _mktemp(path) && make_folder_at(path);
}

bool make_folder_at(const char *path)
{
    return mkdir(path) == 0;
}

bool make_link(const char *target, const char *path)
{
    (void)target, (void)path;
    return false;
}

bool matches_pattern(const char *text, const char *pattern)
{
    (void)text, (void)pattern;
    return false;
}

#else

#include <regex.h>

void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

bool make_unique_folder(char *path)
{
    return mkdtemp(path) != NULL;
}

bool make_folder_at(const char *path)
{
    return mkdir(path, S_IRWXU) == 0;
}

bool make_link(const char *target, const char *path)
{
    return symlink(target, path) == 0;
}

bool matches_pattern(const char *text, const char *pattern)
{
    regex_t expression;
    if (regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool matches = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    return matches;
}

#endif
