// The team whose members are the elements of one vector: for wide networks, and when runs are few.
#pragma once

#include "host/engine/cpu/pack.hpp"
#include "kernels/staging.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

template <class Number, Block Blocking>
struct AcrossUnits {
  using Real = Pack<Number, 1>;
  using Common = Number;
  using Word = u32;
  using Tag = typename Real::Tag;
  static constexpr int kLanes = 1;
  static constexpr int kMembers = Real::kElements;
  static constexpr Block kBlock = Blocking;
  static constexpr int kLongestStrip = kTileRows;

  static Common member_of(const Real& value, int member) { return element(value, member); }
  static Common total(const Real& value) { return total_of(Tag(), value.vector[0]); }
  static auto member_below(int count) {
    // Highway's Iota would write these out on each call.
    static constexpr Number kCounting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static_assert(kMembers <= 16);
    Real members;
    members.vector[0] = hn::LoadU(Tag(), kCounting);
    return members < Real(static_cast<Number>(count));
  }
  template <class Result = Real, class Get>
  static Result from_members(Get get) {
    Result value;
    for (int member = 0; member < kMembers; ++member) set_element(value, member, get(member));
    return value;
  }
  template <class Visit>
  static void each_member(int /*lane*/, Visit visit) {
    for (int member = 0; member < kMembers; ++member) visit(member, member);
  }

  // Calls put(j, column) for each column of the square whose row i is get(i).
  template <class Get, class Put>
  static void transpose(Get get, Put put) {
    Pack<Number, kMembers> square;
    each_index<kMembers>([&](int i) { square.vector[i] = get(i).vector[0]; });
    MLPSWEEP_UNROLL
    for (int round = 1; round < kMembers; round *= 2) {
      const Pack<Number, kMembers> last = square;
      each_index<kMembers / 2>([&](int i) {
        square.vector[i] = hn::ConcatEven(Tag(), last.vector[2 * i + 1], last.vector[2 * i]);
        square.vector[kMembers / 2 + i] =
            hn::ConcatOdd(Tag(), last.vector[2 * i + 1], last.vector[2 * i]);
      });
    }
    each_index<kMembers>([&](int j) {
      Real column;
      column.vector[0] = square.vector[j];
      put(j, column);
    });
  }

  // Stages kMembers rows at once, from row r of the strip.
  template <class Team, class NumberOf>
  static void stage_vector(Team& team, const RowOrder<Team>& order, RowSet set, int r,
                           NumberOf number_of) {
    const auto number = [&](int member) { return number_of(static_cast<u32>(r + member)); };
    stage_numbers(team, order, set, r, from_members<Numbers>(number));
  }

  // RowOrder::number_at, for an epoch's positions in order. It draws a vector of them at once, as
  // one alone takes as long.
  template <class Team>
  u32 next_number(const Team& team, const RowOrder<Team>& order, u32 position) {
    if (order.is_small(team.recipe)) return order.number_at(team, position);
    if (position % kMembers == 0) draw_numbers(team, order, position);
    return element(numbers_, static_cast<int>(position % kMembers));
  }

 private:
  using Numbers = Words<Number, 1>;

  template <class Team>
  MLPSWEEP_PHASE void draw_numbers(const Team& team, const RowOrder<Team>& order, u32 first) {
    const auto last = static_cast<u32>(team.recipe.rows - 1);
    numbers_ = order.template large_number<Numbers>(team, [&](auto of) {
      return from_members<Numbers>([&](int member) { return of(minimum(first + member, last)); });
    });
  }

  // A team as stage_row sees it, with a row in each element.
  template <class Team>
  struct RowsInVector {
    using Scalar = typename Team::Scalar;
    using Common = Real;
    struct Entries {
      Scalar* first;
      void operator=(const Real& values) const { hn::StoreU(values.vector[0], Tag(), first); }
    };

    Team& team;
    const Recipe& recipe = team.recipe;
    const Layout& layout = team.layout;

    [[nodiscard]] const Scalar* table(RowSet set) const { return team.table(set); }
    template <Area kArea>
    Entries board(int i) {
      return {&team.template board<kArea>(i)};
    }
  };

  template <class Team>
  MLPSWEEP_PHASE static void stage_numbers(Team& team, const RowOrder<Team>& order, RowSet set,
                                           int r, const Numbers& numbers) {
    RowsInVector<Team> rows{team};
    stage_row(rows, set, order.row(team, set, numbers), r, 0, 1);
  }

  Numbers numbers_ = 0U;
};

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
