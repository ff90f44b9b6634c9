/* The values of options. An error says what is wrong; the caller adds which option it was. */
#ifndef FK_CLI_VALUES_H
#define FK_CLI_VALUES_H

#include "options.h"

/* A whole number from 1. */
bool parse_count(const char *text, int *count, fk_error *error);

/* V[,V...], where true is 1 and false is 0. Allocates `setting->numbers`. */
bool parse_numbers(const char *text, Setting *setting, fk_error *error);

/* A list of integers or of floats, which may be empty or in brackets, or else a text. Allocates
 * the list. */
bool parse_attribute(const char *text, fk_attribute *attribute, fk_error *error);

/* D,D,...[:int32][:LAYOUT][:STORAGE][:WxH][:external], with the fields in any order. */
bool parse_spec(const char *text, Spec *spec, fk_error *error);

bool parse_target(const char *text, fk_target *target, fk_error *error);
bool parse_layout(const char *text, fk_layout *layout, fk_error *error);
bool parse_storage(const char *text, fk_storage *storage, fk_error *error);

#endif
