// Random moves in closed rooms with crevices, seams and moving platforms. The exact queries judge every
// position.

#include "random_bodies.hpp"

namespace osculate::test::scene_moves {
namespace {

/// In each case, unless the body is crushed for long.
constexpr int moves = 200;
long moves_made = 0;
constexpr double frame = 1.0 / 60;

/// A convex room that narrows to a crevice at its bottom. Its walls are strips of tiles, or have no
/// thickness.
template <class In>
class Room {
 public:
  using Random = RandomBodies<In>;
  using Vector = typename In::Vector;
  using Body = typename In::Body;
  using Scene = detail::BasicCollisionScene<In>;

  Room() {
    if (random_.one_in(3)) pose_.position = random_.vector(1e4);
    if (random_.one_in(2)) random_.turn(pose_);
    const double half_angle = std::exp(random_.between(0, std::log(80))) * std::numbers::pi / 360;
    const double depth = 1 / std::tan(half_angle);
    outline_ = {{0, -depth}, {1, 0}, {4, 0}, {4, 3}, {0, 4}, {-4, 3}, {-4, 0}, {-1, 0}};
    // The hall and the crevice are two convex regions.
    for (std::size_t i = 0; i < outline_.size(); ++i)
      add_wall(outline_[i], outline_[(i + 1) % outline_.size()]);
    if constexpr (!Random::is_plane) {
      for (const double side : {-1, 1}) add_standing(space::Shape::half_space({0, 0, -side}, -half_depth));
    }
    for (std::size_t i = random_.below(4); i > 0; --i) {
      Body rock{random_.any_shape(0.3), pose_};
      rock.motion.position = world(Random::at(random_.one_in(2) ? 3 : -3, 0) + random_.vector(0.5));
      standing_.push_back(rock);
    }
    for (const Body& body : standing_) scene_.add({body.shape, body.motion});
    for (std::size_t i = random_.below(3); i > 0; --i) platforms_.push_back(scene_.add(platform()));
  }

  void play() {
    Body body{character(), pose_};
    if (random_.one_in(2)) random_.turn(body.motion);
    body.motion.position = world(Random::at(0, 1));
    typename Scene::MoveSettings settings{.window = {0, frame}, .slop = random_.one_in(3) ? 0 : 1e-4};
    if (random_.one_in(2)) {
      settings.up = direction(Random::at(0, 1));
      settings.step_height = random_.between(0, 0.3);
      settings.snap_distance = random_.between(0, 0.2);
    }
    const double push = random_.one_in(4) ? 100 : 4;
    Vector force;
    for (int move = 0; move < moves; ++move, ++moves_made) {
      if (move % 20 == 0) force = direction(random_.vector(20) + Random::at(0, -20));
      if (random_.one_in(30)) body.motion.velocity = random_.vector(push);
      body.motion.velocity = body.motion.velocity + frame * force;
      // This creeps into a wall by amounts that are too small to stop it.
      if (random_.one_in(8)) body.motion.velocity = std::exp2(random_.between(-42, -28)) * force;
      const auto moved = scene_.move_and_slide(body, settings);
      RC_ASSERT(moved.error.value_or("") == "");
      body.motion.position = moved.position;
      body.motion.velocity = moved.velocity;
      advance_platforms();
      if (!judge(body, moved.crushed, settings.slop)) return;
    }
  }

 private:
  static constexpr double half_depth = 2;

  [[nodiscard]] Vector world(Vector local) const { return point_at(pose_, local, 0); }
  [[nodiscard]] Vector direction(Vector local) const { return world(local) - pose_.position; }
  void add_standing(const typename In::Shape& shape) { standing_.push_back({shape, pose_}); }

  void add_wall(Vec2 from, Vec2 to) {
    const Vec2 along = to - from;
    const Vec2 out = (random_.one_in(3) ? 0 : 0.05 / norm(along)) * Vec2{along.y, -along.x};
    const std::size_t tiles = 1 + random_.below(4);
    const Vec2 step = 1.0 / static_cast<double>(tiles) * along;
    for (std::size_t i = 0; i < tiles; ++i, from = from + step) {
      std::vector<Vec2> corners{from, from + step};
      if (out != Vec2{}) corners.insert(corners.end(), {from + step + out, from + out});
      typename In::Part part = Random::prism(corners, half_depth + 1);
      if constexpr (!Random::is_plane) {
        if (out == Vec2{}) part.triangles = {{0, 1, 2}, {1, 2, 3}};
      }
      add_standing(typename In::Shape({part}));
    }
  }

