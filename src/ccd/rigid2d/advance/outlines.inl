// The filter for outlines of any shape. Bodies that start apart first touch where a vertex of one meets an
// edge of the other. So time is cut into spans in which each vertex moves on nearly a straight path, each
// such path is cast through the other body's tree, and the edges that it comes near become candidates.
// docs/filter.md has the proofs.
//
// Included once for each kind of lane, after ccd/rigid2d/advance/vector.inl. A `Real` holds `lanes` entries
// of a block.

using Point = scalar::Vector;

OSCULATE_HOST Vector spread(Point p) { return {p.x, p.y}; }
OSCULATE_HOST Vector from_of(const CapsuleBlock& block, int i) {
  return {load(&block.from_x[i]), load(&block.from_y[i])};
}
OSCULATE_HOST Vector to_of(const CapsuleBlock& block, int i) {
  return {load(&block.to_x[i]), load(&block.to_y[i])};
}

/// The bits of a block's entries for which `test` gives a mask that is set. It is called with each vector's
/// first.
template <class Test>
OSCULATE_HOST unsigned entries_where(Test test) {
  unsigned bits = 0;
  OSCULATE_UNROLL
  for (int i = 0; i < CapsuleBlock::size; i += lanes) bits |= bits_of(test(i)) << i;
  return bits;
}

/// Everything within `radius` of the segment from `centre - half` to `centre + half`.
struct Path {
  Point centre;
  Point half;
  double radius;
};

/// A path for each entry of a block.
struct Paths {
  [[nodiscard]] OSCULATE_HOST Path operator[](int i) const {
    return {{x[i], y[i]}, {half_x[i], half_y[i]}, radius[i]};
  }

  /// Returns the lanes whose paths may come within `reach` of the origin.
  OSCULATE_HOST Mask set(int i, Vector centre, Vector half, Real thickness, double reach) {
    store(centre.x, &x[i]);
    store(centre.y, &y[i]);
    store(half.x, &half_x[i]);
    store(half.y, &half_y[i]);
    store(thickness, &radius[i]);
    // The squared distance at s, from -1 to 1, is at least |centre|² - 2 |centre · half| + ... and at least
    // that of the whole line.
    const Real room = (thickness + reach) * (thickness + reach) * (1 + 0x1p-40);
    const Real square = dot(centre, centre);
    const Real along = absolute(dot(centre, half));
    const Real run = dot(half, half);
    const Real rounding = (square + run) * 0x1p-48;
    const Real aside = cross(centre, half);
    const Mask end_is_clear = both(run < along, room + rounding < square + run - along * 2.0);
    const Mask line_is_clear = (room + rounding) * run + 1e-280 < aside * aside;
    return unless(Real(0.0) < 1.0,
                  either(either(end_is_clear, line_is_clear), room + rounding < square - along * 2.0));
  }

  CapsuleBlock::Row x;
  CapsuleBlock::Row y;
  CapsuleBlock::Row half_x;
  CapsuleBlock::Row half_y;
  CapsuleBlock::Row radius;
};

/// The capsules of a block that a path may meet. Three axes can separate two segments: across each, and along
/// one. `rounding` is 0 to leave out the radii of a leaf, and otherwise 1.
OSCULATE_HOST unsigned capsules_near(const CapsuleBlock& block, const Path& path, double rounding = 1) {
  const Vector half = spread(path.half);
  const Real run = scalar::length_bound(path.half);
  return block.capsules & ~entries_where([&](int i) OSCULATE_INLINE {
           const Vector tangent{load(&block.tangent_x[i]), load(&block.tangent_y[i])};
           const Vector from = from_of(block, i) - spread(path.centre);
           const Vector to = to_of(block, i) - spread(path.centre);
           const Real room = mul_add(load(&block.radius[i]), rounding, path.radius);
           const Real beside = absolute(cross(tangent, from)) - absolute(cross(tangent, half));
           const Real beyond = maximum(dot(tangent, from), -dot(tangent, to)) - absolute(dot(tangent, half));
           const Real first = cross(half, from);
           const Real second = cross(half, to);
           const Real passed = maximum(minimum(first, second), -maximum(first, second));
           return either(room < maximum(beside, beyond), mul_add(room, run, 1e-280) < passed);
         });
}

