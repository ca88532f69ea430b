#include "host/stats/comparisons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "mlpsweep/error.hpp"

namespace mlpsweep::stats {
namespace {

void require_finished(CellIndex cell, const Counts& counts) {
  if (counts.missing == 0) return;
  throw InputError(
      fmt::format("cell {} lacks {} of its {} runs, and quick runs finish first, so a comparison "
                  "would mislead: finish the sweep, or choose only finished cells",
                  cell, counts.missing, counts.missing + counts.finished()));
}

template <class Visit>
void read_seed_times(const RunSource& source, Cells cells, Goal goal, std::uint64_t cap,
                     Visit visit) {
  std::vector<std::uint32_t> epochs;
  const auto rows = [&](const Runs& runs, std::size_t begin, std::size_t end) {
    epochs.reserve(source.plan().seeds().count);
    for (std::size_t row = begin; row < end; ++row)
      epochs.push_back(epoch_reached(runs, row, goal));
  };
  const auto done = [&](CellIndex cell, const Counts& counts) {
    require_finished(cell, counts);
    visit(cell, SeedTimes(std::exchange(epochs, {}), source.plan().rows(cell), cap));
  };
  read_cells(source, cells, {rows, done});
}

SeedTimes seed_times(const RunSource& source, CellIndex cell, Goal goal, std::uint64_t cap) {
  SeedTimes result({}, 1, cap);
  read_seed_times(source, {&cell, 1}, goal, cap,
                  [&](CellIndex, SeedTimes&& times) { result = std::move(times); });
  return result;
}

void correct(std::vector<Comparison>& comparisons, double PairedResult::*p) {
  std::vector<double> values;
  values.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons) values.push_back(comparison.result.*p);
  values = holm(values);
  for (std::size_t i = 0; i < values.size(); ++i) comparisons[i].result.*p = values[i];
}

Contender describe_contender(CellIndex cell, const SeedTimes& times) {
  const Estimate median = times.distribution().quantile(50);
  return {
      cell,
      {times.in_samples(median.value), times.in_samples(median.low), times.in_samples(median.high)},
      wilson(times.distribution().successes(), times.size())};
}

}  // namespace

std::uint64_t sample_cap(const Plan& plan, CellIndex cell) {
  return std::uint64_t{plan.max_epochs(cell)} * plan.rows(cell);
}

std::vector<Comparison> compare_pairs(const RunSource& source, const std::vector<Pair>& pairs,
                                      Goal goal) {
  std::vector<Comparison> comparisons;
  for (const Pair& pair : pairs) {
    const std::uint64_t cap =
        std::min(sample_cap(source.plan(), pair.baseline), sample_cap(source.plan(), pair.other));
    const SeedTimes baseline = seed_times(source, pair.baseline, goal, cap);
    const SeedTimes other = seed_times(source, pair.other, goal, cap);
    comparisons.push_back({pair, cap, compare_paired(baseline, other)});
  }
  for (const auto p : {&PairedResult::speedup_p, &PairedResult::win_p, &PairedResult::success_p}) {
    correct(comparisons, p);
  }
  return comparisons;
}

Ranking rank_cells(const RunSource& source, Cells cells, Goal goal) {
  const Plan& plan = source.plan();
  Ranking ranking;
  ranking.cap_samples = UINT64_MAX;
  for (const CellIndex cell : cells) {
    ranking.cap_samples = std::min(ranking.cap_samples, sample_cap(plan, cell));
  }
  const auto cap = static_cast<double>(ranking.cap_samples);
  read_distributions(source, cells, goal,
                     [&](CellIndex cell, const Counts& counts, const Distribution& runs) {
                       ranking.counts += counts;
                       if (counts.missing > 0) return;
                       const double rows = plan.rows(cell);
                       const double median = runs.median() * rows;
                       ranking.standings.push_back(
                           {cell, median <= cap ? median : kInfinity, runs.solved_by(cap / rows)});
                     });
  std::ranges::sort(ranking.standings, [](const Standing& a, const Standing& b) {
    return std::tie(a.median_samples, b.successes, a.cell) <
           std::tie(b.median_samples, a.successes, b.cell);
  });
  return ranking;
}

Contest find_best(const RunSource& source, Cells cells, Goal goal) {
  const Ranking ranking = rank_cells(source, cells, goal);
  const std::uint64_t cap = ranking.cap_samples;
  // With no cell finished, reading the first one raises the refusal.
  const CellIndex best_cell = ranking.standings.empty() ? cells[0] : ranking.standings[0].cell;
  const SeedTimes best = seed_times(source, best_cell, goal, cap);

  std::vector<CellIndex> others(cells.begin(), cells.end());
  std::erase(others, best_cell);
  std::vector<Contender> rivals;
  std::vector<double> p_values;
  read_seed_times(source, others, goal, cap, [&](CellIndex cell, const SeedTimes& times) {
    rivals.push_back(describe_contender(cell, times));
    // The test is of whatever decided the order between the two.
    const bool level = times.median_samples() == best.median_samples();
    p_values.push_back(level ? equal_success_p(best, times) : equal_medians_p(best, times));
  });
  p_values = holm(p_values);

  Contest contest{cap, {describe_contender(best_cell, best)}};
  for (const Standing& standing : std::span(ranking.standings).subspan(1)) {
    const auto i =
        static_cast<std::size_t>(std::ranges::lower_bound(others, standing.cell) - others.begin());
    rivals[i].p = p_values[i];
    if (rivals[i].p >= kLevel) contest.contenders.push_back(rivals[i]);
  }
  return contest;
}

Placement place_figure(const RunSource& source, Cells cells, Goal goal, double epochs) {
  const SeedRange seeds = source.plan().seeds();
  std::uint32_t cap = kNever;
  for (const CellIndex cell : cells) cap = std::min(cap, source.plan().max_epochs(cell));
  if (epochs > cap) {
    throw InputError(fmt::format(
        "the figure of {} epochs lies beyond the cap of {}: raise max_epochs to place it", epochs,
        cap));
  }
  std::vector<std::uint32_t> best(seeds.count, kNever);
  const auto rows = [&](const Runs& runs, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      const std::uint32_t epoch = epoch_reached(runs, row, goal);
      std::uint32_t& seed_best = best[runs.seed[row] - seeds.first];
      if (epoch <= cap) seed_best = std::min(seed_best, epoch);
    }
  };
  read_cells(source, cells, {rows, require_finished});
  const Distribution bests = distribution_of(best);
  const std::uint64_t as_quick = bests.solved_by(epochs);
  return {as_quick, wilson(as_quick, bests.size()), bests.quantile(50)};
}

}  // namespace mlpsweep::stats
