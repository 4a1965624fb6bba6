#pragma once

// The form in which the methods read a problem. It is split into islands, which are sets of rows that the
// Delassus operator W does not couple to any others. Each island is stored in blocks of D rows, and scaled by
// a diagonal matrix S so that its diagonal is about 1. With r = S x, the scaled velocities are S u = A x + b.

#include "dynamics/solver/contact_law.hpp"
#include "dynamics/solver/disjoint_sets.hpp"

#include <osculate/solver.hpp>

#include <span>
#include <utility>
#include <vector>

namespace osculate::solver::detail {

template <int D>
using Vectors = std::vector<Vector<D>>;

/// D rows of the scaled problem: one contact, or up to D rows without friction.
template <int D>
struct BlockRow {
  ContactLaw<D> law;
  Vector<D> b = Vector<D>::Zero();
  Vector<D> scale = Vector<D>::Ones();
  Matrix<D> diagonal = Matrix<D>::Zero();
  std::size_t first = 0;  ///< Its off-diagonal blocks are those from `first` up to `stop`.
  std::size_t stop = 0;
};

/// A view of one island. `Islands` owns the storage.
template <int D>
struct Island {
  [[nodiscard]] std::size_t size() const { return rows.size(); }
  [[nodiscard]] std::size_t blocks_off_diagonal() const { return rows.back().stop - rows.front().first; }

  /// Adds a row of A x, without its diagonal block, to `sum`.
  [[nodiscard]] Vector<D> add_others(const BlockRow<D>& row, const Vectors<D>& x, Vector<D> sum) const {
    for (std::size_t k = row.first; k < row.stop; ++k) sum.noalias() += blocks[k] * x[columns[k]];
    return sum;
  }

  /// Sets u to A x + b, or with `linear` to A x.
  void multiply(const Vectors<D>& x, Vectors<D>& u, bool linear = false) const {
    u.resize(size());
    for (std::size_t i = 0; i < size(); ++i)
      u[i] = add_others(rows[i], x, rows[i].diagonal * x[i]) + (linear ? 0.0 : 1.0) * rows[i].b;
  }

  /// The norm of the natural map, in the problem's own units.
  [[nodiscard]] double error(const Vectors<D>& x, const Vectors<D>& u, bool relaxed = false) const {
    double sum = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      const BlockRow<D>& row = rows[i];
      sum += row.law.natural_map(x[i].cwiseProduct(row.scale), u[i].cwiseQuotient(row.scale), relaxed)
                 .squaredNorm();
    }
    return std::sqrt(sum);
  }

  std::span<BlockRow<D>> rows;
  const Matrix<D>* blocks;
  const std::uint32_t* columns;  ///< The column of each block, counted within the island.
};

/// All the islands of a problem.
template <int D>
class Islands {
 public:
  /// @pre The problem is valid.
  explicit Islands(const Problem& problem) : contacts_(problem.mu.size()), places_(problem.q.size()) {
    place_rows(problem);
    fill_diagonal(problem);
    fill_blocks(problem);
  }

  [[nodiscard]] std::size_t count() const { return starts_.size() - 1; }

  [[nodiscard]] std::size_t first_block(std::size_t island) const { return starts_[island]; }
  [[nodiscard]] Island<D> operator[](std::size_t i) {
    return {std::span(rows_).subspan(starts_[i], starts_[i + 1] - starts_[i]), blocks_.data(),
            columns_.data()};
  }

  /// The problem's impulses r as the scaled blocks x of all islands. An empty r counts as zeros.
  [[nodiscard]] Vectors<D> scaled(std::span<const double> r) const {
    Vectors<D> x(rows_.size(), Vector<D>::Zero());
    for (std::size_t i = 0; i < r.size(); ++i) x[places_[i] / D][places_[i] % D] = r[i] / scale(places_[i]);
    return x;
  }
  [[nodiscard]] std::vector<double> unscaled(const Vectors<D>& x) const {
    std::vector<double> r(places_.size());
    for (std::size_t i = 0; i < r.size(); ++i) r[i] = x[places_[i] / D][places_[i] % D] * scale(places_[i]);
    return r;
  }

 private:
  [[nodiscard]] double scale(std::uint32_t place) const { return rows_[place / D].scale[place % D]; }
  /// The row that stands for this row's contact, which is its normal. Any other row stands for itself.
  [[nodiscard]] std::uint32_t leader(std::uint32_t row) const {
    return row < D * contacts_ ? row / D * D : row;
  }

