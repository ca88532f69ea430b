// How a network is spread over a team, and where its arrays live. No choice here moves a bit.
#pragma once

#include "kernels/permutation.h"
#include "kernels/recipe.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

// A batch is summed in chains of this many rows, and then tile by tile.
inline constexpr int kTileRows = 32;
// An output unit with at most this many inputs sums them in a chain, and otherwise in a tree.
inline constexpr int kChainInputs = 4;

// A member sums this many terms of a tree at a time in registers.
inline constexpr int kTreeLeaf = 8;

enum class Place { registers, shared, global };

// How many sums advance together: units by rows, or in the gradient units by inputs.
struct Block {
  int units = 1;
  int rows = 1;
  int inputs = 1;

  bool operator==(const Block&) const = default;
};

// A team's members take turns to own a layer's units: unit j is slot j / members of member
// j % members. A member owns its units' incoming weights, and in the top layer also the outgoing
// ones.
struct Strategy {
  int members = 1;        // a power of two
  int strip = 1;          // rows in flight: the whole batch, or a divisor of kTileRows
  int unrolled_rows = 1;  // a power of two; above 1, low input bits are known when compiling
  Block block = {};

  // The rest is for the GPU alone.
  Place weights = Place::registers;
  Place state = Place::registers;  // what the optimiser keeps for each weight
  Place values = Place::registers;
  Place boards = Place::registers;  // elsewhere, the members share out the rows of a strip
  bool caches_rows = false;         // the training set is in shared memory
  int teams_per_block = 1;

  bool operator==(const Strategy&) const = default;
};

// Each member has its own copy of the areas up to `exchange`. The rest are boards, one per team.
enum class Area {
  base,      // weights
  offset,    // float32: updates too small for the base
  first,     // momentum's step, Adam's mean, Rprop's sign
  second,    // Adam's mean square, Rprop's step size
  partial,   // a tile's gradient
  total,     // a batch's gradient
  values,    // hidden units, for each row in flight
  deltas,    // likewise
  outgoing,  // a vector of units: the weights of the layer above, by the unit that they leave
  tree,      // the terms of an output's sum
  exchange,  // what members hand to each other for that sum
  inputs,
  targets,
  outputs,
  output_deltas,  // scaled for the output layer
  back_deltas,    // scaled for the hidden layers
  losses,
};
inline constexpr int kAreas = static_cast<int>(Area::losses) + 1;

constexpr bool is_board(Area area) { return area > Area::exchange; }

constexpr int divide_up(int count, int by) { return (count + by - 1) / by; }

constexpr int power_of_two_up(int count) {
  int below = count - 1;
  below |= below >> 1;
  below |= below >> 2;
  below |= below >> 4;
  below |= below >> 8;
  return (below | below >> 16) + 1;
}

struct Layer {
  int inputs = 0;
  int units = 0;
  int slots = 0;         // of its units; for the output layer, of its inputs
  int first_weight = 0;  // among all weights, in the order of `init_weights`
  int first_own = 0;     // among a member's weights
  int first_slot = 0;    // among a member's values
  int first_delta = 0;   // among its deltas, which begin with the top layer's
};

struct Layout : Strategy {
  Layer layer[kMaxHiddenLayers + 1];  // the hidden layers, then the output layer
  int weight_count = 0;
  int own_count = 0;
  int own_output_count = 0;  // these come first
  bool direct = false;       // a strip holds the batch, so hidden gradients need not be stored
  Grid shuffle_grid = {1, 1};
  int size[kAreas] = {};

  [[nodiscard]] constexpr int size_of(Area area) const { return size[static_cast<int>(area)]; }
};

constexpr bool keeps(const Recipe& recipe, Area plane) {
  if (plane == Area::offset) return recipe.precision == Precision::float32;
  if (plane == Area::first) return recipe.momentum || recipe.optimizer != Optimizer::sgd;
  if (plane == Area::second) return recipe.optimizer != Optimizer::sgd;
  return plane == Area::base;
}

// `fixed` says whether the recipe is known when compiling.
constexpr Layout lay_out(const Recipe& recipe, const Strategy& strategy, bool fixed = true) {
  Layout layout;
  static_cast<Strategy&>(layout) = strategy;

  const int depth = recipe.hidden_layers;
  const int top_units = depth > 0 ? recipe.hidden[depth - 1] : recipe.inputs;
  const int top_slots = divide_up(top_units, strategy.members);
  layout.own_output_count = layout.own_count = recipe.outputs * (1 + top_slots);
  int slots = 0;
  int most_slots = top_slots;
  int outgoing = 0;
  int band = 0;
  int inputs = recipe.inputs;
  for (int l = 0; l < depth; ++l) {
    const int units = recipe.hidden[l];
    const int own = divide_up(units, strategy.members);
    layout.layer[l] = {inputs, units, own, layout.weight_count, layout.own_count, slots};
    layout.weight_count += units * (1 + inputs);
    layout.own_count += own * (1 + inputs);
    if (l > 0 && !fixed && strategy.members > 1) {
      outgoing = at_least(outgoing, layout.layer[l - 1].slots * own * strategy.members);
    }
    if (!fixed) band = at_least(band, at_most(own, strategy.block.units) * (1 + inputs));
    slots += own;
    most_slots = at_least(most_slots, own);
    inputs = units;
  }
  for (int l = 0; l < depth; ++l) {
    Layer& layer = layout.layer[l];
    layer.first_delta = slots - layer.first_slot - layer.slots;
  }
  // Without a hidden layer, the members share out the inputs as if they were one.
  if (depth == 0) slots = top_slots;
  layout.layer[depth] = {inputs, recipe.outputs,   top_slots, layout.weight_count,
                         0,      slots - top_slots};
  layout.weight_count += recipe.outputs * (1 + inputs);
  layout.direct = recipe.batch <= strategy.strip;
  layout.shuffle_grid = grid_for(static_cast<u32>(recipe.rows));

  const auto reserve = [&](Area area, int size) { layout.size[static_cast<int>(area)] = size; };
  for (int plane = 0; plane <= static_cast<int>(Area::second); ++plane) {
    if (keeps(recipe, static_cast<Area>(plane))) layout.size[plane] = layout.own_count;
  }
  if (recipe.batch > 1) {
    reserve(Area::partial, layout.direct ? layout.own_output_count + band : layout.own_count);
  }
  if (recipe.batch > kTileRows) reserve(Area::total, layout.own_count);
  reserve(Area::values, slots * strategy.strip);
  reserve(Area::deltas, depth > 0 ? slots * strategy.strip : 0);
  reserve(Area::outgoing, outgoing);
  // A run-time recipe sums four rows at a time.
  reserve(Area::tree, power_of_two_up(most_slots) / kTreeLeaf * (fixed ? 1 : 4));
  if (strategy.members > 1) {
    const bool chained = top_units <= kChainInputs;
    reserve(Area::exchange, chained ? top_slots * (1 + strategy.strip) : strategy.strip);
  }
  reserve(Area::inputs, recipe.inputs * strategy.strip);
  for (int board = static_cast<int>(Area::targets); board < kAreas; ++board) {
    layout.size[board] = recipe.outputs * strategy.strip;
  }
  return layout;
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
