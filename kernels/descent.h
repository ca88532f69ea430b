// Turns the deltas of the rows in flight into gradients and updates.
#pragma once

#include "kernels/backward.h"
#include "kernels/optimizer.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

template <class Team>
MLPSWEEP_INLINE RealOf<Team> output_delta(Team& team, int k, int r) {
  return RealOf<Team>(team.template board<Area::output_deltas>(on_board(team, k, r)));
}

// One row, with no gradient stored.
template <class Team>
MLPSWEEP_PHASE void descend_online(Team& team, const UpdateRule<Team>& rule, Strip strip) {
  using Real = RealOf<Team>;
  const bool bias = team.recipe.bias;
  backward(team, strip);
  const Layer top = output_layer(team);
  rule.with_update(team, Part::output, true, [&](const Update<Team>& update) {
    MLPSWEEP_UNROLL_WEIGHTS
    for (int k = 0; k < top.units; ++k) {
      const Real d = output_delta(team, k, 0);
      if (bias) update(output_weight(top, k, -1), d);
      MLPSWEEP_UNROLL_UNITS
      for (int slot = 0; slot < top.slots; ++slot) {
        update(output_weight(top, k, slot), d, value(team, top, slot, 0));
      }
    }
  });
  each_hidden_layer(team, [&](int l) {
    const Layer layer = team.layout.layer[l];
    with_inputs(team, l, strip, [&](auto input, auto is_zero) {
      rule.with_update(team, Part::hidden, true, [&](const Update<Team>& update) {
        MLPSWEEP_UNROLL_UNITS
        for (int slot = 0; slot < layer.slots; ++slot) {
          const Real d = delta(team, layer, slot, 0);
          if (bias) update(hidden_weight(layer, slot, -1), d);
          MLPSWEEP_UNROLL_WEIGHTS
          for (int i = 0; i < layer.inputs; ++i) {
            if (is_zero(i)) {
              update.coast(hidden_weight(layer, slot, i));
            } else {
              update(hidden_weight(layer, slot, i), d, input(i, 0));
            }
          }
        }
      });
    });
  });
}

template <class Team>
MLPSWEEP_INLINE RealOf<Team>& partial(Team& team, int i) {
  return team.template own<Area::partial>(i);
}

template <class T, class Term>
MLPSWEEP_INLINE T add_rows(T sum, Strip strip, Term term) {
  MLPSWEEP_UNROLL_UNITS
  for (int r = 0; r < strip.width; ++r) sum = sum + term(r);
  return sum;
}

// Extends the chains of the output layer's weights over the rows in flight.
template <class Team>
MLPSWEEP_INLINE void accumulate_output(Team& team, Strip strip) {
  using Real = RealOf<Team>;
  const Layer top = output_layer(team);
  chains<Columns::weights>(
      team, top.slots, top.units, strip.width,
      [&](int slot, int k) { return partial(team, output_weight(top, k, slot)); },
      [&](int slot, int r) { return value(team, top, slot, r); },
      [&](Real sum, Real y, int k, int r) { return fma(output_delta(team, k, r), y, sum); },
      [&](Real sum, int slot, int k) { partial(team, output_weight(top, k, slot)) = sum; });
  const int biases = team.recipe.bias ? top.units : 0;
  MLPSWEEP_UNROLL_WEIGHTS
  for (int k = 0; k < biases; ++k) {
    Real& sum = partial(team, output_weight(top, k, -1));
    sum = add_rows(sum, strip, [&](int r) { return output_delta(team, k, r); });
  }
}

