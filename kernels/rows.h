// Which row comes when, and what it holds: a pure function of seed, epoch and position.
#pragma once

#include "kernels/permutation.h"
#include "kernels/team.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

// For parity tasks the inputs, as one number with input 0 its highest bit; else the row's number.
template <class Word>
using Row = Quad<Word>;

constexpr int words_per_row(const Recipe& recipe) {
  return recipe.task == Task::sparse_parity ? divide_up(recipe.inputs, 32) : 1;
}

constexpr int rows_in(const Recipe& recipe, RowSet set) {
  return set == RowSet::train ? recipe.rows : recipe.test_rows;
}

// Each seed has its own permutation of the low 32 bits. Training rows come from its start and test
// rows from its end, so they never meet.
template <class Word>
MLPSWEEP_INLINE Row<Word> sparse_row(const Recipe& recipe, SeedWords<Word> seed,
                                     const Quad<Word>& key, Word epoch, RowSet set, Word number) {
  const int bits = recipe.inputs < 32 ? recipe.inputs : 32;
  const u32 last = ~0U >> (32 - bits);
  Word index = set == RowSet::train ? number : Word(last) - number;
  Row<Word> row = {{0U, 0U, 0U, 0U}};
  if (recipe.resample && set == RowSet::train) {
    row = draw(seed, Purpose::resampled_row, epoch, number);
    const u32 choices = last - static_cast<u32>(recipe.test_rows) + 1;  // 0 stands for 2^32
    index = choices == 0 ? row.word[0] : take_below(row.word[0], choices);
  } else if (recipe.inputs > 32) {
    row = draw(seed, Purpose::sparse_bits, Word(0U), index);
  }
  const auto half = static_cast<u32>(bits / 2);
  const Grid grid = {1U << (bits - bits / 2), 1U << half};
  row.word[0] = permute<Word>({index >> half, index & (grid.columns - 1)}, grid, key).number(grid);
  return row;
}

template <class Team>
class RowOrder {
 public:
  using Word = typename Team::Word;

  SeedWords<Word> seed;
  Word epoch;  // from 1

  MLPSWEEP_INLINE void begin_run(const Team& team) {
    if (team.recipe.task == Task::sparse_parity) sparse_key_ = draw(seed, Purpose::sparse_key);
  }

  MLPSWEEP_PHASE void begin_epoch(const Team& team) {
    const Recipe& recipe = team.recipe;
    epoch = epoch + 1U;
    if (recipe.order == Order::fixed) return;
    if (is_small(recipe)) {
      small_ = small_order(draw(seed, Purpose::small_order, epoch), static_cast<u32>(recipe.rows),
                           recipe.order == Order::random);
    } else if (recipe.order == Order::shuffle) {
      shuffle_key_ = draw(seed, Purpose::shuffle_key, epoch);
    }
  }

  // The number of the training row at a position of this epoch, unless the order is fixed.
  MLPSWEEP_PHASE Word number_at(const Team& team, u32 position) const {
    if (is_small(team.recipe)) return small_.at(position);
    return large_number<Word>(team, [&](auto of) { return Word(of(position)); });
  }

  // The same unless the set `is_small`. from_positions(f) is the Number that holds f(position): a
  // Word for one position, or a vector for several positions of one run.
  template <class Number, class FromPositions>
  MLPSWEEP_INLINE Number large_number(const Team& team, FromPositions from_positions) const {
    const auto rows = static_cast<u32>(team.recipe.rows);
    if (team.recipe.order == Order::shuffle) {
      const Grid grid = team.layout.shuffle_grid;
      return permute_below<Number>({from_positions([&](u32 at) { return at / grid.columns; }),
                                    from_positions([&](u32 at) { return at % grid.columns; })},
                                   rows, grid, as<Number>(shuffle_key_));
    }
    Number random = draw<Number>({seed.low, seed.high}, Purpose::random_row, epoch,
                                 from_positions([](u32 at) { return at; }))
                        .word[0];
    return take_below(random, rows);
  }

  // `Number` is a Word, or a vector of row numbers for one run.
  template <class Number>
  MLPSWEEP_INLINE Row<Number> row(const Team& team, RowSet set, Number number) const {
    if (team.recipe.task != Task::sparse_parity) return {{number, 0U, 0U, 0U}};
    return sparse_row<Number>(team.recipe, {seed.low, seed.high}, as<Number>(sparse_key_), epoch,
                              set, number);
  }

  static constexpr bool is_small(const Recipe& recipe) {
    return recipe.rows <= SmallOrder<Word>::kMostRows;
  }

 private:
  template <class Number>
  static MLPSWEEP_INLINE Quad<Number> as(const Quad<Word>& key) {
    return {{key.word[0], key.word[1], key.word[2], key.word[3]}};
  }

  SmallOrder<Word> small_;
  Quad<Word> shuffle_key_;
  Quad<Word> sparse_key_;
};

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
