#include "ops/families.h"

const OpRow fk_region_ops[] = {{0}};