// The same for `slots` slots of hidden layer l, from slot `first`. A weight's chain goes from
// start(i) to finish(sum, i), where i counts from the first of these slots' weights.
template <class Team, class Start, class Finish>
MLPSWEEP_INLINE void accumulate_hidden(Team& team, int l, int first, int slots, Strip strip,
                                       Start start, Finish finish) {
  using Real = RealOf<Team>;
  const Layer layer = team.layout.layer[l];
  const auto index = [&](int slot, int i) {
    return hidden_weight(layer, slot, i) - layer.first_own;
  };
  const auto own_delta = [&](int slot, int r) { return delta(team, layer, first + slot, r); };
  with_inputs(team, l, strip, [&](auto input, auto is_zero) {
    chains<Columns::weights>(
        team, slots, layer.inputs, strip.width,
        [&](int slot, int i) { return start(index(slot, i)); }, own_delta,
        [&](Real sum, Real d, int i, int r) {
          return Team::kFixed && is_zero(i) ? sum : fma(d, input(i, r), sum);
        },
        [&](Real sum, int slot, int i) { finish(sum, index(slot, i)); });
  });
  // Without biases their sums stay 0, which a fixed recipe need not be told.
  if (Team::kFixed && !team.recipe.bias) return;
  MLPSWEEP_UNROLL_UNITS
  for (int slot = 0; slot < slots; ++slot) {
    const Real sum = start(index(slot, -1));
    const auto term = [&](int r) { return own_delta(slot, r); };
    finish(team.recipe.bias ? add_rows(sum, strip, term) : sum, index(slot, -1));
  }
}

// Extends each weight's chain over the rows in flight. If they are the whole batch, the hidden
// layers are updated at once.
template <class Team>
MLPSWEEP_PHASE void accumulate(Team& team, const UpdateRule<Team>& rule, Strip strip) {
  using Real = RealOf<Team>;
  const bool direct = team.layout.direct;
  // Before the backward pass, so that a delta can take the register of its value.
  accumulate_output(team, strip);
  backward(team, strip);
  each_hidden_layer(team, [&](int l) {
    const Layer layer = team.layout.layer[l];
    // A run-time recipe would need a copy of each block for each optimiser. So its gradients wait,
    // a band of slots at a time, where they stay in the first-level cache.
    const bool waits = direct && !Team::kFixed;
    const int band = waits ? Team::kBlock.units : layer.slots;
    const int stored = waits ? team.layout.own_output_count : layer.first_own;
    MLPSWEEP_UNROLL_UNITS
    for (int first = 0; first < layer.slots; first += band) {
      const int slots = at_most(band, layer.slots - first);
      const int own = hidden_weight(layer, first, -1);
      accumulate_hidden(
          team, l, first, slots, strip,
          [&](int i) { return direct ? Real(0) : partial(team, stored + i); },
          [&](Real sum, int i) {
            if (direct && Team::kFixed) {
              rule.with_update(team, Part::hidden, false,
                               [&](const Update<Team>& update) { update(own + i, sum); });
            } else {
              partial(team, stored + i) = sum;
            }
          });
      if (!waits) continue;
      rule.with_update(team, Part::hidden, false, [&](const Update<Team>& update) {
        const int count = slots * (1 + layer.inputs);
        for (int i = 0; i < count; ++i) update(own + i, partial(team, stored + i));
      });
    }
  });
}

template <class T>
MLPSWEEP_INLINE T take(T& sum) {
  T taken = sum;
  sum = T(0);
  return taken;
}

template <class Team>
MLPSWEEP_INLINE void close_tile(Team& team) {
  if (team.recipe.batch <= kTileRows) return;
  MLPSWEEP_UNROLL_WEIGHTS
  for (int i = 0; i < team.layout.own_count; ++i) {
    RealOf<Team>& total = team.template own<Area::total>(i);
    total = total + take(partial(team, i));
  }
}

// Updates the weights whose gradients are stored. Without biases, theirs is 0 and moves nothing.
template <class Team>
MLPSWEEP_PHASE void close_batch(Team& team, const UpdateRule<Team>& rule) {
  const bool tiled = team.recipe.batch > kTileRows;
  const auto update_part = [&](Part part, int begin, int end) {
    rule.with_update(team, part, false, [&](const Update<Team>& update) {
      MLPSWEEP_UNROLL_WEIGHTS
      for (int i = begin; i < end; ++i) {
        update(i, tiled ? take(team.template own<Area::total>(i)) : take(partial(team, i)));
      }
    });
  };
  update_part(Part::output, 0, team.layout.own_output_count);
  if (team.layout.direct) return;
  update_part(Part::hidden, team.layout.own_output_count, team.layout.own_count);
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
