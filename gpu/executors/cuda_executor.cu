// The only code that needs a device: it passes each call on to the CUDA runtime or to CUB.

#include "gpu/executors/executors.hpp"
#include "gpu/executors/grid.hpp"
#include "gpu/runtime/compaction.hpp"
#include "gpu/runtime/memory.hpp"

#include <osculate/limits.hpp>

#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include <algorithm>
#include <string>

namespace osculate::detail::device {

struct WaitsFor {
  __device__ bool operator()(std::uint32_t i) const { return outcomes[i] == wanted; }

  const Progress* outcomes;
  Progress wanted;
};

namespace {

void check(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // It is reported here, so the caller's next check should not find it.
  throw Error(std::string(call) + " failed: " + cudaGetErrorString(status));
}

/// For calls that free things, where nothing can be done about a failure. One that matters stays with the
/// device, and the next checked call reports it.
void disregard(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

/// Makes a device the thread's current one while it lives.
class OnDevice {
 public:
  explicit OnDevice(int device) noexcept : status_(cudaGetDevice(&callers_)) {
    if (status_ == cudaSuccess && callers_ != device)
      switched_ = (status_ = cudaSetDevice(device)) == cudaSuccess;
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (switched_) disregard(cudaSetDevice(callers_));
  }

  cudaError_t status() const { return status_; }

 private:
  int callers_ = 0;
  bool switched_ = false;
  cudaError_t status_;
};

class CudaExecutor final : public Executor {
 public:
  explicit CudaExecutor(int device) : device_(device) {
    // The default pool hands its memory back at every wait. This one keeps it.
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    cudaMemPool_t pool = nullptr;
    run("cudaMemPoolCreate", [&] { return cudaMemPoolCreate(&pool, &properties); });
    pool_.reset(pool);
    std::uint64_t all = UINT64_MAX;
    run("cudaMemPoolSetAttribute",
        [&] { return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all); });
  }

  std::size_t free_memory() override {
    std::size_t free = 0;
    std::size_t total = 0;
    run("cudaMemGetInfo", [&] { return cudaMemGetInfo(&free, &total); });
    return free;
  }

  void* allocate(Memory memory, std::size_t bytes) override {
    void* block = nullptr;
    if (memory == Memory::device) {
      run("cudaMalloc", [&] { return cudaMalloc(&block, bytes); });
    } else {
      run("cudaMallocHost", [&] { return cudaMallocHost(&block, bytes); });
    }
    return block;
  }

  void release(Memory memory, void* block) noexcept override {
    disregard(attempt([&] { return memory == Memory::device ? cudaFree(block) : cudaFreeHost(block); }));
  }

  void* borrow(std::size_t bytes, Stream stream) override {
    void* block = nullptr;
    run("cudaMallocFromPoolAsync",
        [&] { return cudaMallocFromPoolAsync(&block, bytes, pool_.get(), stream); });
    return block;
  }

  void give_back(void* block, Stream stream) noexcept override {
    disregard(attempt([&] { return cudaFreeAsync(block, stream); }));
  }

  Stream open_stream() override {
    cudaStream_t stream = nullptr;
    run("cudaStreamCreateWithFlags",
        [&] { return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); });
    return stream;
  }

  void close_stream(Stream stream) noexcept override {
    disregard(attempt([&] { return cudaStreamSynchronize(stream); }));
    disregard(attempt([&] { return cudaStreamDestroy(stream); }));
  }

  void wait(Stream stream) override {
    run("cudaStreamSynchronize", [&] { return cudaStreamSynchronize(stream); });
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    run("cudaMemcpyAsync", [&] { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream); });
  }

  void fill(void* block, int byte, std::size_t bytes, Stream stream) override {
    run("cudaMemsetAsync", [&] { return cudaMemsetAsync(block, byte, bytes, stream); });
  }

  void load_kernels(std::string_view kind) override {
    for_each_kernel([&]<class Kernel>(Kernel /*tag*/) {
      if (Kernel::name.kind == kind) detail::device::launch<Kernel>(*this, {}, {}, nullptr);
    });
    // CUB launches nothing for no items, and has other kernels for few items than for many.
    for (const std::uint32_t count : {1U, 1U << 16U}) select_and_sort_zeros(count);
    wait(nullptr);
  }

