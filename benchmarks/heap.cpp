// Checked alone, since it replaces the allocator.

#include "heap.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

/// Each block starts with its size, in as many bytes as keep the rest aligned.
constexpr std::size_t size_prefix = alignof(std::max_align_t);

std::size_t blocks_made = 0;
std::size_t bytes_held = 0;
std::size_t most_bytes_held = 0;

}  // namespace

void* operator new(std::size_t size) {
  auto* const block = static_cast<std::byte*>(std::malloc(size_prefix + size));
  if (block == nullptr) throw std::bad_alloc();
  std::memcpy(block, &size, sizeof size);
  ++blocks_made;
  bytes_held += size;
  most_bytes_held = std::max(most_bytes_held, bytes_held);
  return block + size_prefix;
}

void operator delete(void* memory) noexcept {
  if (memory == nullptr) return;
  std::byte* const block = static_cast<std::byte*>(memory) - size_prefix;
  std::size_t size = 0;
  std::memcpy(&size, block, sizeof size);
  bytes_held -= size;
  std::free(block);
}

// A sanitizer has its own versions of these, which would not call the two above.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace osculate::benchmark {

HeapUse::HeapUse() : allocations_before_(blocks_made), bytes_before_(bytes_held) {
  most_bytes_held = bytes_held;
}

std::size_t HeapUse::allocations() const { return blocks_made - allocations_before_; }

std::size_t HeapUse::peak_bytes() const { return most_bytes_held - bytes_before_; }

}  // namespace osculate::benchmark
