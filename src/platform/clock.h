/* Measuring time. */
#ifndef FK_PLATFORM_CLOCK_H
#define FK_PLATFORM_CLOCK_H

/* Since some fixed moment. Setting the date does not move it. */
double fk_seconds(void);

#endif
