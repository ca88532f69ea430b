// A back end, as the engine sees it.
#pragma once

#include <cstdint>
#include <string>

#include "host/engine/shift.hpp"

namespace mlpsweep::engine {

class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual std::string describe() const = 0;
  [[nodiscard]] virtual std::string describe_kernel(const Model& model,
                                                    std::uint64_t runs) const = 0;
  [[nodiscard]] virtual double estimate_samples_per_second(const Model& model) const = 0;

  // Does ahead of time what the first job would otherwise wait for, whatever its recipe.
  virtual void wake() {}

  // How many threads call `work` at once.
  [[nodiscard]] virtual int workers() const = 0;
  // Whether one worker can fill the device, so that the others are for other jobs.
  [[nodiscard]] virtual bool works_alone() const = 0;
  // Trains until the job has no runs left for this worker, or saves its runs when it must stop.
  virtual void work(Shift& shift) = 0;
};

}  // namespace mlpsweep::engine
