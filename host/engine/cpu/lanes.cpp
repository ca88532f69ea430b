#include "host/engine/cpu/lanes.hpp"

#include <algorithm>

#include "host/engine/cpu/forecast.hpp"

namespace mlpsweep::cpu {

Lanes::Lanes(const Isa& isa, const engine::RunFormat& format, Spread spread)
    : format_(format),
      state_(format.state_bytes),
      curves_(format.curve_bytes * isa.lanes({format.recipe, format.watch, spread})),
      trainer_(isa.make_trainer(
          {format.recipe, format.watch, spread, format.host_data(curves_.data())})),
      stride_(static_cast<kernels::u32>(
          std::max(0.01 / epoch_seconds(isa, {format.recipe, format.watch, spread}), 1.0))) {}

void Lanes::occupy(int lane) {
  trainer_->load(lane, state());
  live_ |= kernels::LaneSet{1} << lane;
}

void Lanes::start(CellIndex cell, Seed seed, const kernels::Settings& settings) {
  const int lane = first_idle();
  trainer_->start(state(), settings, cell, seed, lane);
  occupy(lane);
}

void Lanes::resume(const engine::SavedRun& run, const kernels::Settings& settings) {
  const int lane = first_idle();
  format_.unpack(run, settings, state(), lane, curve(lane));
  occupy(lane);
}

std::vector<engine::SavedRun> Lanes::snapshot() {
  std::vector<engine::SavedRun> runs;
  for (kernels::LaneSet left = live_; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    trainer_->store(lane, state());
    runs.push_back(format_.pack(state(), curve(lane)));
  }
  return runs;
}

std::vector<double> Lanes::weights(int lane) {
  trainer_->store(lane, state());
  return format_.weights(state());
}

}  // namespace mlpsweep::cpu
