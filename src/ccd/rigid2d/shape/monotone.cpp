// One plane sweep does two textbook jobs. It tests the sides that become neighbours on the sweep line, which
// finds the first crossing before the order of the sides can go wrong (Shamos and Hoey). It also joins each
// corner at which the interior splits or merges to a helper, which is the last corner seen above the same
// side (Lee and Preparata).

#include "ccd/rigid2d/shape/monotone.hpp"

#include "ccd/rigid2d/shape/predicates.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace osculate::detail {
namespace {

using Index = std::uint32_t;

/// The sides of a polygon. As a comparator, it orders them from bottom to top along the sweep line.
class Sides {
 public:
  explicit Sides(std::span<const Vec2> ring) : ring_(ring) {}

  [[nodiscard]] Index next(Index i) const { return i + 1 == ring_.size() ? 0 : i + 1; }
  [[nodiscard]] Index previous(Index i) const { return (i == 0 ? static_cast<Index>(ring_.size()) : i) - 1; }
  [[nodiscard]] bool runs_forward(Index i) const { return precedes(ring_[i], ring_[next(i)]); }

  /// Whether side `i` lies below side `j`, where both cross the sweep line.
  bool operator()(Index i, Index j) const {
    if (i == j) return false;
    const Arrow a = forwards(i);
    const Arrow b = forwards(j);
    const int above = a.from == b.from           ? orientation(a.from, a.to, b.to)
                      : precedes(a.from, b.from) ? orientation(a.from, a.to, b.from)
                                                 : -orientation(b.from, b.to, a.from);
    if (above == 0) throw NotSimple(i, j);
    return above > 0;
  }

  /// @throws NotSimple if two sides that are not adjacent meet.
  /// @pre Both sides cross the sweep line, so that they overlap if they are collinear.
  void check_apart(Index i, Index j) const {
    if (next(i) == j || next(j) == i) return;
    const auto straddles = [](Arrow line, Arrow side) {
      return orientation(line.from, line.to, side.from) * orientation(line.from, line.to, side.to) <= 0;
    };
    if (straddles(forwards(i), forwards(j)) && straddles(forwards(j), forwards(i))) throw NotSimple(i, j);
  }

 private:
  [[nodiscard]] Arrow forwards(Index i) const {
    return runs_forward(i) ? Arrow{ring_[i], ring_[next(i)]} : Arrow{ring_[next(i)], ring_[i]};
  }

  std::span<const Vec2> ring_;
};

class MonotoneSweep {
 public:
  explicit MonotoneSweep(std::span<const Vec2> ring)
      : ring_(ring),
        sides_(ring),
        sweep_line_(sides_),
        position_(ring.size()),
        helper_(ring.size()),
        merges_(ring.size()) {}

  std::vector<Diagonal> run() {
    std::vector<Index> order(ring_.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [this](Index i, Index j) { return precedes(ring_[i], ring_[j]); });
    for (std::size_t k = 1; k < order.size(); ++k) {
      if (ring_[order[k - 1]] == ring_[order[k]]) throw NotSimple(order[k - 1], order[k]);
    }
    for (const Index corner : order) visit(corner);
    return std::move(diagonals_);
  }

 private:
  /// Handles the event at one corner. A side that runs forward has the interior above it.
  void visit(Index corner) {
    const Index in = sides_.previous(corner);
    const Index out = corner;
    const bool in_ends = sides_.runs_forward(in);
    const bool out_starts = sides_.runs_forward(out);
    const bool reflex = orientation(ring_[in], ring_[corner], ring_[sides_.next(corner)]) < 0;
    const bool splits = !in_ends && out_starts && reflex;
    merges_[corner] = in_ends && !out_starts && reflex;

    if (in_ends) update_helper(in, corner, false);
    if (!out_starts && (!in_ends || reflex)) update_helper(side_below(out), corner, false);
    if (in_ends) remove(in);
    if (!out_starts) remove(out);
    if (!in_ends) insert(in);
    if (out_starts) insert(out);
    if (splits) update_helper(side_below(in), corner, true);
    helper_[out] = corner;
  }

  void update_helper(Index side, Index corner, bool must_join) {
    if (must_join || merges_[helper_[side]]) diagonals_.emplace_back(helper_[side], corner);
    helper_[side] = corner;
  }

  [[nodiscard]] Index side_below(Index side) const {
    if (position_[side] == sweep_line_.begin()) throw NotSimple(side, *sweep_line_.rbegin());
    return *std::prev(position_[side]);
  }

  void insert(Index side) {
    const auto at = position_[side] = sweep_line_.insert(hint_, side);
    hint_ = at;
    if (at != sweep_line_.begin()) sides_.check_apart(*std::prev(at), side);
    if (std::next(at) != sweep_line_.end()) sides_.check_apart(side, *std::next(at));
  }

  void remove(Index side) {
    const auto above = hint_ = sweep_line_.erase(position_[side]);
    if (above != sweep_line_.begin() && above != sweep_line_.end())
      sides_.check_apart(*std::prev(above), *above);
  }

  std::span<const Vec2> ring_;
  Sides sides_;
  std::set<Index, Sides> sweep_line_;
  /// Where the sweep line last changed. The next side of the same corner belongs beside it, which saves a
  /// search.
  std::set<Index, Sides>::iterator hint_ = sweep_line_.end();
  std::vector<std::set<Index, Sides>::iterator> position_;
  std::vector<Index> helper_;
  std::vector<bool> merges_;
  std::vector<Diagonal> diagonals_;
};

}  // namespace

std::vector<Diagonal> monotone_diagonals(std::span<const Vec2> ring) { return MonotoneSweep(ring).run(); }

}  // namespace osculate::detail
