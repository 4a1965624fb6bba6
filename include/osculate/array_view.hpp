#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace osculate {

/// A view of values that lie a fixed number of bytes apart: a plain array, or one member of each struct in an
/// array. It owns nothing, so the values must outlive it.
///
///     std::vector<Vec2> positions;
///     ArrayView<const Vec2> all = positions;
///     std::vector<Sprite> sprites;
///     ArrayView<const double> angles(sprites, &Sprite::angle);
template <class Value>
class ArrayView {
 public:
  /// Empty.
  constexpr ArrayView() noexcept = default;

  /// `size` values, the first at `first` and each `stride` bytes after the last.
  constexpr ArrayView(Value* first, std::size_t size, std::ptrdiff_t stride = sizeof(Value)) noexcept
      : first_(first), size_(size), stride_(stride) {}

  /// All of a vector, an array or a span.
  template <class Range>
  requires std::is_convertible_v < std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>(*)
  [], Value (*)[] >                                   // NOLINT(modernize-avoid-c-arrays)
          constexpr ArrayView(Range& range) noexcept  // NOLINT(google-explicit-constructor): as std::span
      : ArrayView(std::data(range), std::size(range)) {}

  /// One member of each struct in a vector, an array or a span.
  template <class Range, class Struct>
  constexpr ArrayView(Range& range, std::remove_const_t<Value> Struct::*member) noexcept
      : ArrayView(std::size(range) == 0 ? nullptr : &(std::data(range)->*member), std::size(range),
                  sizeof(*std::data(range))) {}

  [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
  [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }

  /// @pre `i < size()`.
  [[nodiscard]] Value& operator[](std::size_t i) const noexcept {
    using Byte = std::conditional_t<std::is_const_v<Value>, const char, char>;
    return *reinterpret_cast<Value*>(reinterpret_cast<Byte*>(first_) +
                                     static_cast<std::ptrdiff_t>(i) * stride_);
  }

 private:
  Value* first_ = nullptr;
  std::size_t size_ = 0;
  std::ptrdiff_t stride_ = 0;
};

}  // namespace osculate
