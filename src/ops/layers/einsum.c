#include "ops/families.h"

const OpRow fk_einsum_ops[] = {{0}};
