#include "world_trials.hpp"

#include "benchmarks/world_geometry.hpp"
#include "world_shapes.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace osculate::test::trials {
namespace {

using world::SceneBody;
using world::SceneJoint;
using Kind = SceneJoint::Kind;

/// Bodies are set in the cells of a grid, from the lowest row up. Every shape fits in a cell at any angle.
constexpr double cell_size = 1.2;

enum class Assembly : std::uint8_t { loose, jointed, hanging_chain, sagging_chain, taut_chain, ring, cart };
enum class Drive : std::uint8_t { none, motors, forces, conveyor, moving_ground };

class Builder {
 public:
  explicit Builder(std::uint64_t seed) : dice_(seed) {}

  Trial build() {
    trial_.duration = dice_.between(1, 2);
    trial_.scene.max_penetration = dice_.one_of({1e-6, 1e-5, 1e-4, 1e-3, 5e-3});
    trial_.scene.gravity = dice_.chance(0.85) ? Vec2{0, -10} : dice_.one_of<Vec2>({{}, {3, -9}});
    if (dice_.chance(0.2))
      drive_ = dice_.one_of({Drive::motors, Drive::forces, Drive::conveyor, Drive::moving_ground});
    trial_.driven = drive_ != Drive::none;
    add_ground();

    const Assembly assembly = any_assembly();
    add_assembly(assembly);
    add_loose_bodies();
    if (assembly == Assembly::jointed) join_at_random();
    if (drive_ == Drive::forces) add_forces();
    if (drive_ == Drive::moving_ground) move_ground();
    return trial_;
  }

 private:
  std::vector<SceneBody>& bodies() { return trial_.scene.bodies; }
  Vec2 vector_within(double most) { return {dice_.within(most), dice_.within(most)}; }
  int missing_bodies() const { return count_ - static_cast<int>(free_.size()); }

  SceneBody with_material(const Shape& shape) {
    SceneBody body{.shape = shape, .friction = friction_, .restitution = restitution_};
    if (mixes_materials_) {
      body.friction = dice_.between(0, 1.5);
      body.restitution = dice_.one_of({0.0, dice_.between(0, 1)});
    }
    return body;
  }

  /// Every fixed body has its frame at the origin, so that equal velocities move them as one.
  SceneBody& add_fixed(const Shape& shape) {
    SceneBody& body = bodies().emplace_back(with_material(shape));
    body.fixed = true;
    return body;
  }

  std::size_t add_free(const Shape& shape, const world::BodyState& state) {
    SceneBody body = with_material(shape);
    body.state = state;
    const double mass = std::pow(mass_ratio_, dice_.one_of({0.0, 1.0, dice_.between(0, 1)}));
    if (is_bare(shape) || dice_.chance(0.1)) {
      body.mass = {mass, mass * dice_.between(0.02, 0.1)};
    } else {
      body.density = mass / plain::mass(body).mass;
    }
    bodies().push_back(body);
    return free_.emplace_back(bodies().size() - 1);
  }

  void add_ground() {
    const double half_width = cell_size * columns_ / 2 + 0.1;
    const int rows = (count_ + columns_ - 1) / columns_ + 1;
    Ground ground = any_ground(dice_, half_width, cell_size * rows + 0.5);
    // A belt could drag a body into a wedge, or against a pin, with no finite force to stop it. So it runs
    // only on a flat ground, with nothing else that is fixed.
    while (drive_ == Drive::conveyor && !ground.is_flat) ground = any_ground(dice_, half_width, 1);
    if (!ground.parts[0].half_plane && dice_.chance(0.3)) {
      add_fixed(Shape(ground.parts));
    } else {
      for (const Part& part : ground.parts) add_fixed(Shape({part}));
    }
    if (drive_ == Drive::conveyor) {
      const double speed = dice_.within(3);
      for (SceneBody& body : bodies()) body.surface_speed = speed;
    }
    floor_ = ground.top;
    trial_.solid = ground.solid;
    trial_.room = ground.room;
    trial_.label = ground.name;
  }

  /// A fixed body out of the way, to pin joints to. Bodies that were pinned to the ground would pass through
  /// it.
  std::size_t peg() {
    if (!peg_) {
      peg_ = bodies().size();
      add_fixed(Shape::circle({0, 100}, 0.1));
    }
    return *peg_;
  }

