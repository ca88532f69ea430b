// The inside of a Plan: planner.cpp fills it, and plan.cpp answers from it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/plan/grid.hpp"
#include "host/plan/plan.hpp"
#include "host/spec/spec.hpp"

namespace mlpsweep {

// What the cells of one structure (see grid.hpp) share.
struct Structure {
  // In `positions`, for a key whose value is not the same in all these cells.
  static constexpr std::uint32_t kVaries = Plan::kIgnored - 1;
  static constexpr std::uint32_t kSameAsEta = Plan::kIgnored - 2;

  CellKey hash{};
  kernels::Settings settings;  // of its first cell
  kernels::Precision precision{};
  std::uint32_t rows = 0;
  bool output_eta_is_eta = false;
  std::vector<std::uint32_t> positions;  // for each axis
  // An index into the models for each `variant`, or kIgnored where no cell needs one.
  std::array<std::uint32_t, 4> models = {Plan::kIgnored, Plan::kIgnored, Plan::kIgnored,
                                         Plan::kIgnored};

  static int variant(const kernels::Settings& settings) {
    return (settings.alpha != 0 ? 1 : 0) + (settings.weight_decay != 0 ? 2 : 0);
  }
};

struct PlanData {
  // Checks every cell. Throws InputError.
  PlanData(spec::Spec checked, TableCache& tables);
  PlanData(const PlanData&) = delete;
  PlanData& operator=(const PlanData&) = delete;
  ~PlanData() = default;

  [[nodiscard]] Grid::Point point_of(CellIndex cell) const {
    return kept_points.empty() ? cell : kept_points[cell];
  }
  [[nodiscard]] const Structure& structure_at(Grid::Point point) const {
    return structures[grid.structure_of(point)];
  }
  [[nodiscard]] kernels::Settings settings_at(Grid::Point point, const Structure& structure) const;

  spec::Spec spec;
  Grid grid{spec};
  std::vector<Structure> structures;
  std::vector<Grid::Point> kept_points;  // of each cell; empty if none merged
  std::vector<Axis> axes;                // in the order of spec.swept
  // For each position of `eta`, the position of that value on the axis `output_eta`.
  std::vector<std::uint32_t> eta_as_output_eta;
  std::vector<Model> models;
  std::vector<std::string> milestone_names;
  Json resolved_spec;
};

}  // namespace mlpsweep
