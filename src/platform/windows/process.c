#include "platform/process.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* NULL if there is no memory. */
static char *to_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* As those of `main`, they last as long as the process. */
static bool read_arguments(int *argc, char ***argv)
{
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = wide ? calloc((size_t)*argc + 1, sizeof **argv) : NULL;
    bool ok = *argv != NULL;
    for (int i = 0; ok && i < *argc; i++) {
        (*argv)[i] = to_utf8(wide[i]);
        ok = (*argv)[i] != NULL;
    }
    LocalFree(wide);
    return ok;
}

/* The console outlives us, and keeps its code page. */
static UINT users_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(users_code_page);
}

static atomic_bool is_deferring, has_deferred_signal;

/* It runs on a thread of its own. Unless it returns true, the process ends. */
static BOOL WINAPI on_interruption(DWORD event)
{
    (void)event;
    has_deferred_signal = true;
    if (is_deferring)
        return TRUE;
    restore_console();
    return FALSE;
}

bool fk_process_prepare(int *argc, char ***argv)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    users_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_interruption, TRUE);
    return read_arguments(argc, argv);
}

unsigned long fk_process_number(void)
{
    return GetCurrentProcessId();
}

/* _isatty takes NUL for a terminal. */
bool fk_errors_go_to_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

void fk_defer_signals(void)
{
    is_deferring = true;
}

void fk_resume_signals(void)
{
    is_deferring = false;
    if (has_deferred_signal)
        exit((int)STATUS_CONTROL_C_EXIT);
}

bool fk_has_deferred_signal(void)
{
    return has_deferred_signal;
}
