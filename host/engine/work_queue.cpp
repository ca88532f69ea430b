#include "host/engine/work_queue.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mlpsweep::engine {
namespace {

// With more cells than this, each is so small a part of the work that their order does not matter.
constexpr std::size_t kMostSpansToSort = 1 << 16;

// Small steps take long. Returns the job's cost if every run reached its cap.
double put_slowest_first(Job& job, const Work& work) {
  const auto cap_of = [&](CellIndex cell) { return double{1} * work.settings(cell).max_epochs; };
  double epochs = 0;
  for (const SavedRun& run : job.saved) epochs += cap_of(run.cell) - run.trained;
  if (job.spans.size() > kMostSpansToSort) {
    epochs += cap_of(job.spans.front().cell) * static_cast<double>(job.spans.size());
  } else {
    std::vector<std::pair<double, Span>> ranked;
    for (const Span& span : job.spans) {
      const kernels::Settings settings = work.settings(span.cell);
      epochs += static_cast<double>(settings.max_epochs) * static_cast<double>(span.count);
      ranked.emplace_back(settings.eta / std::max(1 - settings.alpha, 1e-3), span);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, Span>::first);
    std::ranges::transform(ranked, job.spans.begin(), &std::pair<double, Span>::second);
  }
  return epochs * epoch_cost(job.model->recipe);
}

}  // namespace

void Parcel::move_to(Parcel& other, std::uint64_t count) {
  count = std::min(count, runs);
  runs -= count;
  other.runs += count;
  for (; count > 0 && !saved.empty(); --count) {
    other.saved.push_back(std::move(saved.front()));
    saved.pop_front();
  }
  while (count > 0) {
    Span& span = spans.front();
    const std::uint64_t taken = std::min(count, span.count);
    other.spans.push_back({span.cell, span.first, taken});
    count -= taken;
    span.first += taken;
    span.count -= taken;
    if (span.count == 0) spans.pop_front();
  }
}

WorkQueue::WorkQueue(Work& work) {
  std::vector<std::pair<double, Job*>> ranked;
  for (Job& job : work.jobs) ranked.emplace_back(-put_slowest_first(job, work), &job);
  std::ranges::stable_sort(ranked, {}, &std::pair<double, Job*>::first);
  for (const auto& [cost, job] : ranked) {
    Parcel all;
    all.runs = job->saved.size();
    std::ranges::move(job->saved, std::back_inserter(all.saved));
    for (const Span& span : std::exchange(job->spans, {})) {
      if (span.count > 0) all.spans.push_back(span);
      all.runs += span.count;
    }
    waiting_ += all.runs;
    if (all.runs > 0) unopened_.push_back({job->model, job->curves, std::move(all), {}, nullptr});
  }
}

WorkQueue::OpenJob* WorkQueue::enter(const Device* device, bool alone) {
  std::unique_lock lock(mutex_);
  while (!closed_ && !(unopened_.empty() && opened_.empty())) {
    OpenJob* best = nullptr;
    for (OpenJob& job : opened_) {
      const bool barred =
          job.waiting.runs == 0 || (alone && std::ranges::count(job.workers, device) > 0);
      if (!barred && (best == nullptr || job.workers.size() < best->workers.size())) best = &job;
    }
    if (!unopened_.empty() && (best == nullptr || !best->workers.empty())) {
      opened_.splice(opened_.end(), unopened_, unopened_.begin());
      best = &opened_.back();
      best->format = std::make_unique<RunFormat>(*best->model, best->curves);
    }
    if (best != nullptr) {
      best->workers.push_back(device);
      return best;
    }
    ++idle_workers_;
    changed_.wait(lock);
    --idle_workers_;
  }
  return nullptr;
}

void WorkQueue::leave(OpenJob* job, const Device* device) {
  const std::scoped_lock lock(mutex_);
  job->workers.erase(std::ranges::find(job->workers, device));
  opened_.remove_if(
      [](const OpenJob& open) { return open.workers.empty() && open.waiting.runs == 0; });
  changed_.notify_all();
}

void WorkQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void WorkQueue::take(OpenJob* job, Parcel& into, std::uint64_t count) {
  const std::scoped_lock lock(mutex_);
  waiting_ -= std::min(count, job->waiting.runs);
  job->waiting.move_to(into, count);
}

void WorkQueue::put_back(OpenJob* job, Parcel&& parcel) {
  const std::scoped_lock lock(mutex_);
  waiting_ += parcel.runs;
  parcel.move_to(job->waiting, parcel.runs);
  changed_.notify_all();
}

std::uint64_t WorkQueue::waiting(const OpenJob* job) {
  const std::scoped_lock lock(mutex_);
  return job->waiting.runs;
}

std::uint64_t WorkQueue::waiting() {
  const std::scoped_lock lock(mutex_);
  return waiting_;
}

int WorkQueue::idle_workers() {
  const std::scoped_lock lock(mutex_);
  return idle_workers_;
}

}  // namespace mlpsweep::engine
