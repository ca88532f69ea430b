// A hidden layer's values for the rows in flight.
#pragma once

#include "kernels/activation.h"
#include "kernels/chains.h"
#include "kernels/staging.h"
#include "kernels/weights.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

template <Area kArea, class Team>
MLPSWEEP_INLINE int in_slot(const Team& team, const Layer& layer, int slot, int r) {
  const int first = kArea == Area::values ? layer.first_slot : layer.first_delta;
  return (first + slot) * team.layout.strip + r;
}

template <class Team>
MLPSWEEP_INLINE RealOf<Team>& value(Team& team, const Layer& layer, int slot, int r) {
  return team.template own<Area::values>(in_slot<Area::values>(team, layer, slot, r));
}

template <class Team>
MLPSWEEP_INLINE RealOf<Team>& delta(Team& team, const Layer& layer, int slot, int r) {
  return team.template own<Area::deltas>(in_slot<Area::deltas>(team, layer, slot, r));
}

// The value or the delta of any unit of a layer, whoever owns it.
template <Area kArea, class Team>
MLPSWEEP_INLINE CommonOf<Team> of_unit(Team& team, const Layer& layer, int unit, int r) {
  const auto index = static_cast<u32>(unit);
  return team.template other<kArea>(in_slot<kArea>(team, layer, index / Team::kMembers, r),
                                    index % Team::kMembers);
}

// Calls use(input, is_zero), where input(i, r) is what hidden layer l is given for row r.
template <class Team, class Use>
MLPSWEEP_INLINE void with_inputs(Team& team, int l, Strip strip, Use use) {
  using Real = RealOf<Team>;
  const u32 zeros = l == 0 ? strip.known_zeros : 0;
  const auto is_zero = [zeros, last = team.recipe.inputs - 1](int i) {
    return ((zeros >> ((last - i) & 31)) & 1) != 0;
  };
  if constexpr (Team::kMembers == 1 && !Team::kFixed) {
    // Inputs and values have the same form here, so one loop serves both.
    const Real* below = l == 0 ? &team.template board<Area::inputs>(0)
                               : &value(team, team.layout.layer[l - 1], 0, 0);
    use([&team, below](int i, int r) { return below[on_board(team, i, r)]; }, is_zero);
  } else if (l == 0) {
    use([&](int i, int r) { return Real(team.template board<Area::inputs>(on_board(team, i, r))); },
        is_zero);
  } else {
    const Layer& below = team.layout.layer[l - 1];
    use([&](int i, int r) { return Real(of_unit<Area::values>(team, below, i, r)); }, Never{});
  }
}

// Turns a slot's sum into its value.
template <class Team>
MLPSWEEP_INLINE void fire(Team& team, const Layer& layer, Activation kind, RealOf<Team> z, int slot,
                          int r) {
  const RealOf<Team> y = activate(kind, z);
  value(team, layer, slot, r) = zero_if_absent(team, slot, layer.units, y);
  if (tracks_saturation(team.recipe, kind)) {
    delta(team, layer, slot, r) = saturation(kind, z, y).slope;
  }
}

template <class T>
struct Split {
  T base, offset;
};

// z = bias + sum of weight * input, as a chain in the order of the inputs.
template <class Team, class Input, class IsZero>
MLPSWEEP_INLINE void forward_on_bases(Team& team, const Layer& layer, Strip strip, Input input,
                                      IsZero is_zero) {
  using Real = RealOf<Team>;
  const auto base = [&](int slot, int i) {
    return team.template own<Area::base>(hidden_weight(layer, slot, i));
  };
  // A run-time recipe would need a copy of each block for each activation. ReLU is only a floor,
  // which spares it a second pass over all but the last slot, where units may be absent.
  const bool floors = !Team::kFixed && team.recipe.activation == Activation::relu;
  const Real floor = Real(floors ? 0.0F : bit_cast<float>(0xFF800000U));  // or -infinity
  // In float32 only batches come here, and only unrolled ones have known zeros.
  constexpr bool kMayKnowZeros = Team::kFixed || !kIsFloat32<Real>;
  chains<Columns::rows>(
      team, layer.slots, strip.width, layer.inputs,
      [&](int slot, int /*r*/) { return base(slot, -1); }, base,
      [&](Real z, Real w, int r, int i) { return fma(w, input(i, r), z); },
      [&](Real z, int slot, int r) {
        value(team, layer, slot, r) = Team::kFixed ? z : at_least(z, floor);
      },
      [&](int i) { return kMayKnowZeros && is_zero(i); });
  with_activation(team.recipe.activation, [&](Activation kind) {
    MLPSWEEP_UNROLL_UNITS
    for (int slot = floors ? layer.units / Team::kMembers : 0; slot < layer.slots; ++slot) {
      MLPSWEEP_UNROLL_UNITS
      for (int r = 0; r < strip.width; ++r) {
        fire(team, layer, kind, value(team, layer, slot, r), slot, r);
      }
    }
  });
}

// The same for one row, with a chain for the bases and one for the offsets. Bases do not move
// within an epoch, so unrolled rows share their chains.
template <class Team, class Input, class IsZero>
MLPSWEEP_INLINE void forward_with_offsets(Team& team, const Layer& layer, Input input,
                                          IsZero is_zero) {
  using Sum = Split<RealOf<Team>>;
  const auto split = [&](int slot, int i) {
    return Sum{team.template own<Area::base>(hidden_weight(layer, slot, i)),
               team.template own<Area::offset>(hidden_weight(layer, slot, i))};
  };
  chains<Columns::rows>(
      team, layer.slots, 1, layer.inputs, [&](int slot, int /*r*/) { return split(slot, -1); },
      split,
      [&](Sum z, Sum w, int r, int i) {
        return Sum{fma(w.base, input(i, r), z.base), fma(w.offset, input(i, r), z.offset)};
      },
      [&](Sum z, int slot, int r) {
        with_activation(team.recipe.activation, [&](Activation kind) {
          fire(team, layer, kind, z.base + z.offset, slot, r);
        });
      },
      is_zero);
}

template <class Team>
MLPSWEEP_PHASE void forward_hidden(Team& team, int l, Strip strip) {
  const Layer layer = team.layout.layer[l];
  with_inputs(team, l, strip, [&](auto input, auto is_zero) {
    if (reads_offsets(team)) {
      forward_with_offsets(team, layer, input, is_zero);
    } else {
      forward_on_bases(team, layer, strip, input, is_zero);
    }
  });
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
