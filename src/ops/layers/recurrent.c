#include "ops/families.h"

const OpRow fk_recurrent_ops[] = {{0}};
