#include "host/engine/gpu/gpu_device.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "host/engine/gpu/flight.hpp"
#include "host/engine/gpu/forecast.hpp"

namespace mlpsweep::gpu {
namespace {

// Jobs of different shapes compile at the same time, and fill the GPU together.
constexpr int kStreams = 8;
constexpr double kSliceSeconds = 0.1;
// Once no runs wait, ended runs leave holes in the warps until the next compaction.
constexpr double kTailSliceSeconds = 0.025;
// Another kernel takes over when it would by now have saved about the time to compile it.
constexpr double kSecondsToSwitch = 1.5;
constexpr double kLeastGain = 1.25;  // smaller gains are within the forecast's error

class GpuDevice final : public engine::Device {
 public:
  GpuDevice(std::shared_ptr<Gpu> gpu, GpuOptions options)
      : gpu_(std::move(gpu)), options_(std::move(options)), limits_(gpu_->limits()) {}

  [[nodiscard]] std::string describe() const override { return gpu_->name(); }

  [[nodiscard]] std::string describe_kernel(const Model& model, std::uint64_t runs) const override {
    const auto at_once = static_cast<double>(std::min(runs, most_in_flight(model.recipe)));
    return fastest(variants(model.recipe, model.watch), limits_, at_once).describe();
  }

  [[nodiscard]] double estimate_samples_per_second(const Model& model) const override {
    const auto runs = static_cast<double>(most_in_flight(model.recipe));
    const std::vector<Variant> all = variants(model.recipe, model.watch);
    return runs * model.recipe.rows / forecast_epoch(fastest(all, limits_, runs), limits_, runs);
  }

  void wake() override { gpu_->wake(); }

  [[nodiscard]] int workers() const override { return kStreams; }
  [[nodiscard]] bool works_alone() const override { return true; }

  void work(engine::Shift& shift) override {
    const std::vector<Variant> all = variants(shift.format().recipe, shift.format().watch);
    const std::uint64_t waiting = shift.waiting();
    if (waiting == 0) return;
    const std::uint64_t at_once = std::min(
        expected(waiting), most_in_flight(shift.format().recipe, shift.format().curve_bytes));
    const Variant& variant = fastest(all, limits_, static_cast<double>(at_once));
    const std::unique_ptr<Stream> stream = gpu_->load(variant, [&] { return shift.must_stop(); });
    if (!stream) return;
    std::unique_lock allocating(free_memory_);
    Flight flight(shift, *stream, variant, waiting);
    allocating.unlock();

    Slice slice = {options_.slice_epochs > 0 ? options_.slice_epochs : kernels::kMaxEpochs,
                   kSliceSeconds};
    double regret = 0;
    while (!shift.must_stop() && flight.launch(slice, expected(shift.waiting()))) {
      flight.land();
      const bool in_tail = flight.unstarted() + shift.waiting() == 0;
      if (in_tail && flight.live() > 0) {
        const double runs = flight.live();
        const double best = forecast_epoch(fastest(all, limits_, runs), limits_, runs);
        const double now = forecast_epoch(variant, limits_, runs);
        regret += std::max(slice.seconds, now) * std::max(1 - kLeastGain * best / now, 0.0);
        if (regret > kSecondsToSwitch) return shift.hand_over(flight.snapshot());
      }
      slice.seconds = in_tail ? kTailSliceSeconds : kSliceSeconds;
      if (shift.save_is_due()) shift.save(flight.snapshot());
    }
    shift.save(flight.snapshot());
  }

 private:
  [[nodiscard]] std::vector<Variant> variants(const kernels::Recipe& recipe,
                                              const kernels::Watch& watch) const {
    std::vector<Variant> all = fitting_variants(recipe, watch, options_.kernel, limits_);
    if (options_.allows) std::erase_if(all, std::not_fn(options_.allows));
    return all;
  }

  [[nodiscard]] std::uint64_t expected(std::uint64_t runs) const {
    return static_cast<std::uint64_t>(std::ceil(static_cast<double>(runs) * options_.share));
  }

  std::shared_ptr<Gpu> gpu_;
  GpuOptions options_;
  Limits limits_;
  std::mutex free_memory_;  // held while a job measures it and takes its part
};

}  // namespace

GpuOptions only(const Variant& variant, kernels::u32 slice_epochs) {
  const kernels::Strategy wanted = variant.layout;
  const bool block = wanted.teams_per_block == 1;
  return {.kernel = block ? Kernel::block : Kernel::automatic,
          .slice_epochs = slice_epochs,
          .allows = [wanted](const Variant& each) { return wanted == each.layout; }};
}

std::unique_ptr<engine::Device> open_gpu(std::shared_ptr<Gpu> gpu, GpuOptions options) {
  return std::make_unique<GpuDevice>(std::move(gpu), std::move(options));
}

}  // namespace mlpsweep::gpu
