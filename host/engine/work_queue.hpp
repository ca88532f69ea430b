// The one queue from which every worker of every device takes runs.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "host/engine/engine.hpp"
#include "host/engine/run_format.hpp"

namespace mlpsweep::engine {

// Runs of one job. The saved ones come first.
struct Parcel {
  std::deque<SavedRun> saved;
  std::deque<Span> spans;
  std::uint64_t runs = 0;

  // Moves up to `count` runs to the end of `other`.
  void move_to(Parcel& other, std::uint64_t count);
};

class WorkQueue {
 public:
  struct OpenJob {
    const Model* model;
    bool curves;
    Parcel waiting;
    std::vector<const Device*> workers;
    std::unique_ptr<const RunFormat> format;  // made when the first worker comes
  };

  // Orders the work so that what is likely to take longest starts first.
  explicit WorkQueue(Work& work);

  // Waits for a job with runs waiting, the one with the fewest workers; null when all work is done
  // or closed. With `alone`, it skips the jobs that the device already works on.
  OpenJob* enter(const Device* device, bool alone);
  void leave(OpenJob* job, const Device* device);
  void close();

  void take(OpenJob* job, Parcel& into, std::uint64_t count);
  void put_back(OpenJob* job, Parcel&& parcel);
  std::uint64_t waiting(const OpenJob* job);
  // In every job.
  std::uint64_t waiting();
  // Those that wait in `enter`.
  int idle_workers();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<OpenJob> unopened_;
  std::list<OpenJob> opened_;
  std::uint64_t waiting_ = 0;
  int idle_workers_ = 0;
  bool closed_ = false;
};

}  // namespace mlpsweep::engine
