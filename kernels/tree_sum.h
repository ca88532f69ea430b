// Sums by halves: the one order that is cheap within a thread, a warp and a vector alike.
#pragma once

#include "kernels/team.h"

namespace mlpsweep::kernels {
inline namespace MLPSWEEP_ISA {

// The sum of term(0) to term(Count - 1) by halves: i with i + Count / 2, and so on down to one.
template <int Count, int First = 0, int Stride = 1, class Term>
MLPSWEEP_INLINE auto sum_by_halves(Term term) {
  if constexpr (Stride == Count) {
    return term(First);
  } else {
    return sum_by_halves<Count, First, 2 * Stride>(term) +
           sum_by_halves<Count, First + Stride, 2 * Stride>(term);
  }
}

template <class T>
struct Four {
  T a, b, c, d;

  MLPSWEEP_INLINE Four(T first, T second, T third, T fourth)
      : a(first), b(second), c(third), d(fourth) {}
  MLPSWEEP_INLINE explicit Four(float each) : a(each), b(each), c(each), d(each) {}

  MLPSWEEP_INLINE Four operator+(const Four& other) const {
    return {a + other.a, b + other.b, c + other.c, d + other.d};
  }
};

template <class T>
inline constexpr int kRealsIn = 1;
template <class T>
inline constexpr int kRealsIn<Four<T>> = 4;

// The same sum, for terms that are loaded four at a time and so should be used four at a time.
template <int Count, class Term>
MLPSWEEP_INLINE auto sum_neighbours_by_halves(Term term) {
  if constexpr (Count < 4) {
    return sum_by_halves<Count>(term);
  } else {
    const auto sums = sum_by_halves<Count / 4>([&](int i) {
      return Four<decltype(term(0))>{term(4 * i), term(4 * i + 1), term(4 * i + 2),
                                     term(4 * i + 3)};
    });
    return (sums.a + sums.c) + (sums.b + sums.d);
  }
}

// A member's part of a sum by halves over more than kTreeLeaf slots.
template <class Team, class Term>
MLPSWEEP_INLINE auto sum_many_slots(Team& team, int slots, Term padded) {
  using Sum = decltype(padded(0));
  const int leaves = power_of_two_up(slots) / kTreeLeaf;
  const auto sum = [&](int i) -> Sum& {
    return reinterpret_cast<Sum&>(team.template own<Area::tree>(i * kRealsIn<Sum>));
  };
  MLPSWEEP_UNROLL_UNITS
  for (int i = 0; i < leaves; ++i) {
    sum(i) = sum_by_halves<kTreeLeaf>([&](int m) { return padded(i + m * leaves); });
  }
  int width = leaves;
  MLPSWEEP_UNROLL_UNITS
  for (int i = leaves - 1; i > 0; --i) {
    if (i < width) width /= 2;
    sum(i - width) = sum(i - width) + sum(i);
  }
  return Sum(sum(0));
}

template <class Work>
MLPSWEEP_PHASE auto out_of_line(Work work) {
  return work();
}

// A member's part of a sum by halves over a layer's units.
template <class Team, class Term>
MLPSWEEP_INLINE auto sum_slots(Team& team, int slots, Term term) {
  using Sum = decltype(term(0));
  if (slots == 1) return term(0);
  // Adding -0 changes nothing, and the compiler knows it.
  const auto padded = [&](int i) { return i < slots ? term(i) : Sum(-0.0F); };
  if (slots <= 4) return sum_by_halves<4>(padded);
  if (slots <= kTreeLeaf) return sum_by_halves<kTreeLeaf>(padded);
  if constexpr (kRealsIn<Sum> != 1) return sum_many_slots(team, slots, padded);
  // Or every row of a small network would pay for setting up these loops.
  return out_of_line([&] { return sum_many_slots(team, slots, padded); });
}

}  // namespace MLPSWEEP_ISA
}  // namespace mlpsweep::kernels