  // A kernel that works on a list finds its length on the device, so the grid is sized for the longest.
  void launch(KernelName kernel, const Items& items, const void* job, Stream stream) override {
    const unsigned blocks = std::max((items.count + block_size - 1) / block_size, 1U);
    // The runtime only reads the arguments.
    void* arguments[] = {const_cast<Items*>(&items), const_cast<void*>(job)};
    with_kernel(kernel, [&]<class Kernel>(Kernel /*tag*/) {
      run("cudaLaunchKernel", [&] {
        return cudaLaunchKernel(run_grid<Kernel>, dim3(blocks), dim3(block_size), arguments, 0, stream);
      });
    });
  }

  std::size_t scratch_to_select(std::uint32_t count) override {
    // With no scratch, CUB only says how much it needs.
    std::size_t bytes = 0;
    run_select({nullptr, count, Progress::undecided, nullptr, nullptr, nullptr, 0}, bytes, nullptr);
    return bytes;
  }

  void select(const Selection& selection, Stream stream) override {
    std::size_t bytes = selection.scratch_bytes;
    run_select(selection, bytes, stream);
  }

  std::size_t scratch_to_sort(std::uint32_t count) override {
    std::size_t bytes = 0;
    run_sort({count, nullptr, nullptr, nullptr, nullptr, nullptr, 0}, bytes, nullptr);
    return bytes;
  }

  void sort(const Sorting& sorting, Stream stream) override {
    std::size_t bytes = sorting.scratch_bytes;
    run_sort(sorting, bytes, stream);
  }

 private:
  struct DestroyPool {
    void operator()(cudaMemPool_t pool) const { disregard(cudaMemPoolDestroy(pool)); }
  };

  template <class Call>
  cudaError_t attempt(Call call) const {
    const OnDevice current(device_);
    return current.status() == cudaSuccess ? call() : current.status();
  }

  template <class Call>
  void run(const char* name, Call call) const {
    check(attempt(call), name);
  }

  void select_and_sort_zeros(std::uint32_t count) {
    BumpAllocator measure(nullptr);
    cut_sorting(*this, measure, count);
    const Borrowed room = detail::device::borrow(*this, measure.used(), nullptr);
    fill(room.get(), 0, measure.used(), nullptr);
    BumpAllocator allocator(room.get());
    sort(cut_sorting(*this, allocator, count), nullptr);
    const Borrowed for_compactor = detail::device::borrow(*this, Compactor::bytes_for(*this, count), nullptr);
    static_cast<void>(
        Compactor(*this, for_compactor.get(), count)
            .select(reinterpret_cast<const Progress*>(room.get()), Progress::undecided, nullptr));
  }

  void run_select(const Selection& selection, std::size_t& bytes, Stream stream) const {
    // CUB reports the thread's last error as its own. One that has broken the device is reported all the
    // same.
    cudaGetLastError();
    run("cub::DeviceSelect::If", [&] {
      return cub::DeviceSelect::If(selection.scratch, bytes, thrust::counting_iterator<std::uint32_t>(0),
                                   selection.list, selection.list_length, static_cast<int>(selection.count),
                                   WaitsFor{selection.outcomes, selection.wanted}, stream);
    });
  }

  void run_sort(const Sorting& sorting, std::size_t& bytes, Stream stream) const {
    cudaGetLastError();
    run("cub::DeviceRadixSort::SortPairs", [&] {
      return cub::DeviceRadixSort::SortPairs(sorting.scratch, bytes, sorting.keys, sorting.sorted_keys,
                                             sorting.values, sorting.sorted_values,
                                             static_cast<int>(sorting.count), 0, 64, stream);
    });
  }

  int device_;
  std::unique_ptr<CUmemPoolHandle_st, DestroyPool> pool_;
};

int current_device() {
  // The runtime is linked statically, and looks for the driver only now. Without one it reports version 0.
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
  if (driver == 0) throw Error("no NVIDIA driver is installed");
  int devices = 0;
  check(cudaGetDeviceCount(&devices), "cudaGetDeviceCount");
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device),
        "cudaDeviceGetAttribute");
  if (has_pools == 0) throw Error("the device has no stream-ordered memory pools");
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, run_grid<Rebound>), "loading the kernels for this device");
  return device;
}

std::unique_ptr<Executor> open_device(int device) { return std::make_unique<CudaExecutor>(device); }

constexpr CudaLayer layer{current_device, open_device};

}  // namespace
}  // namespace osculate::detail::device

// The target `osculate::cuda` has the linker ask for this name, which brings in this file.
extern "C" {
extern const bool osculate_cuda_is_linked;
const bool osculate_cuda_is_linked =
    (osculate::detail::device::linked_cuda_layer = &osculate::detail::device::layer) != nullptr;
}
