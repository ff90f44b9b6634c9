/* A command's process: its arguments, standard streams and signals. */
#ifndef FK_PLATFORM_PROCESS_H
#define FK_PLATFORM_PROCESS_H

#include <stdbool.h>

/* Makes the arguments UTF-8 and the standard streams binary, and a failed write an error and not a
 * signal. False if there is no memory. */
bool fk_process_prepare(int *argc, char ***argv);

unsigned long fk_process_number(void);
bool fk_errors_go_to_terminal(void);

/* Between these two, a signal that would end the process is only noted. The second delivers it. */
void fk_defer_signals(void);
void fk_resume_signals(void);
bool fk_has_deferred_signal(void);

#endif
