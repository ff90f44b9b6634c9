#include "ops/families.h"

const OpRow fk_scatter_ops[] = {{0}};
