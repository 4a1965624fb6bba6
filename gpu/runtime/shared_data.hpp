#pragma once

#include "gpu/runtime/executor.hpp"

#include <map>
#include <memory>

namespace osculate::detail::device {

/// What queries share on a device, such as their shapes, kept there from one batch to the next. Each kind of
/// query may have one table, and all the tables draw on one allowance of memory.
class SharedData {
 public:
  SharedData(Executor& executor, std::size_t capacity)
      : executor_(executor), capacity_(capacity), room_(capacity) {}

  /// The table of one kind of query. The first call makes it from the executor. `Table::name` is its key.
  template <class Table>
  Table& table() {
    std::shared_ptr<void>& found = tables_[Table::name];
    if (!found) found = std::make_shared<Table>(executor_);
    return *static_cast<Table*>(found.get());
  }

  /// In bytes.
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Counts these bytes as used, or returns false if there is no room for them.
  [[nodiscard]] bool reserve(std::size_t bytes) {
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  /// Frees all the tables. @pre No kernel that reads one is running.
  void clear() {
    tables_.clear();
    room_ = capacity_;
  }

 private:
  Executor& executor_;
  std::size_t capacity_;
  std::size_t room_;
  std::map<std::string_view, std::shared_ptr<void>> tables_;
};

}  // namespace osculate::detail::device
