#include "ops/families.h"

const OpRow fk_bitwise_ops[] = {{0}};
