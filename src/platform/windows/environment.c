#include "platform/environment.h"

#include "platform/windows/wide.h"

bool fk_read_environment(const char *name, char value[MAX_PATH_BYTES])
{
    WidePath wide_name, wide_value;
    if (!fk_widen_path(name, wide_name))
        return false;
    DWORD size = GetEnvironmentVariableW(wide_name, wide_value, MAX_PATH_BYTES);
    return size && size < MAX_PATH_BYTES && fk_narrow_path(wide_value, value);
}

bool fk_find_user_caches(char path[MAX_PATH_BYTES])
{
    return fk_read_environment("LOCALAPPDATA", path);
}