  /// Assigns each row to an island and a block. Rows keep their order within an island, so its contacts come
  /// first and fill whole blocks.
  void place_rows(const Problem& problem) {
    const auto count = static_cast<std::uint32_t>(places_.size());
    DisjointSets sets(count);
    for (const Entry& entry : problem.W) {
      if (entry.value != 0) sets.union_set(leader(entry.row), leader(entry.column));
    }
    normalise(sets);
    // At each island's first row, this holds the island's size, and later its next free place.
    std::vector<std::uint32_t> next(count);
    for (std::uint32_t i = 0; i < count; ++i) ++next[sets.find_set(leader(i))];
    for (std::uint32_t& place : next) {
      if (place == 0) continue;
      starts_.push_back(starts_.back() + (place + D - 1) / D);
      place = starts_.end()[-2] * D;
    }
    rows_.resize(starts_.back());
    for (std::uint32_t i = 0; i < count; ++i) {
      places_[i] = next[sets.find_set(leader(i))]++;
      BlockRow<D>& row = rows_[places_[i] / D];
      row.b[places_[i] % D] = problem.q[i];
      row.law.is_contact = i < D * contacts_;
      row.law.is_unilateral[places_[i] % D] = i < D * contacts_ + problem.unilateral;
      if (row.law.is_contact) row.law.mu = problem.mu[i / D];
    }
    // The spare rows in an island's last block get the equation x = 0.
    for (const std::uint32_t place : next) {
      for (std::uint32_t k = place % D; k % D != 0; ++k) rows_[place / D].diagonal(k, k) = 1;
    }
  }

  /// Fills and scales the diagonal blocks. A contact's rows share one scale, which preserves its friction
  /// cone.
  void fill_diagonal(const Problem& problem) {
    for (const Entry& entry : problem.W) {
      const std::uint32_t i = places_[entry.row];
      const std::uint32_t j = places_[entry.column];
      if (i / D == j / D) {
        rows_[i / D].diagonal(i % D, j % D) += entry.value;
      } else if (entry.value != 0) {
        ++rows_[i / D].stop;
      }
    }
    for (BlockRow<D>& row : rows_) {
      Vector<D> size = row.diagonal.diagonal().cwiseAbs();
      if (row.law.is_contact) size.setConstant(size.mean());
      row.scale = (size.array() > 1e-200).select(size.cwiseSqrt().cwiseInverse(), 1);
      row.diagonal = row.scale.asDiagonal() * row.diagonal * row.scale.asDiagonal();
      row.b = row.b.cwiseProduct(row.scale);
    }
  }

  /// @pre Each row's `stop` counts its entries outside the diagonal block.
  void fill_blocks(const Problem& problem) {
    std::size_t total = 0;
    for (BlockRow<D>& row : rows_) row.stop = row.first = std::exchange(total, total + row.stop);
    std::vector<const Entry*> sorted(total);
    for (const Entry& entry : problem.W) {
      const std::uint32_t i = places_[entry.row] / D;
      if (entry.value != 0 && i != places_[entry.column] / D) sorted[rows_[i].stop++] = &entry;
    }
    blocks_.reserve(total / (D * D) * 5 / 4);
    // For each column, one past the index of the last block that was made for it.
    std::vector<std::size_t> after(rows_.size());
    for (std::size_t i = 0, island = 0; i < rows_.size(); ++i) {
      if (i == starts_[island + 1]) ++island;
      BlockRow<D>& row = rows_[i];
      const std::span entries(sorted.data() + row.first, row.stop - row.first);
      row.first = blocks_.size();
      for (const Entry* entry : entries) {
        const std::uint32_t r = places_[entry->row] % D;
        const std::uint32_t j = places_[entry->column];
        if (after[j / D] <= row.first) {
          blocks_.push_back(Matrix<D>::Zero());
          columns_.push_back(j / D - starts_[island]);
          after[j / D] = blocks_.size();
        }
        blocks_[after[j / D] - 1](r, j % D) += row.scale[r] * entry->value * scale(j);
      }
      row.stop = blocks_.size();
    }
  }

  std::size_t contacts_;
  /// For each row of the problem, D times the index of its block plus its index within that block.
  std::vector<std::uint32_t> places_;
  std::vector<std::uint32_t> starts_{0};  ///< The first block of each island, and then the total.
  std::vector<BlockRow<D>> rows_;
  std::vector<Matrix<D>> blocks_;
  std::vector<std::uint32_t> columns_;
};

}  // namespace osculate::solver::detail
