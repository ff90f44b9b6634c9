#include "ops/families.h"

const OpRow fk_attention_ops[] = {{0}};
