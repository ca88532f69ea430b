// The forward pass over the rows in flight, up to the outputs.
#pragma once

#include "kernels/hidden.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

// An output with few inputs: a chain from the bias.
template <class Team, class Then>
MLPSWEEP_INLINE void chain_output(Team& team, int k, Strip strip, Then then) {
  const Layer layer = output_layer(team);
  const auto own_weight = [&](int slot) { return weight(team, output_weight(layer, k, slot)); };
  const auto chain = [&](auto weight_of_unit, auto value_of_unit) {
    each_own_row(team, strip.width, [&](int r) {
      CommonOf<Team> z = team.common(own_weight(-1));
      MLPSWEEP_UNROLL_UNITS
      for (int j = 0; j < layer.inputs; ++j) z = fma(weight_of_unit(j), value_of_unit(j, r), z);
      then(z, r);
    });
  };
  if constexpr (Team::kMembers == 1) {
    chain(own_weight, [&](int j, int r) { return value(team, layer, j, r); });
  } else {
    const auto entry = [&](int slot, int r) { return slot * (1 + team.layout.strip) + 1 + r; };
    const auto handed = [&](int j, int r) {
      return team.template other<Area::exchange>(entry(j / Team::kMembers, r), j % Team::kMembers);
    };
    MLPSWEEP_UNROLL_UNITS
    for (int slot = 0; slot < layer.slots; ++slot) {
      MLPSWEEP_UNROLL_UNITS
      for (int r = -1; r < strip.width; ++r) {
        team.template own<Area::exchange>(entry(slot, r)) =
            r < 0 ? own_weight(slot) : value(team, layer, slot, r);
      }
    }
    team.sync();
    chain([&](int j) { return handed(j, -1); }, handed);
    team.sync();
  }
}

// An output with many inputs: the bias plus their products, summed by halves.
template <class Team, class Then>
MLPSWEEP_INLINE void sum_output(Team& team, int k, Strip strip, Then then) {
  const Layer layer = output_layer(team);
  const CommonOf<Team> bias = team.common(weight(team, output_weight(layer, k, -1)));
  const auto own_sum = [&](int r) {
    return sum_slots(team, layer.slots, [&](int slot) {
      return weight(team, output_weight(layer, k, slot)) * value(team, layer, slot, r);
    });
  };
  if constexpr (Team::kThreads > 1) {
    if (shares_rows(team) && strip.width > 1) {
      // One thread finishes each row, which takes fewer instructions than a total for all.
      MLPSWEEP_UNROLL_UNITS
      for (int r = 0; r < strip.width; ++r) team.template own<Area::exchange>(r) = own_sum(r);
      team.sync();
      each_own_row(team, strip.width, [&](int r) {
        const auto handed = [&](int member) {
          return team.template other<Area::exchange>(r, member);
        };
        then(bias + sum_neighbours_by_halves<Team::kMembers>(handed), r);
      });
      team.sync();
      return;
    }
  }
  int done = 0;
  if constexpr (!Team::kFixed && Team::kBlock.rows == 4) {
    // Four rows share each weight, and the work of finding it.
    for (; done + 4 <= strip.width; done += 4) {
      const auto sums = sum_slots(team, layer.slots, [&](int slot) {
        const RealOf<Team> w = weight(team, output_weight(layer, k, slot), false);
        const RealOf<Team>* y = &value(team, layer, slot, done);
        return Four<RealOf<Team>>{w * y[0], w * y[1], w * y[2], w * y[3]};
      });
      const CommonOf<Team> z[] = {team.total(sums.a), team.total(sums.b), team.total(sums.c),
                                  team.total(sums.d)};
      for (int r = 0; r < 4; ++r) then(bias + z[r], done + r);
    }
  }
  MLPSWEEP_UNROLL_UNITS
  for (int r = done; r < strip.width; ++r) {
    const CommonOf<Team> z = bias + team.total(own_sum(r));
    if (!shares_rows(team) || team.thread() == 0) then(z, r);
  }
  if (shares_rows(team)) team.sync();
}

// Leaves the outputs on their board. also(z, y, d, index, r) may put more beside each.
template <class Team, class Also>
MLPSWEEP_INLINE void forward(Team& team, Strip strip, Also also) {
  const Recipe& recipe = team.recipe;
  const Layer layer = output_layer(team);
  each_hidden_layer(team, [&](int l) {
    if (l > 0) team.sync();
    forward_hidden(team, l, strip);
  });
  if (recipe.hidden_layers == 0) {
    MLPSWEEP_UNROLL_UNITS
    for (int slot = 0; slot < layer.slots; ++slot) {
      MLPSWEEP_UNROLL_UNITS
      for (int r = 0; r < strip.width; ++r) {
        value(team, layer, slot, r) = from_units(team, slot, layer.inputs, [&](int i) {
          return team.template board<Area::inputs>(on_board(team, i, r));
        });
      }
    }
  }
  MLPSWEEP_UNROLL_WEIGHTS
  for (int k = 0; k < layer.units; ++k) {
    const auto then = [&](CommonOf<Team> z, int r) {
      const int index = on_board(team, k, r);
      const CommonOf<Team> y = activate(recipe.output_activation, z);
      team.template board<Area::outputs>(index) = y;
      also(z, y, team.template board<Area::targets>(index), index, r);
    };
    if (layer.inputs <= kChainInputs) {
      chain_output(team, k, strip, then);
    } else {
      sum_output(team, k, strip, then);
    }
  }
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
