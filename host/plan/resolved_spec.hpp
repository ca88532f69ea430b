#pragma once

#include "host/plan/grid.hpp"
#include "host/spec/spec.hpp"

namespace mlpsweep {

// Throws spec::Fault for a key that is given but has no effect in any cell.
void refuse_unused_keys(const spec::Spec& spec, const Grid& grid);

// See Plan::resolved_spec.
Json resolve_spec(const spec::Spec& spec, const Grid& grid);

}  // namespace mlpsweep