/// The share of a path, from 0 to 1, that is proved to stay clear of a capsule's line.
OSCULATE_HOST double share_before(const CapsuleBlock& block, int i, const Path& path) {
  const Point tangent{block.tangent_x[i], block.tangent_y[i]};
  const double height =
      fabs(scalar::cross(tangent, path.centre - path.half - scalar::vector_of(block.from(i))));
  const double fall = 2 * fabs(scalar::cross(tangent, path.half)) + path.radius * 0x1p-20;
  return std::clamp((height - path.radius - block.radius[i]) / fall, 0.0, 1.0);
}

/// Whether a vertex moves outwards across a polygon's edge throughout its span, so that it cannot arrive
/// there. The path's radius is at least half of what the velocity can change by, times half the span.
OSCULATE_HOST bool is_leaving(const CapsuleBlock& block, int i, const Path& path) {
  return (block.solid >> i & 1) != 0 &&
         scalar::cross(path.half, {block.tangent_x[i], block.tangent_y[i]}) > 2 * path.radius;
}

/// One body as the other, the owner, sees it at the middle of a span.
struct SpanView {
  int owner;
  Point turn;
  Point centre;  ///< Of the body's rotation, in its own frame.
  Point own_centre;
  Point offset;  ///< From the owner's centre to the body's,
  Point drift;   ///< and how fast that changes.
  double own_rate;
  double rate;
  double relative_spin;
};

class OutlineSearch {
 public:
  OSCULATE_HOST OutlineSearch(const OutlineTask& task, Column column, Candidates::Filter filter)
      : task_(task.task),
        trees_(task.trees),
        column_(column),
        candidates_(task_, column[row::pose_error], filter) {
    for (const int body : {0, 1}) {
      if (trees_[body].blocks.empty())
        trees_[body].blocks = {&leaf_.emplace(leaf_of(*task_.hull[body], 2 * column[row::size])), 1};
    }
    const std::size_t blocks = trees_[0].blocks.size() + trees_[1].blocks.size();
    work_left_ = static_cast<std::ptrdiff_t>(20'000 + 512 * blocks);
  }

  /// `stepped` is told the time that each span reaches.
  template <class Observer>
  void run(OutlineVerdict& verdict, Observer stepped) {
    scalar::read_progress(column_, Outcome::undecided, verdict);
    if (column_[row::time] == task_.start && !start_apart()) return;
    const double shortest = usual_span();
    for (double length = shortest; column_[row::flag] != flag::missed; scalar::skip_by_circles(column_)) {
      const double start = column_[row::time];
      const double end = std::min(start + length, task_.end);
      const std::size_t tested = candidates_.tested();
      scalar::read_progress(column_, Outcome::undecided, verdict);
      // A bracket that starts in this span may end after it.
      if (!cast_vertices(start, std::min(end + 2 * task_.tolerance, task_.end))) return;
      if (candidates_.finish_span(end, verdict)) return stepped(verdict.lo);
      if (end == task_.end) break;
      stepped(end);
      column_[row::time] = end;
      if (candidates_.keeps_margin()) column_[row::safe_time] = end;
      work_left_ -= static_cast<std::ptrdiff_t>(16 * (1 + candidates_.tested() - tested));
      length = candidates_.tested() == tested ? 2 * length : std::max(shortest, length / 4);
    }
    stepped(task_.end);
    verdict.outcome = Outcome::miss;
  }

 private:
  /// A span in which a path bends by a small part of an edge's length. Any length would be sound.
  [[nodiscard]] double usual_span() const {
    const double speed = scalar::length_bound(scalar::centres_at(column_, column_[row::time]).velocity);
    const double acceleration = scalar::length_bound(scalar::get_vector(column_, row::acceleration));
    const double spin = std::max(fabs(column_[row::spin]), fabs(column_[row::spin + 1]));
    const double swing = fabs(column_[row::spin]) * column_[row::reach] +
                         fabs(column_[row::spin + 1]) * column_[row::reach + 1];
    const double bend = acceleration + spin * (2 * speed + 2 * swing);
    double detail = out_of_reach;
    for (const int body : {0, 1}) {
      const Hull& hull = *task_.hull[body];
      const double size = hull.reach + hull.radius;
      if (size > 0 && !hull.half_plane)
        detail = std::min(detail, size / static_cast<double>(trees_[body].blocks.size()));
    }
    const double duration = task_.end - task_.start;
    return std::clamp(std::sqrt(0.25 * detail / (bend + 1e-200)), duration * 0x1p-24, duration);
  }

  OSCULATE_HOST SpanView view_of(int owner, const scalar::Moment& now) const {
    const double sign = 1 - 2 * owner;
    const Point own_turn = owner == 0 ? now.turn_a : now.turn_b;
    const double spin = column_[row::spin + owner];
    const double other_spin = column_[row::spin + 1 - owner];
    const Point offset = sign * scalar::turned_back(now.offset, own_turn);
    return {owner,
            scalar::turned_back(owner == 0 ? now.turn_b : now.turn_a, own_turn),
            scalar::vector_of(task_.motion[1 - owner]->centre),
            scalar::vector_of(task_.motion[owner]->centre),
            offset,
            sign * scalar::turned_back(now.velocity, own_turn) - spin * scalar::across(offset),
            fabs(spin),
            fabs(other_spin),
            other_spin - spin};
  }

  [[nodiscard]] OSCULATE_HOST double reach_of(int body) const {
    return task_.hull[body]->half_plane ? out_of_reach : task_.hull[body]->reach + task_.hull[body]->radius;
  }

  /// Calls `visit` with the roots of a body's tree, until it returns true. Returns whether it did.
  template <class Visit>
  OSCULATE_HOST bool any_root(int body, Visit visit) {
    for (const CapsuleBlock& root : trees_[body].blocks.subspan(trees_[body].first_root)) {
      if (visit(root)) return true;
    }
    return false;
  }

  /// The same with the numbers of some entries.
  template <class Visit>
  OSCULATE_HOST static bool any_entry(unsigned bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) {
      if (visit(std::countr_zero(bits))) return true;
    }
    return false;
  }

