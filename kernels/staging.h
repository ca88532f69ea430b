// Puts the inputs and targets of the rows in flight on the team's boards.
#pragma once

#include "kernels/rows.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

template <class Team>
MLPSWEEP_INLINE int on_board(const Team& team, int index, int r) {
  return index * team.layout.strip + r;
}

template <class Word>
MLPSWEEP_INLINE Word bit_of(const Recipe& recipe, const Row<Word>& row, int input) {
  const int bit = recipe.inputs - 1 - input;
  Word word = row.word[0];
  // No array is indexed by a variable, which would move it out of a GPU's registers.
  MLPSWEEP_UNROLL
  for (int i = 1; i < 4; ++i) {
    if (i < words_per_row(recipe) && bit / 32 == i) word = row.word[i];
  }
  return word & (1U << (bit % 32));
}

template <class Word>
MLPSWEEP_INLINE Word parity_of(const Recipe& recipe, const Row<Word>& row) {
  if (recipe.task == Task::parity) return odd_ones(row.word[0]);
  const auto below = [](int bits) { return bits <= 0 ? 0U : bits >= 32 ? ~0U : (1U << bits) - 1; };
  Word relevant = 0U;
  MLPSWEEP_UNROLL
  for (int i = 0; i < 4; ++i) {
    const int end = recipe.inputs - 32 * i;
    relevant = relevant ^ (row.word[i] & (below(end) & ~below(end - recipe.relevant_bits)));
  }
  return odd_ones(relevant);
}

// Stages every `stride`-th input and target of a row, from `first`.
template <class Team, class Word>
MLPSWEEP_INLINE void stage_row(Team& team, RowSet set, const Row<Word>& row, int r, int first,
                               int stride) {
  using Scalar = typename Team::Scalar;
  using Common = CommonOf<Team>;
  const Recipe& recipe = team.recipe;
  const auto fill = [&](auto input, auto target) {
    const int input_turns = divide_up(recipe.inputs, stride);
    const int target_turns = divide_up(recipe.outputs, stride);
    MLPSWEEP_UNROLL_WEIGHTS
    for (int turn = 0; turn < input_turns; ++turn) {
      const int i = first + turn * stride;
      if (i < recipe.inputs) team.template board<Area::inputs>(on_board(team, i, r)) = input(i);
    }
    MLPSWEEP_UNROLL_WEIGHTS
    for (int turn = 0; turn < target_turns; ++turn) {
      const int k = first + turn * stride;
      if (k < recipe.outputs) team.template board<Area::targets>(on_board(team, k, r)) = target(k);
    }
  };
  const auto off = Scalar(recipe.input_levels[0]);
  const auto on = Scalar(recipe.input_levels[1]);
  const auto low = Scalar(recipe.target_levels[0]);
  const auto high = Scalar(recipe.target_levels[1]);
  const Word number = row.word[0];

  if (recipe.task == Task::table) {
    const auto columns = static_cast<u32>(recipe.inputs + recipe.outputs);
    const Word start = (number + static_cast<u32>(set == RowSet::test ? recipe.rows : 0)) * columns;
    const Scalar* table = team.table(set);
    fill([&](int i) { return look_up<Common>(table + i, start); },
         [&](int k) { return look_up<Common>(table + recipe.inputs + k, start); });
  } else if (recipe.task == Task::encoder) {
    fill([&](int i) { return choose<Common>(number ^ static_cast<u32>(i), off, on); },
         [&](int k) { return choose<Common>(number ^ static_cast<u32>(k), low, high); });
  } else {
    fill([&](int i) { return choose<Common>(bit_of(recipe, row, i), on, off); },
         [&](int /*k*/) { return choose<Common>(parity_of(recipe, row), high, low); });
  }
}

template <class Team>
MLPSWEEP_INLINE bool caches_bits(const Team& team) {
  return Team::kThreads > 1 && team.layout.caches_rows && team.recipe.task != Task::table;
}

// Packs the training rows of a new run into the team's shared memory.
template <class Team>
MLPSWEEP_INLINE void cache_rows(Team& team, const RowOrder<Team>& order) {
  if constexpr (Team::kThreads > 1) {
    if (!caches_bits(team)) return;
    const Recipe& recipe = team.recipe;
    MLPSWEEP_ROLLED
    for (int number = team.thread(); number < recipe.rows; number += Team::kThreads) {
      const Row<u32> row = order.row(team, RowSet::train, static_cast<u32>(number));
      MLPSWEEP_UNROLL_ON_GPU
      for (int i = 0; i < words_per_row(recipe); ++i) {
        team.cached_rows()[i * recipe.rows + number] = row.word[i];
      }
    }
    team.sync();
  }
}

// `number` is a u32 when all lanes take the same row, and otherwise a Word.
template <class Team, class Number>
MLPSWEEP_PHASE void stage_number(Team& team, const RowOrder<Team>& order, RowSet set, Number number,
                                 int r, int first, int stride) {
  const Recipe& recipe = team.recipe;
  if constexpr (Team::kThreads == 1) {
    first = 0;
    stride = 1;
  } else {
    if (caches_bits(team) && set == RowSet::train) {
      Row<u32> row = {};
      MLPSWEEP_UNROLL_ON_GPU
      for (int i = 0; i < words_per_row(recipe); ++i) {
        row.word[i] = team.cached_rows()[i * recipe.rows + number];
      }
      return stage_row(team, set, row, r, first, stride);
    }
  }
  if (recipe.task == Task::sparse_parity) {
    stage_row(team, set, order.row(team, set, typename Team::Word(number)), r, first, stride);
  } else {
    stage_row(team, set, Row<Number>{{number, 0U, 0U, 0U}}, r, first, stride);
  }
}

// The rows in flight. A fixed recipe always works through `width` of them, and so repeats the last
// of the `count` that are real; the repeats get a delta of 0.
struct Strip {
  int count = 1;
  int width = 1;
  // Inputs that are 0 in every lane, and may be skipped. The last input is the lowest bit.
  u32 known_zeros = 0;
};

template <class Team>
MLPSWEEP_INLINE Strip strip_of(const Team& team, int rows_left) {
  const int strip = team.layout.strip;
  const int count = strip == 1 || rows_left > strip ? strip : rows_left;
  return {count, Team::kFixed ? strip : count};
}

// Stages the rows of `set` whose numbers are number_of(0), number_of(1) and so on.
template <class Team, class NumberOf>
MLPSWEEP_INLINE void stage(Team& team, const RowOrder<Team>& order, RowSet set, Strip strip,
                           NumberOf number_of) {
  const auto stage_one = [&](int r, int first, int stride) {
    const auto real = static_cast<u32>(r < strip.count ? r : strip.count - 1);
    stage_number(team, order, set, number_of(real), r, first, stride);
  };
  // The last rows' inputs and values may still be in use.
  if (shares_rows(team) || team.recipe.hidden_layers > 1) team.sync();
  if (shares_rows(team) && Team::kThreads >= 2 * strip.width) {
    const int stride = Team::kThreads / strip.width;
    const int first = team.thread() / strip.width;
    if (first < stride) stage_one(team.thread() % strip.width, first, stride);
  } else if constexpr (kIsVectorOfUnits<Team>) {
    int r = 0;
    for (; r + Team::kMembers <= strip.count; r += Team::kMembers) {
      team.stage_vector(team, order, set, r, number_of);
    }
    for (; r < strip.count; ++r) stage_one(r, 0, 1);
  } else {
    each_own_row(team, strip.width, [&](int r) { stage_one(r, 0, 1); });
  }
  if (shares_rows(team)) team.sync();
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