  typename Scene::CollisionBody platform() {
    typename Scene::CollisionBody body{Random::box(0.8, 0.1, 1), pose_};
    body.motion.position = world(Random::at(random_.one_in(2) ? 2.5 : -2.5, random_.between(0.5, 2.5)));
    body.motion.velocity = direction(random_.vector(1.5));
    if (random_.one_in(2)) random_.spin(body.motion, 2);
    return body;
  }

  typename In::Shape character() {
    using Shape = typename In::Shape;
    switch (random_.below(7)) {
      case 0: return Shape();
      case 1: return Shape::segment({}, {}, 0.3);
      case 2: return Shape::segment(Random::at(0, -0.3), Random::at(0, 0.3), 0.2);
      case 3:
        return Shape({Random::prism({{-0.2, -0.2}, {0.2, -0.2}, {0.2, 0.1}, {-0.2, 0.1}}, 0.2),
                      {{Random::at(0, 0.3)}, 0.15}});
      case 4: {
        std::vector<Vec2> ring;
        ring.reserve(24);
        for (int i = 0; i < 24; ++i)
          ring.push_back(0.3 *
                         Vec2{std::cos(i * std::numbers::pi / 12), std::sin(i * std::numbers::pi / 12)});
        return Shape({Random::prism(ring, 0.2)});
      }
      default: return Random::box(0.2, 0.4, 0.2);
    }
  }

  void advance_platforms() {
    for (const BodyId id : platforms_) {
      typename In::Motion motion = scene_.body(id).motion;
      const auto [position, turn] = pose_at(motion, frame);
      scene_.set_motion(id, {position, motion.velocity, {}, turn, motion.angular_velocity});
    }
  }

  [[nodiscard]] bool is_in_the_room(Vector position) const {
    const auto local = [&](double x, double y) {
      return dot(position - pose_.position, direction(Random::at(x, y)));
    };
    const Vec2 point{local(1, 0), local(0, 1)};
    // The room is thickened by far more than this test's own rounding, and far less than a move.
    const auto is_left_of = [point](Vec2 from, Vec2 to) {
      return dot(point - from, {from.y - to.y, to.x - from.x}) > -1e-9 * norm(to - from);
    };
    const auto is_within = [&](std::initializer_list<std::size_t> corners) {
      std::size_t last = *std::rbegin(corners);
      return std::ranges::all_of(
          corners, [&](std::size_t i) { return is_left_of(outline_[std::exchange(last, i)], outline_[i]); });
    };
    return is_within({0, 1, 7}) || is_within({2, 3, 4, 5, 6});
  }

  /// Returns false once a platform has crushed the body and gone on into it.
  bool judge(const Body& body, bool is_crushed, double slop) {
    RC_ASSERT(is_in_the_room(body.motion.position));
    RC_ASSERT((!is_crushed || !platforms_.empty()));
    const Body still{body.shape, [&] {
                       auto motion = body.motion;
                       motion.velocity = {};
                       return motion;
                     }()};
    const Settings now{.window = {0, 0}};
    // A body with room is proved to be outside, so no crevice can add up its depths in the two walls.
    const auto in_level = first_impact(still, standing_, now);
    RC_ASSERT(in_level.status != Status::error);
    if (in_level.status == Status::overlap)
      RC_LOG() << "depth " << in_level.depth << ", slop " << slop << ", crushed " << is_crushed << ", "
               << body.shape.parts()[0].vertices.size() << " vertices, " << platforms_.size()
               << " platforms\n";
    if (in_level.status == Status::overlap) RC_ASSERT((is_crushed && in_level.depth <= slop + 1e-9));
    if (is_crushed) return ++crushes_ < 30;
    for (const BodyId id : platforms_) {
      const auto platform = scene_.body(id);
      const auto impact = time_of_impact(typename In::Query{still, {platform.shape, platform.motion}, now});
      if (impact.status == Status::overlap) RC_ASSERT(impact.depth <= slop);
    }
    return true;
  }

  Random random_;
  typename In::Motion pose_;
  std::vector<Vec2> outline_;
  std::vector<Body> standing_;
  Scene scene_{{0, frame}};
  std::vector<BodyId> platforms_;
  int crushes_ = 0;
};

class Moves : public testing::Test {
  void TearDown() override { std::cout << '\n' << std::exchange(moves_made, 0) << " moves were judged.\n"; }
};

TEST_F(Moves, NeverSinkOrPassAWallInThePlane) {
  EXPECT_TRUE(rc::check([] { Room<Plane>().play(); }));
}
TEST_F(Moves, NeverSinkOrPassAWallInSpace) {
  EXPECT_TRUE(check_fewer(4, [] { Room<Space>().play(); }));
}

}  // namespace
}  // namespace osculate::test::scene_moves