  [[nodiscard]] OSCULATE_HOST const CapsuleBlock& child_of(int body, const CapsuleBlock& block, int i) const {
    return trees_[body].blocks[block.first_child + i];
  }

  /// Whether a path may meet a body's edges. Capsules that are thinner than `detail` are not opened.
  bool may_meet(int body, const CapsuleBlock& block, const Path& path, double detail, double rounding) {
    if (--work_left_ < 0) return true;
    return any_entry(capsules_near(block, path, block.is_leaf ? rounding : 1), [&](int i) OSCULATE_INLINE {
      return block.is_leaf || block.radius[i] < detail ||
             may_meet(body, child_of(body, block, i), path, detail, rounding);
    });
  }

  OSCULATE_HOST bool may_meet(int body, const Path& path, double detail, double rounding = 1) {
    return any_root(body, [&](const CapsuleBlock& root)
                              OSCULATE_INLINE { return may_meet(body, root, path, detail, rounding); });
  }

  // ---- The window's start.

  /// Proves that no two edges cross, and that no part lies inside a part of the other body. What is left, a
  /// vertex within the contact distance of an edge, is found by the first span.
  [[gnu::noinline]] bool start_apart() {
    const scalar::Moment now = scalar::moment_at(column_, task_.start);
    const int larger = trees_[0].blocks.size() < trees_[1].blocks.size() || task_.hull[1]->half_plane ? 1 : 0;
    const int edges_of = task_.hull[0]->half_plane ? 1 : 1 - larger;
    return std::ranges::none_of(std::array{0, 1}, [&](int body) {
      const SpanView view = view_of(1 - body, now);
      return any_root(body,
                      [&](const CapsuleBlock& root) { return may_overlap(view, root, body == edges_of); });
    });
  }

