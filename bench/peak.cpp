// Prints how many float32 multiply-adds one core makes in a second, with its widest vectors.
#include <algorithm>
#include <chrono>
#include <cstdio>

namespace {

// Enough independent chains to hide the latency, and few enough to stay in registers.
#if defined(__AVX512F__)
constexpr int kLanes = 16, kChains = 24;
#elif defined(__AVX__)
constexpr int kLanes = 8, kChains = 12;
#else
constexpr int kLanes = 4, kChains = 24;
#endif
using Vector = float __attribute__((vector_size(kLanes * sizeof(float))));

// The compiler can neither foresee the chains' values nor drop them.
volatile float unknown = 0.5F;

double rate_of_one_burst() {
  constexpr int kSteps = 1'000'000;
  const Vector factor = Vector{} + unknown;
  Vector chains[kChains];
#pragma GCC unroll kChains
  for (Vector& chain : chains) chain = Vector{} + unknown;
  const auto began = std::chrono::steady_clock::now();
  for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll kChains
    for (Vector& chain : chains) chain = chain * factor + factor;
  }
  Vector sum{};
#pragma GCC unroll kChains
  for (const Vector& chain : chains) sum += chain;
  for (int lane = 0; lane < kLanes; ++lane) unknown = sum[lane] / (2 * kChains);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  return 1.0 * kSteps * kChains * kLanes / took.count();
}

}  // namespace

int main() {
  double best = 0;
  for (int burst = 0; burst < 100; ++burst) best = std::max(best, rate_of_one_burst());
  std::printf("%g\n", best);
}
