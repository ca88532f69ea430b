// One worker's time on one job: where it gets runs, and where it hands them in.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "host/engine/work_queue.hpp"

namespace mlpsweep::engine {

// What the workers of one Engine::train share.
struct Crew {
  const Work& work;
  Listener& listener;
  Control& control;
  WorkQueue& queue;
  std::mutex listener_mutex = {};
  std::atomic<bool> failed = false;
};

class Shift {
 public:
  Shift(Crew& crew, WorkQueue::OpenJob* job) : crew_(crew), job_(job) {}

  [[nodiscard]] const RunFormat& format() const { return *job_->format; }
  [[nodiscard]] kernels::Settings settings(CellIndex cell) const {
    return crew_.work.settings(cell);
  }

  [[nodiscard]] std::uint64_t waiting() const { return crew_.queue.waiting(job_); }
  [[nodiscard]] std::uint64_t waiting_in_all_jobs() const { return crew_.queue.waiting(); }
  [[nodiscard]] int idle_workers() const { return crew_.queue.idle_workers(); }
  void take(Parcel& into, std::uint64_t count) { crew_.queue.take(job_, into, count); }
  // Leaves runs in flight for any worker to go on with.
  void hand_over(std::vector<SavedRun>&& runs);

  void count_epochs(std::uint64_t epochs);
  void finish(const kernels::RunRecord& record, const std::byte* curve);
  // Passes on the finished runs, if they have waited long enough or in any case.
  void report_if_due();
  void report();

  [[nodiscard]] bool must_stop() const { return crew_.control.stop || crew_.failed; }
  [[nodiscard]] bool save_is_due() const;
  void save(std::vector<SavedRun>&& runs);

 private:
  using Clock = std::chrono::steady_clock;

  Crew& crew_;
  WorkQueue::OpenJob* job_;
  Runs finished_;
  Clock::time_point reported_ = Clock::now();
  Clock::time_point saved_ = Clock::now();
};

}  // namespace mlpsweep::engine