  bool may_overlap(const SpanView& view, const CapsuleBlock& block, bool with_edges) {
    if (--work_left_ < 0) return true;
    const double error = 2 * column_[row::value_error];
    Paths paths;
    const unsigned near = entries_where([&](int i) OSCULATE_INLINE {
      const Vector half = Real(0.5) * (to_of(block, i) - from_of(block, i));
      const Vector arm = from_of(block, i) + half - spread(view.centre);
      return paths.set(i, turned(arm, spread(view.turn)) + spread(view.offset + view.own_centre),
                       turned(half, spread(view.turn)),
                       block.is_leaf ? Real(error) : load(&block.radius[i]) + error, reach_of(view.owner));
    });
    // A half-plane's reach is endless, but its one edge is no probe.
    return any_entry(
        near & (block.is_leaf ? block.starts | (with_edges ? block.capsules : 0) : block.capsules),
        [&](int i) {
          const Path path = paths[i];
          if (!block.is_leaf) return may_overlap(view, child_of(1 - view.owner, block, i), with_edges);
          return (with_edges && may_meet(view.owner, path, 0, 0)) ||
                 ((block.starts >> i & 1) != 0 && is_inside(view.owner, path.centre - path.half));
        });
  }

  /// Whether a point is in a polygon of the body, by the winding number along a ray. The answer is exact for
  /// that point. It is the true vertex's too, since the outlines are also proved to be further apart than
  /// rounding moves a vertex.
  bool is_inside(int body, Point point) {
    const Hull& hull = *task_.hull[body];
    if (hull.half_plane)
      return scalar::dot(scalar::normal_of(hull.corners[0]), point - scalar::place_of(hull.corners[0])) <
             column_[row::value_error];
    // A ray across the first root is short in most shapes.
    const CapsuleBlock& first = trees_[body].blocks[trees_[body].first_root];
    const bool upwards = fabs(first.tangent_x[0]) > fabs(first.tangent_y[0]);
    const double length = column_[row::size];
    const Point half = upwards ? Point{0, length} : Point{length, 0};
    const Path ray{point + half, half, 2 * column_[row::value_error]};
    int winding = 0;
    any_root(body, [&](const CapsuleBlock& root) {
      winding += count_crossings(body, root, ray, {point.x, point.y}, upwards);
      return false;
    });
    return winding != 0 || work_left_ < 0;
  }

  int count_crossings(int body, const CapsuleBlock& block, const Path& ray, Vec2 point, bool upwards) {
    if (--work_left_ < 0) return 0;
    const auto is_left = [&](Vec2 v) { return upwards ? v.x < point.x : v.y > point.y; };
    int winding = 0;
    any_entry(capsules_near(block, ray) & (block.is_leaf ? block.solid : 0xFFU), [&](int i) {
      if (!block.is_leaf) {
        winding += count_crossings(body, child_of(body, block, i), ray, point, upwards);
      } else if (const int way = (is_left(block.to(i)) ? 1 : 0) - (is_left(block.from(i)) ? 1 : 0);
                 way != 0) {
        winding += orientation(block.from(i), block.to(i), point) == way ? way : 0;
      }
      return false;
    });
    return winding;
  }

  // ---- A span of time.

  /// Finds the candidates of a span. False if the work ran out.
  OSCULATE_HOST bool cast_vertices(double start, double end) {
    const double middle = start + (end - start) / 2;
    start_ = start;
    half_ = (end - start) / 2 + column_[row::time_error];
    const scalar::Moment now = scalar::moment_at(column_, middle);
    acceleration_ = scalar::length_bound(now.acceleration);
    speed_ = scalar::length_bound(now.velocity) + acceleration_ * half_ + column_[row::slope_error];
    margin_ = task_.separation + column_[row::pose_error] +
              4 * (column_[row::value_error] + column_[row::slope_error] * half_);
    candidates_.start_span(end);
    for (const int body : {0, 1}) {
      const SpanView view = view_of(1 - body, now);
      any_root(body, [&](const CapsuleBlock& root) OSCULATE_INLINE {
        cast_block(view, root);
        return false;
      });
    }
    return work_left_ >= 0;
  }

