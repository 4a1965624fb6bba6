#include "contact/sweep.hpp"

#include "contact/proximity.hpp"
#include "numeric/rounding.hpp"
#include "roots/precise.hpp"

namespace osculate::detail {
namespace {

using Kind = Probe::Kind;

// How cells are split affects only the cost. Local windows are between 1/2 and 1 long.
constexpr double shortest_node_span = 0x1p-40;
constexpr double shortest_straight_span = 0x1p-6;

bool may_be_zero(Interval x) { return !(x.lo > 0 || x.hi < 0); }

}  // namespace

Sweep::Sweep(Scene& scene, Instant start, Interval span)
    : scene_(scene), last_(std::move(start)), depth_(scene.allowed_depth().enclosure().hi) {
  // A piece's depth, unlike its distance, can be set by a seam.
  std::array<std::vector<std::uint32_t>, 2> roots;
  for (const int body : {0, 1}) {
    const Model& model = scene.model(body);
    roots[body] = model.outline_roots;
    if (depth_ > 0) roots[body].insert(roots[body].end(), model.seam_roots.begin(), model.seam_roots.end());
  }
  for (const std::uint32_t a : roots[0]) {
    for (const std::uint32_t b : roots[1]) cells_.push({{a, b}, span});
  }
}

Instant* Sweep::next() {
  std::optional<Found> first;
  while (!first) {
    while (!cells_.empty() && (found_.empty() || cells_.top().span.lo <= found_.top().bounds.hi)) {
      const Cell cell = cells_.top();
      cells_.pop();
      examine(cell);
    }
    if (found_.empty()) return nullptr;
    first = take();
  }
  // No cell that is left can hold an earlier one, but a candidate whose bracket overlaps can be.
  std::vector<Found> later;
  while (!found_.empty() && found_.top().bounds.lo <= first->instant->bounds().hi) {
    std::optional<Found> rival = take();
    if (!rival) continue;
    if (compare(*rival->instant, *first->instant, scene_.budget()) < 0) std::swap(rival, first);
    later.push_back(*rival);
  }
  for (const Found& rival : later) found_.push({rival.instant->bounds(), rival.instant});
  last_ = std::move(*first->instant);
  instants_.erase(first->instant);
  return &last_;
}

std::optional<Sweep::Found> Sweep::take() {
  scene_.budget().spend(1);
  const Found top = found_.top();
  found_.pop();
  if (compare(last_, *top.instant, scene_.budget()) < 0) return top;
  instants_.erase(top.instant);
  return std::nullopt;
}

void Sweep::examine(Cell cell) {
  scene_.budget().spend(1);
  const Node& a = scene_.model(0).nodes[cell.node[0]];
  const Node& b = scene_.model(1).nodes[cell.node[1]];
  const Passage passage = scene_.passage(cell.span);
  // Features that touch are at the clearance's absolute value from each other.
  const double reach = std::max(scene_.most_clearance(a, b), depth_);
  if (least_distance(a, b, passage) > reach) return;
  if (a.leaf && b.leaf) return examine_faces(cell, a, b, passage);

  const int owner = owner_of(a, b);
  const Node& own = owner == 0 ? a : b;
  const Capsule& other = owner == 0 ? b.bound : a.bound;
  double travel = std::max(passage.travel(owner, other.from), passage.travel(owner, other.to));
  if (own.half_plane) {
    const Vec2 outward = -perpendicular(own.direction);
    const Interval from = passage.along(owner, outward, other.from);
    const Interval to = passage.along(owner, outward, other.to);
    if (std::max(from.hi, to.hi) - dot(outward, own.bound.from) < -inflated(other.thickness + depth_)) return;
    travel = std::max(radius(from), radius(to));  // Along the line, nothing changes.
  }
  const int split = larger_of(a, b);
  const Node& larger = split == 0 ? a : b;
  const double size = std::max({larger.size(), own.size() / 4, reach / 16, 4 * passage.error()});
  if (travel > size && radius(cell.span) > shortest_node_span) return split_time(cell);
  cell.node[split] = larger.item;
  cells_.push(cell);
  ++cell.node[split];
  cells_.push(cell);
}

void Sweep::split_time(Cell cell) {
  const double cut = cell.span.lo * 0.5078125 + cell.span.hi * 0.4921875;
  cells_.push({cell.node, {cell.span.lo, cut}});
  cells_.push({cell.node, {cut, cell.span.hi}});
}

/// Each vertex starts one face, so a pair of faces stands for each one's vertex against the other.
void Sweep::examine_faces(Cell cell, const Node& a, const Node& b, const Passage& passage) {
  const Probe of_a{Kind::height, 0, a.item, b.item};
  const Probe of_b{Kind::height, 1, b.item, a.item};
  const PiecePair pair = scene_.pieces(of_a);
  const Clearance clearance = scene_.clearance(pair);
  const std::array<bool, 2> point{scene_.piece(pair, 0).form == Form::point,
                                  scene_.piece(pair, 1).form == Form::point};
  const bool corners = !a.half_plane && !b.half_plane && (clearance.sign > 0 || (point[0] && point[1]));

  std::array<Probe, 3> probes;
  std::size_t count = 0;
  if (!point[0] && !b.half_plane && may_touch(of_a, passage)) probes[count++] = of_a;
  if (!point[1] && !a.half_plane && may_touch(of_b, passage)) probes[count++] = of_b;
  if (corners && clearance.sign >= 0 && may_touch(of_a.as(Kind::corners), passage))
    probes[count++] = of_a.as(Kind::corners);

  const double size = std::max({a.length, b.length, std::abs(clearance.value)});
  for (const Probe probe : std::span(probes).first(count)) {
    const Vec2 vertex = scene_.vertex(probe);
    const bool curls = passage.spin() > 1 && passage.bend(probe.owner, vertex) > 0;
    const bool strays =
        passage.travel(probe.owner, vertex) > size / 2 && radius(cell.span) > shortest_straight_span;
    if (curls || strays) return split_time(cell);
  }
  for (const Probe probe : std::span(probes).first(count)) {
    if (!scene_.gap(probe).function()->is_zero()) {
      add_roots(probe, probe, cell.span);
    } else if (probe.kind == Kind::height && scene_.piece(pair, probe.owner).form != Form::half_plane) {
      add_roots(probe, probe.as(Kind::past_start), cell.span);
      add_roots(probe, probe.as(Kind::before_end), cell.span);
    }
  }
}

bool Sweep::may_touch(Probe probe, const Passage& passage) const {
  if (!may_be_zero(scene_.estimate(probe, passage))) return false;
  const Form form = scene_.piece(scene_.pieces(probe), probe.owner).form;
  if (form == Form::half_plane || form == Form::point) return true;
  const Interval past_start = scene_.estimate(probe.as(Kind::past_start), passage);
  if (probe.kind == Kind::corners) return !(past_start.lo > 0);
  return !(past_start.hi < 0 || scene_.estimate(probe.as(Kind::before_end), passage).hi < 0);
}

/// Adds the roots of `zero` at which the features of `touch` may touch.
void Sweep::add_roots(Probe touch, Probe zero, Interval span) {
  if (!may_be_zero(scene_.estimate(zero, scene_.passage(span)))) return;
  const std::shared_ptr<const ExpPoly> f = scene_.gap(zero).function();
  if (f->is_zero()) return;
  for (Instant& root : find_roots(f, span, scene_.budget())) {
    if (!may_touch(touch, scene_.passage(root.bounds()))) continue;
    // A snapshot places the bodies by the bracket, so that must be narrow.
    if (radius(root.bounds()) > 0x1p-40) root.refine(56, scene_.budget());
    const Interval bounds = root.bounds();
    found_.push({bounds, instants_.insert(instants_.end(), std::move(root))});
  }
}

}  // namespace osculate::detail
