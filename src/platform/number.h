/* Reading numbers. */
#ifndef FK_PLATFORM_NUMBER_H
#define FK_PLATFORM_NUMBER_H

/* As strtod, for a caller that needs the last bit. */
double fk_nearest_double(const char *text, char **end);

#endif
