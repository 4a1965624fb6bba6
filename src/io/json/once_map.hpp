#pragma once

#include <osculate/limits.hpp>

#include <oneapi/tbb/task_arena.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace osculate::io {

/// Computes the value of each key once. Threads wait only for the key that they ask for.
template <class Value>
class OnceMap {
 public:
  /// If `make` throws `Error`, so does every later call with this key.
  template <class Make>
  std::shared_ptr<const Value> get(const std::string& key, Make make) {
    const std::shared_ptr<Entry> entry = entry_for(key);
    const std::lock_guard lock(entry->mutex);
    if (!entry->value && entry->error.empty()) {
      try {
        // If `make` waits for other threads, this one must not meanwhile take up a record with the same key.
        tbb::this_task_arena::isolate([&] { entry->value = make(); });
      } catch (const Error& error) {
        entry->error = error.what();
      }
    }
    if (!entry->value) throw Error(entry->error);
    return {entry, &*entry->value};
  }

  std::size_t size() {
    const std::lock_guard lock(mutex_);
    return entries_.size();
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    entries_.clear();
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Value> value;
    std::string error;
  };

  std::shared_ptr<Entry> entry_for(const std::string& key) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[key];
    if (!entry) entry = std::make_shared<Entry>();
    return entry;
  }

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Entry>> entries_;
};

}  // namespace osculate::io
