// A program that uses Eigen's sparse solvers beside osculate's solver, which is built on the same templates.
// It is compiled to align its memory differently, so the heap is corrupted if the two share any of that code.

#include <osculate/impulses.hpp>

#include <Eigen/SparseCholesky>

#include <cmath>
#include <iostream>
#include <vector>

namespace {

/// Solves a chain of springs with Eigen, and returns the norm of the residual.
template <class Scalar>
double residual_of_springs(int count) {
  std::vector<Eigen::Triplet<Scalar>> entries;
  for (int i = 0; i < count; ++i) {
    entries.emplace_back(i, i, Scalar{1});
    if (i > 0) entries.emplace_back(i, i - 1, Scalar{-0.5});
  }
  Eigen::SparseMatrix<Scalar> root(count, count);
  root.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseMatrix<Scalar> stiffness = root.transpose() * root;
  const Eigen::VectorX<Scalar> load = Eigen::VectorX<Scalar>::Ones(count);
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<Scalar>> factors(stiffness);
  const Eigen::VectorX<Scalar> stretch = factors.solve(load);
  return (stiffness * stretch - load).norm();
}

/// The force under a tower of bodies that weigh 1 each.
double load_under_a_tower(unsigned height) {
  using namespace osculate::solver;
  System system{.bodies = {RigidBody{}}};
  for (unsigned i = 0; i < height; ++i) {
    system.bodies.push_back({.inverse_mass = 1, .position = {0, 0, i + 0.5}, .force = {0, 0, -1}});
    system.contacts.push_back({.a = i, .b = i + 1, .point = {0, 0, i + 0.0}, .normal = {0, 0, 1}});
  }
  const bool is_found =
      solve_forces(system, {.solver = {.method = Method::newton}}).outcome == Forces::Outcome::found;
  return is_found ? system.contacts[0].reaction.z : 0;
}

}  // namespace

int main() {
  for (int size = 20; size <= 60; size += 10) {
    const double residual = residual_of_springs<double>(size) + residual_of_springs<float>(size);
    const double load = load_under_a_tower(size);
    std::cout << "Eigen's residual is " << residual << ", and a tower weighs " << load << '\n';
    if (residual > 1e-3 || std::abs(load - size) > 1e-3) return 1;
  }
}
