#include "host/engine/engine.hpp"

#include <exception>
#include <future>
#include <thread>

#include "host/engine/device.hpp"
#include "host/engine/device_choice.hpp"

namespace mlpsweep::engine {
namespace {

void work_until_done(Crew& crew, Device& device) {
  while (WorkQueue::OpenJob* job = crew.queue.enter(&device, device.works_alone())) {
    Shift shift(crew, job);
    if (!shift.must_stop()) device.work(shift);
    shift.report();
    if (shift.must_stop()) crew.queue.close();
    crew.queue.leave(job, &device);
  }
}

}  // namespace

Engine::Engine(const DeviceOptions& options) : devices_(open_devices(options)) {}

Engine::Engine(std::vector<std::unique_ptr<Device>> devices) : devices_(std::move(devices)) {}

Engine::~Engine() = default;

std::string Engine::describe() const {
  std::string text;
  for (const auto& device : devices_) text += (text.empty() ? "" : ", ") + device->describe();
  return text;
}

std::string Engine::describe_kernel(const Model& model, std::uint64_t runs) const {
  return devices_.front()->describe_kernel(model, (runs + devices_.size() - 1) / devices_.size());
}

double Engine::estimate_samples_per_second(const Model& model) const {
  double rate = 0;
  for (const auto& device : devices_) rate += device->estimate_samples_per_second(model);
  return rate;
}

void Engine::wake() {
  std::vector<std::future<void>> waking;
  waking.reserve(devices_.size());
  for (const auto& device : devices_)
    waking.push_back(std::async(std::launch::async, &Device::wake, device.get()));
  for (std::future<void>& each : waking) each.get();
}

void Engine::train(Work work, Listener& listener, Control& control) {
  WorkQueue queue(work);
  Crew crew{work, listener, control, queue};
  std::exception_ptr first_failure;
  const auto guarded = [&](auto action) {
    try {
      action();
    } catch (...) {
      if (!crew.failed.exchange(true)) first_failure = std::current_exception();
      queue.close();
    }
  };
  {
    std::vector<std::jthread> threads;
    guarded([&] {
      for (const auto& device : devices_) {
        for (int i = 0; i < device->workers(); ++i) {
          threads.emplace_back([&] { guarded([&] { work_until_done(crew, *device); }); });
        }
      }
    });
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace mlpsweep::engine
