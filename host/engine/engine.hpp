// Trains runs on CPU cores and GPUs. It knows nothing of sweep files or of the store.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "host/plan/model.hpp"
#include "mlpsweep/devices.hpp"
#include "mlpsweep/runs.hpp"

namespace mlpsweep::engine {

struct Span {
  CellIndex cell = 0;
  Seed first = 0;
  std::uint64_t count = 0;
};

// A run between two epochs. It goes on, on any device, under any cap above `trained`, in a job
// that records curves at the same moments (or, like its own, none).
struct SavedRun {
  CellIndex cell = 0;
  Seed seed = 0;
  std::uint32_t trained = 0;
  std::vector<std::byte> state;
};

// Runs that share a model. A saved run is not also in a span.
struct Job {
  const Model* model = nullptr;
  bool curves = false;
  std::vector<Span> spans;
  std::vector<SavedRun> saved;
};

struct Work {
  std::vector<Job> jobs;
  std::function<kernels::Settings(CellIndex)> settings;  // called from many threads at once
};

// Called from the workers' threads, one call at a time. A call that blocks holds training back;
// one that throws stops it, and `train` throws the same.
class Listener {
 public:
  virtual ~Listener() = default;
  // Runs of one job, in no order, well within a second of their end.
  virtual void finished(Runs&& runs) = 0;
  // All that one worker has in flight: once every `save_interval`, and on stopping.
  virtual void saved(std::vector<SavedRun>&& runs) = 0;
};

// Shared with the caller's other threads while `train` runs.
struct Control {
  std::atomic<bool> stop{false};
  std::atomic<std::uint64_t> epochs{0};   // trained so far, in finished and unfinished runs
  std::atomic<std::uint64_t> samples{0};  // rows presented, likewise
  std::chrono::duration<double> save_interval{30};
};

class Device;

class Engine {
 public:
  // Throws InputError for a choice that this machine cannot serve.
  explicit Engine(const DeviceOptions& options);
  explicit Engine(std::vector<std::unique_ptr<Device>> devices);
  ~Engine();

  // Such as "cpu (2 threads, AVX-512)".
  [[nodiscard]] std::string describe() const;
  // How `runs` runs of a model would be trained. Throws InputError if the chosen kernel cannot.
  [[nodiscard]] std::string describe_kernel(const Model& model, std::uint64_t runs) const;
  // A rough figure from a count of operations, for all devices together.
  [[nodiscard]] double estimate_samples_per_second(const Model& model) const;

  // Starts up the devices, so that the time of `train` is that of training. It is optional.
  void wake();

  // Returns when every run has finished, or has been saved or left unstarted after a stop.
  void train(Work work, Listener& listener, Control& control);

 private:
  std::vector<std::unique_ptr<Device>> devices_;
};

// Operations in one epoch: the same number on every machine, so shards can be split by it.
double epoch_cost(const kernels::Recipe& recipe);

struct Replay {
  Runs run;  // one row, with its curve if the model has curve moments
  // Flat, as in Model::init_weights.
  std::vector<double> initial_weights;
  std::vector<double> final_weights;
};

// One run on the calling thread. `poll` is called several times a second, and may throw.
Replay replay(const Model& model, const kernels::Settings& settings, Seed seed,
              const std::function<void()>& poll = {});

}  // namespace mlpsweep::engine
