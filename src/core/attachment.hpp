#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace osculate::detail {

/// Lets a higher layer keep what it derives from an immutable object inside that object, without the object
/// knowing its type. Threads may share it.
class Attachment {
 public:
  /// The value, which the first call constructs from `source`. @pre All calls name the same type.
  template <class Value, class Source>
  [[nodiscard]] const Value& get(const Source& source) const {
    if (!is_built_.load(std::memory_order_acquire)) {
      std::call_once(building_, [&] { value_ = std::make_shared<const Value>(source); });
      is_built_.store(true, std::memory_order_release);
    }
    return *static_cast<const Value*>(value_.get());
  }

 private:
  mutable std::shared_ptr<const void> value_;
  mutable std::once_flag building_;
  mutable std::atomic<bool> is_built_ = false;
};

}  // namespace osculate::detail