  Assembly any_assembly() {
    using enum Assembly;
    if (drive_ == Drive::conveyor) return dice_.one_of({loose, jointed, cart});
    if (drive_ == Drive::motors) return dice_.one_of({jointed, jointed, hanging_chain, cart});
    if (dice_.chance(0.65)) return dice_.one_of({loose, jointed});
    return dice_.one_of({hanging_chain, sagging_chain, taut_chain, ring, cart});
  }

  /// A chain, a ring or a cart has the lowest row to itself.
  void add_assembly(Assembly assembly) {
    constexpr std::array names{"loose",      "jointed", "hanging chain", "sagging chain",
                               "taut chain", "ring",    "cart"};
    trial_.label.append(", ")
        .append(names.at(static_cast<std::size_t>(assembly)))
        .append(trial_.driven ? ", driven" : "");
    if (assembly == Assembly::loose || assembly == Assembly::jointed) return;
    if (assembly == Assembly::ring) {
      add_ring();
    } else if (assembly == Assembly::cart) {
      add_cart();
    } else {
      add_chain(assembly);
    }
    floor_ += cell_size;
  }

  /// A box, a capsule or a bare segment, which stops a little short of its two pins.
  std::size_t add_link(Vec2 from, Vec2 to) {
    const Vec2 span = to - from;
    const double half = 0.4 * plain::norm(span);
    const double thickness = std::min(0.04, half / 5);
    const Shape shape = dice_.chance(0.5)
                            ? Shape::box(half, thickness)
                            : Shape::segment({-half, 0}, {half, 0}, dice_.chance(0.8) ? thickness : 0);
    return add_free(shape, {from + 0.5 * span, std::atan2(span.y, span.x)});
  }

  void add_hinge(std::size_t a, std::size_t b, Vec2 anchor) {
    SceneJoint joint{.a = a, .b = b, .anchor = anchor};
    if (dice_.chance(0.3)) add_limits(joint, 1);
    add_motor(joint);
    trial_.scene.joints.push_back(joint);
  }

  void add_chain(Assembly assembly) {
    const int links = dice_.whole(2, std::min(count_, 3 * columns_));
    const double span = cell_size * columns_ - 0.2;
    const double sag = assembly == Assembly::sagging_chain ? dice_.one_of({0.01, 0.1, 0.4}) : 0;
    const auto pin = [&](int k) {
      const double along = static_cast<double>(k) / links;
      return Vec2{span * (along - 0.5), floor_ + 0.9 - 4 * sag * along * (1 - along)};
    };
    // The links are hinged to each other, or are beads between rods or ropes.
    const Kind kind = dice_.one_of({Kind::revolute, Kind::revolute, Kind::distance, Kind::rope});
    std::size_t last = peg();
    Vec2 last_end = pin(0);
    const auto connect = [&](std::size_t next, Vec2 start) {
      if (kind == Kind::revolute) return add_hinge(last, next, start);
      trial_.scene.joints.push_back(
          {.kind = kind, .a = last, .b = next, .anchor = last_end, .anchor_b = start});
    };
    for (int k = 0; k < links; ++k) {
      const Vec2 middle = 0.5 * (pin(k) + pin(k + 1));
      const std::size_t link =
          kind == Kind::revolute ? add_link(pin(k), pin(k + 1)) : add_free(Shape::circle({}, 0.1), {middle});
      connect(link, kind == Kind::revolute ? pin(k) : middle);
      last = link;
      last_end = middle;
    }
    if (assembly != Assembly::hanging_chain) connect(peg(), pin(links));
    if (dice_.chance(0.3)) bodies()[last].state.velocity = vector_within(3);
  }

  void add_ring() {
    const int links = dice_.whole(3, std::clamp(count_, 3, 6));
    const double first_angle = dice_.within(3);
    const auto pin = [&](int k) {
      return Vec2{0, floor_ + cell_size / 2} +
             0.5 * plain::direction(first_angle + 2 * std::numbers::pi * k / links);
    };
    const Vec2 velocity = vector_within(2);
    for (int k = 0; k < links; ++k) bodies()[add_link(pin(k), pin(k + 1))].state.velocity = velocity;
    for (int k = 0; k < links; ++k) add_hinge(free_[k], free_[(k + 1) % links], pin(k + 1));
  }

