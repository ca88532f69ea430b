// Under the hinge, a row that is already right by the margin has a delta of 0, and adds nothing to
// any chain. Once a network fits, that is most rows.
#pragma once

#include "kernels/forward.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

// Only here does a finite output show that no 0 times infinity is left out.
constexpr bool can_skip_idle_rows(const Recipe& recipe) {
  return recipe.loss == Loss::hinge && recipe.output_activation == Activation::linear &&
         recipe.hidden_layers == 1 && recipe.outputs == 1 && recipe.batch > 1;
}

// Moves the other rows to the front of the strip. Only for a team of one thread and one lane.
template <class Team>
MLPSWEEP_PHASE Strip without_idle_rows(Team& team, Strip strip) {
  const Recipe& recipe = team.recipe;
  if (!can_skip_idle_rows(recipe)) return strip;
  int busy[kTileRows];
  int count = 0;
  for (int r = 0; r < strip.count; ++r) {
    const auto y = team.template board<Area::outputs>(r);
    busy[count] = r;
    // One comparison, as a branch on each would be mispredicted. y - y is NaN unless y is finite.
    const auto size = abs(team.template board<Area::back_deltas>(r)) +
                      abs(team.template board<Area::output_deltas>(r)) + (y - y);
    count += size != 0 ? 1 : 0;
  }
  // Moving rows costs about what a few of them would.
  if (count > strip.count - 4) return strip;
  const auto gather = [&busy, count, length = team.layout.strip](auto* rows, int lines) {
    for (int line = 0; line < lines; ++line, rows += length) {
      for (int r = 0; r < count; ++r) rows[r] = rows[busy[r]];
    }
  };
  const Layer layer = team.layout.layer[0];
  gather(&team.template board<Area::inputs>(0), recipe.inputs);
  gather(&value(team, layer, 0, 0), layer.slots);
  if (tracks_saturation(recipe, recipe.activation)) gather(&delta(team, layer, 0, 0), layer.slots);
  gather(&team.template board<Area::output_deltas>(0), 1);
  gather(&team.template board<Area::back_deltas>(0), 1);
  return {count, count};
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
