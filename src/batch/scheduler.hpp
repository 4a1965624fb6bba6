#pragma once

// The one scheduler for batches of every kind of query. It chooses between a device and the CPU, falls back
// from one to the other, and spreads the CPU's work over threads.

#include <osculate/batch.hpp>

#include <type_traits>

namespace osculate::detail {

namespace device {
class Batcher;
}

/// Whether a back end asks for a device, or for its pipeline on the CPU.
constexpr bool names_a_device(Backend backend) {
  return backend == Backend::cuda || backend == Backend::cuda_host;
}

/// A batch of queries of one kind, with the place for their results.
class Workload {
 public:
  struct Traits {
    std::size_t size;           ///< The number of queries.
    std::size_t longest_range;  ///< Enough queries for one thread to keep its SIMD lanes full.
    /// Whether `Backend::automatic` tries a device for a large batch.
    bool may_wake_a_device = false;
    /// If not, the CPU answers whichever back end is named, and `answer_on_device` is never called.
    bool has_kernels = true;
  };

  explicit Workload(const Traits& traits) : traits_(traits) {}
  Workload(const Workload&) = delete;
  Workload(Workload&&) = delete;
  Workload& operator=(const Workload&) = delete;
  Workload& operator=(Workload&&) = delete;
  virtual ~Workload() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }

  /// Answers the queries from `begin` up to `end` on the calling thread, with the method and the back end of
  /// `options`. Many threads call it at once, each under a `DefaultEnvironment` and the caller's budget.
  [[nodiscard]] virtual BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                                 const BatchOptions& options) const = 0;

  /// Answers all the queries through a device. If it throws, the scheduler may ask the CPU for all of them.
  [[nodiscard]] virtual BatchStats answer_on_device(device::Batcher& batcher) const = 0;

 private:
  Traits traits_;
};

/// Answers all the queries. On one thread of the CPU, it allocates nothing of its own.
/// @throws Error if the options name a device that cannot run or fails.
BatchStats schedule(const Workload& workload, const BatchOptions& options);

/// Schedules queries that only the CPU answers. `answer(begin, end)` answers a range of them, as
/// `Workload::answer_on_cpu` does. It may return nothing, if the caller needs no statistics.
template <class Answer>
BatchStats schedule_on_cpu(std::size_t size, unsigned threads, const Answer& answer) {
  class Ranges final : public Workload {
   public:
    Ranges(std::size_t count, const Answer& each)
        : Workload({.size = count, .longest_range = 256, .has_kernels = false}), answer_(each) {}

    [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                           const BatchOptions& /*options*/) const override {
      if constexpr (std::is_void_v<decltype(answer_(begin, end))>) {
        answer_(begin, end);
        return {};
      } else {
        return answer_(begin, end);
      }
    }
    [[nodiscard]] BatchStats answer_on_device(device::Batcher& /*batcher*/) const override {
      throw Error("these queries have no kernels for a device");
    }

   private:
    const Answer& answer_;
  };
  return schedule(Ranges(size, answer), {.threads = threads});
}

}  // namespace osculate::detail