  void add_cart() {
    const double radius = dice_.between(0.1, 0.2);
    const double height = floor_ + radius + dice_.one_of({0.0, 0.4});
    const Vec2 velocity{dice_.one_of({0.0, dice_.within(3)}), 0};
    const std::size_t chassis = add_free(Shape::box(0.5, 0.08), {{0, height + 0.2}, 0, velocity});
    for (const double x : {-0.35, 0.35}) {
      const std::size_t wheel = add_free(Shape::circle({}, radius), {{x, height}, 0, velocity});
      SceneJoint joint{.kind = Kind::wheel, .a = chassis, .b = wheel, .anchor = {x, height}, .axis = {0, 1}};
      add_spring(joint);
      if (dice_.chance(0.7)) add_limits(joint, 0.15);
      add_motor(joint);
      trial_.scene.joints.push_back(joint);
    }
  }

  void add_loose_bodies() {
    const double chance_of_rest = dice_.one_of({0.0, 0.5, 1.0});
    const double jitter = dice_.one_of({0.0, 0.04});
    const bool has_platform = drive_ != Drive::conveyor && dice_.chance(0.15);
    const int platform_row = has_platform ? dice_.whole(0, std::max(0, missing_bodies() - 1) / columns_) : -1;
    for (int row = 0; missing_bodies() > 0; ++row) {
      if (row == platform_row) add_platform();
      for (int column = 0; column < columns_ && missing_bodies() > 0; ++column) {
        const Vec2 cell{cell_size * (column - (columns_ - 1) / 2.0) + dice_.within(jitter),
                        floor_ + cell_size / 2};
        const std::size_t body = add_free(any_shape(dice_), {cell});
        if (dice_.chance(chance_of_rest)) {
          set_down(body);
        } else {
          toss(body, row < platform_row);
        }
      }
      floor_ += cell_size;
    }
  }

  void add_platform() {
    add_fixed(Shape({box_part({0, floor_ + 0.15}, {cell_size * columns_ / 2 + 0.05, 0.05})})).one_way = {0,
                                                                                                         1};
    floor_ += 0.2;
    trial_.label += ", one-way";
  }

  void toss(std::size_t body, bool upwards) {
    world::BodyState& state = bodies()[body].state;
    state.angle = dice_.one_of({0.0, dice_.within(3), dice_.within(3)});
    if (dice_.chance(0.25)) return;
    state.velocity = vector_within(4) + Vec2{0, upwards ? 5.0 : 0.0};
    state.angular_velocity = dice_.one_of({0.0, dice_.within(8)});
  }

  /// Lowers the newest body by its gap, again and again, until it touches something. Two bare bodies stay a
  /// bound apart, since nothing else would say on which side of each other they are.
  void set_down(std::size_t index) {
    SceneBody& body = bodies()[index];
    body.state.angle = dice_.chance(0.8) ? 0 : dice_.within(3);
    for (int round = 0; round < 200; ++round) {
      const std::vector<plain::Piece> own = plain::pieces_of(body.shape, body.state);
      double room = 1;
      for (std::size_t i = 0; i < index; ++i) {
        const SceneBody& other = bodies()[i];
        const double margin = is_bare(body.shape) && is_bare(other.shape) ? trial_.scene.max_penetration : 0;
        for (const plain::Piece& theirs : plain::pieces_of(other.shape, other.state)) {
          for (const plain::Piece& piece : own) room = std::min(room, plain::gap(piece, theirs) - margin);
        }
      }
      if (room < 1e-15) break;
      body.state.position.y -= room;
    }
    if (dice_.chance(0.2)) body.state.velocity = {dice_.within(3), 0};
  }

  /// A forest of joints, and then some that may close loops or pin it.
  void join_at_random() {
    const auto one_before = [&](std::size_t k) { return free_[dice_.whole(0, static_cast<int>(k) - 1)]; };
    for (std::size_t k = 1; k < free_.size(); ++k) {
      if (k == 1 || dice_.chance(0.6)) join(dice_.chance(0.6) ? free_[k - 1] : one_before(k), free_[k]);
    }
    if (free_.size() > 2 && dice_.chance(0.3)) join(free_.back(), one_before(free_.size() - 1));
    const int pins = drive_ == Drive::conveyor ? 0 : dice_.one_of({0, 0, 1, 1, 2});
    for (int k = 0; k < pins; ++k) join(peg(), one_before(free_.size()));
  }

