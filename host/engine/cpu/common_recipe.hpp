// The recipes that are compiled in for the CPU, which makes them about 1.6 times as fast.
#pragma once

#include "kernels/recipe.h"

namespace mlpsweep::cpu {

// The default, 4-4-1 on 4-bit parity, without and with momentum.
inline constexpr kernels::Recipe kCommonRecipes[] = {{}, {.momentum = true}};

}  // namespace mlpsweep::cpu
