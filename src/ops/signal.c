#include "ops/families.h"

const OpRow fk_signal_ops[] = {{0}};
