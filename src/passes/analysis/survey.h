/* The walk behind the analysis SURVEY. Passes ask for it through analysis.h. */
#ifndef FK_PASSES_ANALYSIS_SURVEY_H
#define FK_PASSES_ANALYSIS_SURVEY_H

#include "glsl/tree/tree.h"

void fk_survey(Module *module, Function *function);

#endif
