#include "ops/families.h"

const OpRow fk_quantisation_ops[] = {{0}};
