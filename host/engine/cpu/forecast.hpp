// How long an epoch will take on a core, from a count of operations.
#pragma once

#include "host/engine/cpu/isa.hpp"

namespace mlpsweep::cpu {

// For one epoch of every lane. Good to about a factor of two.
double epoch_seconds(const Isa& isa, const TrainerSpec& spec);

}  // namespace mlpsweep::cpu
