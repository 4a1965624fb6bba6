#pragma once

#include <concepts>

namespace osculate::detail {

/// A vector of Eigen's, or an expression that gives one, told without including Eigen.
template <class Vector, int size>
concept EigenVector = Vector::SizeAtCompileTime == size&& std::floating_point<typename Vector::Scalar> &&
                      sizeof(typename Vector::Scalar) <= sizeof(double);

/// One that can hold doubles without rounding.
template <class Vector, int size>
concept EigenResult = EigenVector<Vector, size> && std::same_as<Vector, typename Vector::PlainObject> &&
    std::same_as<typename Vector::Scalar, double>;

}  // namespace osculate::detail
