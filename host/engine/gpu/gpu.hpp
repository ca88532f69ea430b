// What the GPU back end needs of a GPU. CUDA supplies it, and the tests also emulate it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "host/engine/gpu/variant.hpp"
#include "kernels/gpu/launch.h"

namespace mlpsweep::gpu {

// The defaults are an H100's.
struct Limits {
  int multiprocessors = 132;
  int threads = 2048;  // on each multiprocessor, as are the next three
  int blocks = 32;
  int registers = 65536;
  int shared_bytes = 233472;
  int shared_bytes_per_block = 232448;
  int float64_slowdown = 2;
  double hertz = 1.98e9;
};

using DeviceMemory = std::shared_ptr<std::byte>;

// A kernel with its own stream of work. One thread uses it, the one that loaded it.
class Stream {
 public:
  virtual ~Stream() = default;

  // How many of the kernel's blocks the GPU runs at once.
  [[nodiscard]] virtual int resident_blocks() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  // The memory must not outlive the stream.
  [[nodiscard]] virtual DeviceMemory allocate(std::size_t bytes) = 0;

  // All wait for what came before them. Only `launch` returns before it is done.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void launch(int blocks, const kernels::Launch& launch) = 0;
  // Lists the indices at which `flags` is not 0, and returns how many there are.
  virtual kernels::u32 compact(const kernels::u32* flags, kernels::u32 count,
                               kernels::u32* indices) = 0;
};

class Gpu {
 public:
  virtual ~Gpu() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Limits limits() const = 0;
  // Starts the driver and tests the GPU's arithmetic, which `load` otherwise does.
  virtual void wake() {}
  // Compiles the kernel if need be; null if `stop` came first. Several threads may call it at once.
  [[nodiscard]] virtual std::unique_ptr<Stream> load(const Variant& variant,
                                                     const std::function<bool()>& stop) = 0;
};

}  // namespace mlpsweep::gpu
