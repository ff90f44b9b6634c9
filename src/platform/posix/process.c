#include "platform/process.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

bool fk_process_prepare(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Otherwise a file that the driver opens would take the place of a closed standard stream. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    return true;
}

unsigned long fk_process_number(void)
{
    return (unsigned long)getpid();
}

bool fk_errors_go_to_terminal(void)
{
    return isatty(STDERR_FILENO);
}

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
enum { SIGNAL_COUNT = sizeof FATAL_SIGNALS / sizeof *FATAL_SIGNALS };
static struct sigaction previous[SIGNAL_COUNT];
static volatile sig_atomic_t deferred_signal;

static void on_signal(int number)
{
    deferred_signal = number;
}

void fk_defer_signals(void)
{
    struct sigaction deferring = {.sa_handler = on_signal};
    sigemptyset(&deferring.sa_mask);
    deferred_signal = 0;
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(FATAL_SIGNALS[i], NULL, &previous[i]);
        if (previous[i].sa_handler == SIG_DFL)
            sigaction(FATAL_SIGNALS[i], &deferring, NULL);
    }
}

void fk_resume_signals(void)
{
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigaction(FATAL_SIGNALS[i], &previous[i], NULL);
    if (deferred_signal)
        raise(deferred_signal);
}

bool fk_has_deferred_signal(void)
{
    return deferred_signal != 0;
}
