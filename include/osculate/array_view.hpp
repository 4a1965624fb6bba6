#pragma once

// A strided view, through which the batch call reads and writes an engine's own arrays.

#include <concepts>
#include <cstddef>
#include <functional>
#include <ranges>
#include <type_traits>

namespace osculate {
namespace detail {

/// A vector, an array or a span whose values outlive the expression that names it.
template <class Range>
concept LastingArray = std::ranges::contiguous_range<Range> && std::ranges::borrowed_range<Range>;

/// `Reference` names an object that a view of `Value` may point at.
template <class Reference, class Value>
concept RefersTo = std::is_lvalue_reference_v<Reference> &&
    (std::same_as<Reference, Value&> || std::same_as<Reference, std::remove_const_t<Value>&>);

}  // namespace detail

/// A view of values that lie a fixed number of bytes apart: a plain array, or one member of each struct in an
/// array. It owns nothing, so the values must outlive it.
///
///     std::vector<Vec2> positions;
///     ArrayView<const Vec2> all = positions;
///     std::vector<Sprite> sprites;
///     ArrayView<const double> angles(sprites, &Sprite::angle);
///     ArrayView<const Vec2> nested(sprites, [](const Sprite& s) -> auto& { return s.motion.velocity; });
template <class Value>
class ArrayView {
 public:
  // NOLINTBEGIN(google-explicit-constructor, bugprone-forwarding-reference-overload): as for std::span

  /// An empty view.
  constexpr ArrayView() noexcept = default;

  /// A view of `size` values. The first is at `first`, and each other is `stride` bytes after the one before
  /// it.
  constexpr ArrayView(Value* first, std::size_t size, std::ptrdiff_t stride) noexcept
      : first_(first), size_(size), stride_(stride) {}

  /// A view of one value.
  template <detail::RefersTo<Value> One>
  constexpr ArrayView(One&& one) noexcept : ArrayView(&one, 1, sizeof(Value)) {}

  /// A view of a whole vector, array or span.
  template <detail::LastingArray Range>
  requires detail::RefersTo<std::ranges::range_reference_t<Range>, Value>
  constexpr ArrayView(Range&& range) noexcept
      : ArrayView(std::ranges::data(range), std::ranges::size(range), sizeof(Value)) {}

  /// A view of one member of each struct in a vector, an array or a span. `member` is a pointer to that
  /// member, or a function that returns a reference to it. The member must lie within the struct, and not
  /// behind a pointer.
  template <detail::LastingArray Range, class Member>
  requires detail::RefersTo<std::invoke_result_t<Member, std::ranges::range_reference_t<Range>>, Value>
  constexpr ArrayView(Range&& range, Member member)
      : ArrayView(std::ranges::empty(range) ? nullptr : &std::invoke(member, *std::ranges::data(range)),
                  std::ranges::size(range), sizeof(std::ranges::range_value_t<Range>)) {}

  /// A writable view converts to a read-only view.
  template <std::same_as<const Value> Constant>
  constexpr operator ArrayView<Constant>() const noexcept {
    return {first_, size_, stride_};
  }

  // NOLINTEND(google-explicit-constructor, bugprone-forwarding-reference-overload)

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
