#include "host/engine/cuda/cuda_gpu.hpp"

#include <fmt/core.h>

#include <mutex>
#include <optional>

#include "host/engine/cuda/compiler.hpp"
#include "host/engine/cuda/cuda_stream.hpp"
#include "host/engine/cuda/self_test.hpp"

namespace mlpsweep::cuda {
namespace {

class CudaGpu final : public gpu::Gpu {
 public:
  explicit CudaGpu(int index) : index_(index), architecture_(architecture_of(index)) {
    cudaDeviceProp properties = {};
    check(cudaGetDeviceProperties(&properties, index),
          fmt::format("cuda:{} cannot be used", index));
    name_ = fmt::format("cuda:{} ({})", index, properties.name);
    require_support(architecture_);
  }

  [[nodiscard]] std::string name() const override { return name_; }

  [[nodiscard]] gpu::Limits limits() const override {
    return {attribute_of(index_, cudaDevAttrMultiProcessorCount),
            attribute_of(index_, cudaDevAttrMaxThreadsPerMultiProcessor),
            attribute_of(index_, cudaDevAttrMaxBlocksPerMultiprocessor),
            attribute_of(index_, cudaDevAttrMaxRegistersPerMultiprocessor),
            attribute_of(index_, cudaDevAttrMaxSharedMemoryPerMultiprocessor),
            attribute_of(index_, cudaDevAttrMaxSharedMemoryPerBlockOptin),
            attribute_of(index_, cudaDevAttrSingleToDoublePrecisionPerfRatio),
            1e3 * attribute_of(index_, cudaDevAttrClockRate)};
  }

  void wake() override { takes_shortcuts(); }

  [[nodiscard]] std::unique_ptr<gpu::Stream> load(const gpu::Variant& variant,
                                                  const std::function<bool()>& stop) override {
    auto image = compile_cached(variant.source(), {architecture_, takes_shortcuts()}, stop);
    if (!image) return nullptr;
    return std::make_unique<CudaStream>(index_, std::move(*image), "train", variant.map.threads,
                                        variant.bytes_in(kernels::Place::shared));
  }

 private:
  bool takes_shortcuts() {
    const std::scoped_lock lock(mutex_);
    if (!shortcuts_) shortcuts_ = count_wrong_shortcuts(index_) == 0;
    return *shortcuts_;
  }

  int index_;
  int architecture_;
  std::string name_;
  std::mutex mutex_;
  std::optional<bool> shortcuts_;
};

}  // namespace

Census count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return {count, ""};
  cudaGetLastError();
  if (status != cudaErrorInsufficientDriver) return {0, cudaGetErrorString(status)};
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {0, "there is no NVIDIA driver"};
  return {0, fmt::format("the NVIDIA driver is for CUDA {}.{}, and this program was built with {}: "
                         "update the driver, or build with an older toolkit",
                         driver / 1000, driver % 1000 / 10, MLPSWEEP_CUDA_MAJOR)};
}

std::shared_ptr<gpu::Gpu> open_cuda(int index) { return std::make_shared<CudaGpu>(index); }

}  // namespace mlpsweep::cuda