  void join(std::size_t a, std::size_t b) {
    using enum SceneJoint::Kind;
    const Vec2 at_b = bodies()[b].state.position;
    const Vec2 at_a = bodies()[a].fixed ? at_b + vector_within(0.8) : bodies()[a].state.position;
    SceneJoint joint{
        .kind = dice_.one_of({revolute, revolute, weld, prismatic, distance, rope, spring, wheel}),
        .a = a,
        .b = b};
    if (joint.kind == distance || joint.kind == rope || joint.kind == spring) {
      add_ends(joint, at_a, at_b);
    } else {
      joint.anchor = dice_.one_of({at_b, 0.5 * (at_a + at_b), at_b + vector_within(0.3)});
    }
    if (joint.kind == prismatic || joint.kind == wheel)
      joint.axis = dice_.one_of<Vec2>({{1, 0}, {0, 1}, plain::direction(dice_.within(3))});
    if (joint.kind == spring || joint.kind == wheel) add_spring(joint);
    if (joint.kind == revolute || joint.kind == prismatic || joint.kind == wheel) {
      if (dice_.chance(0.6)) add_limits(joint, joint.kind == revolute ? 1.2 : 0.5);
      add_motor(joint);
    }
    trial_.scene.joints.push_back(joint);
  }

  void add_ends(SceneJoint& joint, Vec2 at_a, Vec2 at_b) {
    const double offset = dice_.one_of({0.0, 0.15});
    joint.anchor = at_a + vector_within(offset);
    joint.anchor_b = at_b + vector_within(offset);
    if (plain::norm(joint.anchor_b - joint.anchor) < 0.2) joint.anchor.y += 0.5;
    if (joint.kind == Kind::distance || dice_.chance(0.4)) return;
    const double ratio = dice_.between(joint.kind == Kind::rope ? 1 : 0.7, 1.4);
    joint.length = ratio * plain::norm(joint.anchor_b - joint.anchor);
  }

  /// Each limit is exactly 0, absent, or up to `most` away.
  void add_limits(SceneJoint& joint, double most) {
    const auto limit = [&] {
      return dice_.one_of({0.0, HUGE_VAL, dice_.between(0, most), dice_.between(0, most)});
    };
    joint.lower = 0 - limit();
    joint.upper = limit();
  }

  double lighter_mass(const SceneJoint& joint) {
    const auto mass = [&](std::size_t i) {
      return bodies()[i].fixed ? HUGE_VAL : plain::mass(bodies()[i]).mass;
    };
    return std::min(mass(joint.a), mass(joint.b));
  }

  void add_spring(SceneJoint& joint) {
    const double mass = lighter_mass(joint);
    const double frequency = dice_.between(3, 30);
    joint.stiffness = mass * frequency * frequency;
    joint.damping = 2 * mass * frequency * dice_.one_of({0.0, dice_.between(0, 1)});
  }

  /// A motor that drives, if the scene has those, or at times a brake.
  void add_motor(SceneJoint& joint) {
    const bool drives = drive_ == Drive::motors && dice_.chance(0.8);
    if (!drives && !dice_.chance(0.15)) return;
    joint.motor = {drives ? dice_.within(joint.kind == Kind::prismatic ? 2 : 8) : 0,
                   lighter_mass(joint) * dice_.one_of({0.3, 3.0, 30.0})};
  }

  void add_forces() {
    for (const std::size_t i : free_) {
      const world::Mass mass = plain::mass(bodies()[i]);
      if (dice_.chance(0.6)) bodies()[i].force = mass.mass * vector_within(12);
      if (dice_.chance(0.6)) bodies()[i].torque = mass.inertia * dice_.within(15);
    }
  }

  void move_ground() {
    const Vec2 velocity = vector_within(1.5);
    const double spin = dice_.one_of({0.0, dice_.within(0.4)});
    for (SceneBody& body : bodies()) {
      if (body.fixed) body.state = {{}, 0, velocity, spin};
    }
  }

  plain::Dice dice_;
  int count_ = dice_.whole(2, 8);
  int columns_ = dice_.whole(1, 4);
  double mass_ratio_ = dice_.one_of({1.0, 1.0, 10.0, 100.0, 1e3, 1e4});
  double friction_ = dice_.one_of({0.0, 0.5, 1.5, dice_.between(0, 1.5)});
  double restitution_ = dice_.one_of({0.0, 0.0, 1.0, dice_.between(0, 1), dice_.between(0, 1)});
  bool mixes_materials_ = dice_.chance(0.3);
  Drive drive_ = Drive::none;

  Trial trial_;
  std::vector<std::size_t> free_;
  std::optional<std::size_t> peg_;
  double floor_ = 0;  ///< Where the next row of cells starts.
};

}  // namespace

Trial make_trial(std::uint64_t seed) { return Builder(seed).build(); }

}  // namespace osculate::test::trials
