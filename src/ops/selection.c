#include "ops/families.h"

const OpRow fk_selection_ops[] = {{0}};
