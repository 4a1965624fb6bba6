#pragma once

// Concepts that recognise Eigen's vectors without including Eigen.

#include <concepts>

namespace osculate::detail {

/// An Eigen vector of a fixed size, or an expression that evaluates to one.
template <class Vector, int size>
concept EigenVector = Vector::SizeAtCompileTime == size&& std::floating_point<typename Vector::Scalar> &&
                      sizeof(typename Vector::Scalar) <= sizeof(double);

/// An Eigen vector that can hold doubles without rounding.
template <class Vector, int size>
concept EigenResult = EigenVector<Vector, size> && std::same_as<Vector, typename Vector::PlainObject> &&
    std::same_as<typename Vector::Scalar, double>;

}  // namespace osculate::detail