  /// Casts the vertices of a leaf. Of another block, it casts a disc around each capsule, and opens those
  /// that come near an edge.
  void cast_block(const SpanView& view, const CapsuleBlock& block) {
    if (--work_left_ < 0) return;
    Paths paths;
    const unsigned near = entries_where([&](int i) OSCULATE_INLINE {
      const Vector half = Real(block.is_leaf ? 0.0 : 0.5) * (to_of(block, i) - from_of(block, i));
      const Vector arm = turned(from_of(block, i) + half - spread(view.centre), spread(view.turn));
      const Vector way = arm + spread(view.offset);
      // Bounds on the point's speed and acceleration in the world, relative to the owner's centre, and then
      // on its acceleration in the owner's frame.
      const Real swing = length_bound(arm) * view.rate;
      const Real speed = swing + speed_;
      const Real distance = mul_add(speed, half_, length_bound(way));
      const Real bend = mul_add(view.own_rate, mul_add(view.own_rate, distance, speed + speed),
                                mul_add(swing, view.rate, acceleration_));
      const Real radius =
          mul_add(bend, half_ * half_ * 0.501, length_bound(half) + load(&block.radius[i]) + margin_);
      return paths.set(i, way + spread(view.own_centre),
                       half_ * mul_add(view.relative_spin, across(arm), spread(view.drift)), radius,
                       reach_of(view.owner));
    });
    any_entry(near & block.probes, [&](int i) OSCULATE_INLINE {
      const Path path = paths[i];
      if (block.is_leaf) {
        any_root(view.owner, [&](const CapsuleBlock& root) OSCULATE_INLINE {
          const unsigned hit = capsules_near(root, path);
          if (hit != 0) open_capsules(root, hit, path, {0, &block, nullptr, i, 0, view.owner});
          return --work_left_ < 0;
        });
      } else if (may_meet(view.owner, path, path.radius / 4)) {
        cast_block(view, child_of(1 - view.owner, block, i));
      }
      return false;
    });
  }

  /// Follows a vertex's path into some capsules of a block, and adds the edges that it reaches as candidates.
  void open_capsules(const CapsuleBlock& block, unsigned entries, const Path& path, Candidate candidate) {
    any_entry(entries, [&](int i) OSCULATE_INLINE {
      // At the window's start the bodies may touch already, whichever way they move.
      if (start_ > task_.start && is_leaving(block, i, path)) return false;
      candidate.earliest =
          start_ + 2 * half_ * share_before(block, i, path) * (1 - 0x1p-20) - 3 * column_[row::time_error];
      if (candidate.earliest > candidates_.limit()) return false;
      candidate.earliest = std::max(candidate.earliest, start_);
      if (block.is_leaf) {
        candidate.edge_leaf = &block;
        candidate.edge = i;
        candidates_.add(candidate);
      } else {
        const CapsuleBlock& child = child_of(candidate.owner, block, i);
        open_capsules(child, capsules_near(child, path), path, candidate);
      }
      return (work_left_ -= 1) < 0;
    });
  }

  const Task& task_;
  std::array<EdgeTree, 2> trees_;
  std::optional<CapsuleBlock> leaf_;  ///< For the body, if any, that has no tree of its own.
  Column column_;                     ///< For the whole bodies.
  Candidates candidates_;
  std::ptrdiff_t
      work_left_;  ///< In tests of a block. Past it the later stages take over, so nothing can hang.

  // Of the present span.
  double start_ = 0;
  double half_ = 0;  ///< At least half of its length.
  double speed_ = 0;
  double acceleration_ = 0;
  double margin_ = 0;  ///< The separation, and room for all rounding.
};

template <class Observer>
OSCULATE_HOST void search_outlines(const OutlineTask& task, OutlineVerdict& verdict,
                                   Candidates::Filter filter, Observer stepped) {
  double rows[row::total];  // NOLINT(modernize-avoid-c-arrays): not cleared
  const Column column{rows, 1};
  HullPair pair;
  fill_uncleared(task.task, column, pair);
  scalar::prepare(column);
  scalar::skip_by_circles(column);
  if (column[row::flag] == flag::needs_features)
    return OutlineSearch(task, column, filter).run(verdict, stepped);
  if (column[row::flag] == flag::missed) stepped(task.task.end);
  scalar::read_progress(column, column[row::flag] == flag::missed ? Outcome::miss : Outcome::undecided,
                        verdict);
}
