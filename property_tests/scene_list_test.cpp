// Every query of a scene, held against the plain list of its bodies while bodies come, go and move. The
// bodies are in general position, so there are no seams.

#include "random_bodies.hpp"

#include <osculate/clearance.hpp>

#include <map>

namespace osculate::test::scene_list {
namespace {

bool meet(Interval a, Interval b) { return a.lo <= b.hi && b.lo <= a.hi; }

template <class In>
class SceneAndList {
 public:
  using Scene = detail::BasicCollisionScene<In>;
  using Body = typename In::Body;

  SceneAndList() {
    for (int i = 0; i < 40; ++i) add();
  }

  void change() {
    const std::size_t growth = random_.below(8);
    for (int i = 0; i < 30; ++i) {
      if (list_.empty() || random_.below(7) < growth) {
        add();
      } else {
        change_one();
      }
    }
    if (random_.one_in(3)) scene_.set_step({random_.between(-1, 0.2), random_.between(0.5, 2)});
    if (random_.one_in(4)) scene_.rebuild_index();
    RC_ASSERT(scene_.size() == list_.size());
    filter_ = {.mask = random_.one_in(2) ? ~std::uint64_t{0} : 1 + random_.below(7)};
    if (random_.one_in(3)) filter_.accepts = [](BodyId id) { return id.index % 3 != 0; };
    seen_.clear();
    seen_ids_.clear();
    for (const auto& [id, body] : list_) {
      if ((body.category & filter_.mask) == 0 || (filter_.accepts && !filter_.accepts(id))) continue;
      seen_.push_back({body.shape, body.motion});
      seen_ids_.push_back(id);
    }
  }

  void check_casts() {
    const Body body = mover();
    Settings settings{.window = {random_.between(0, 0.3), 1}};
    if (random_.one_in(2)) settings.first = First::penetration;
    if (random_.one_in(5)) settings.separation = random_.between(0, size_);
    const auto first = first_impact(body, seen_, settings);
    check_first(scene_.cast(body, settings, filter_), first);
    std::array<typename Scene::CastResult, 1> batch;
    scene_.cast(std::array{typename Scene::Cast{body, settings, filter_}}, batch);
    check_first(batch[0], first);
    RC_ASSERT((scene_.cast_any(body, settings, filter_).status == Status::miss) ==
              (first.status == Status::miss));

    std::size_t met = 0;
    const auto all = scene_.cast_all(body, settings, filter_);
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const auto alone = time_of_impact(typename In::Query{body, seen_[i], settings});
      if (alone.status == Status::miss) continue;
      ++met;
      const auto found = std::ranges::find(all, seen_ids_[i], &Scene::CastResult::body);
      RC_ASSERT(found != all.end());
      RC_ASSERT(found->status == alone.status);
      RC_ASSERT((alone.status != Status::hit || meet(found->t, alone.t)));
    }
    RC_ASSERT(all.size() == met);
    RC_ASSERT(std::ranges::is_sorted(
        all, {}, [](const auto& hit) { return hit.status == Status::hit ? hit.t.lo : -1; }));
  }

  void check_ray() {
    const auto from = origin_ + random_.vector(spread_);
    const auto to = origin_ + random_.vector(spread_);
    const double time = random_.between(0, 1);
    std::vector<Body> frozen = seen_;
    for (Body& body : frozen) {
      if (stands_still(body)) continue;
      const auto [position, turn] = pose_at(body.motion, time);
      body.motion = {position, {}, {}, turn, {}, body.motion.centre};
    }
    check_first(scene_.cast_ray(from, to, filter_, time),
                first_impact(Body{{}, {.position = from, .velocity = to - from}}, frozen));
  }

  void check_proximity() {
    const Body body = mover();
    const double time = random_.between(0, 1);
    std::vector<BodyId> touching;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      if (time_of_impact(typename In::Query{body, seen_[i], {.window = {time, time}}}).status != Status::miss)
        touching.push_back(seen_ids_[i]);
    }
    RC_ASSERT(scene_.overlapping(body, filter_, time) == touching);

    const double most = random_.one_in(2) ? size_ : limits::magnitude;
    const auto nearest = scene_.nearest(body, most, filter_, time);
    const auto want = clearance(body, seen_, {.window = {time, time}});
    RC_ASSERT(nearest.has_value() == (want.gap.lo <= most));
    RC_ASSERT((!nearest || meet(nearest->distance, want.gap)));
    RC_ASSERT((!nearest || !touching.empty() || nearest->body == seen_ids_[want.body.value()]));
  }

  void check_pairs() {
    const Settings settings{.window = {0, random_.between(0.2, 1.5)},
                            .separation = random_.one_in(3) ? size_ : 0};
    const auto accepts = [](BodyId a, BodyId b) { return (a.index + b.index) % 5 != 0; };
    const auto pairs = scene_.touching_pairs(settings, accepts);
    auto next = pairs.begin();
    for (auto a = list_.begin(); a != list_.end(); ++a) {
      for (auto b = std::next(a); b != list_.end(); ++b) {
        const typename In::Query query{
            {a->second.shape, a->second.motion}, {b->second.shape, b->second.motion}, settings};
        if (!accepts(a->first, b->first) || (stands_still(query.a) && stands_still(query.b))) continue;
        const Status status = time_of_impact(query).status;
        if (status == Status::miss) continue;
        RC_ASSERT(next != pairs.end());
        RC_ASSERT((next->a == a->first && next->b == b->first && next->status == status));
        ++next;
      }
    }
    RC_ASSERT(next == pairs.end());
  }

 private:
  static bool stands_still(const Body& body) { return body.motion.velocity == typename In::Vector{}; }

  typename In::Motion motion(double speed) {
    typename In::Motion motion = random_.any_motion(spread_, speed);
    motion.position = motion.position + origin_;
    return motion;
  }
  Body mover() {
    return {random_.one_in(3) ? typename In::Shape() : random_.any_shape(size_),
            motion(random_.one_in(2) ? spread_ : size_)};
  }

  void add() {
    const typename Scene::CollisionBody body{random_.any_shape(size_),
                                             motion(random_.one_in(3) ? 3 * size_ : 0), 1 + random_.below(7),
                                             random_.below(1000)};
    RC_ASSERT(list_.emplace(scene_.add(body), body).second);
  }

  void change_one() {
    const auto entry = std::next(list_.begin(), random_.below(list_.size()));
    auto& [id, body] = *entry;
    if (random_.one_in(2)) {
      scene_.remove(id);
      RC_ASSERT(!scene_.contains(id));
      list_.erase(entry);
    } else if (random_.one_in(2)) {
      scene_.set_motion(id, body.motion = motion(random_.one_in(2) ? 3 * size_ : 0));
    } else {
      body.motion.position = body.motion.position + random_.vector(size_ / 2);
      scene_.set_motion(id, body.motion);
      scene_.set_category(id, body.category = 1 + random_.below(7));
    }
  }

  void check_first(const typename Scene::CastResult& got, const typename In::FirstImpact& want) const {
    RC_LOG() << got.message << want.message;
    RC_ASSERT((got.status == want.status && got.status != Status::error));
    if (want.status == Status::miss) return;
    RC_ASSERT(got.body == seen_ids_[want.body.value()]);
    RC_ASSERT(got.user_data == list_.at(*got.body).user_data);
    if (want.status != Status::hit) return;
    RC_ASSERT((meet(got.t, want.t) && got.t_safe <= got.t.lo && got.t.hi - got.t.lo <= 1e-9));
    RC_ASSERT((norm(got.normal - want.normal) < 1e-6 && norm(got.point - want.point) < 1e-6 * spread_));
    RC_ASSERT(
        (got.features == want.features && got.transition == want.transition && got.order == want.order));
    RC_ASSERT((got.contacts.size() == want.contacts.size() && got.contacts[0].b == want.contacts[0].b));
  }

  RandomBodies<In> random_;
  double size_ = random_.one_in(4) ? std::exp2(random_.between(-60, 60)) : 1;
  double spread_ = (RandomBodies<In>::is_plane ? 12 : 6) * size_;
  typename In::Vector origin_ = random_.vector(random_.one_in(4) ? 1e5 * size_ : 0);
  Scene scene_;
  std::map<BodyId, typename Scene::CollisionBody> list_;
  BodyFilter filter_;
  std::vector<Body> seen_;
  std::vector<BodyId> seen_ids_;
};

template <class In>
void check_against_the_list() {
  SceneAndList<In> both;
  for (int round = 0; round < 6; ++round) {
    both.change();
    for (int i = 0; i < 4; ++i) both.check_casts();
    for (int i = 0; i < 12; ++i) both.check_ray();
    both.check_proximity();
    if (round == 3) both.check_pairs();
  }
}

/// The broad phase must find a body wherever one of its vertices comes.
template <class In>
void finds_every_vertex() {
  RandomBodies<In> random;
  const typename In::Body body{random.any_shape(1), random.any_motion(5, random.one_in(2) ? 0.01 : 3)};
  detail::BasicCollisionScene<In> scene;
  scene.add({body.shape, body.motion});
  for (const auto vertex : body.shape.parts()[0].vertices) {
    const double t = random.between(0, 1);
    const auto at = point_at(body.motion, vertex, t);
    RC_ASSERT(scene.overlapping({In::Shape::segment(at, at, 1e-3)}, {}, t).size() == 1U);
    // As the mover it has no room to spare in its box.
    detail::BasicCollisionScene<In> speck;
    speck.add({In::Shape::segment(at, at, 1e-3)});
    RC_ASSERT(speck.cast(body).status != Status::miss);
  }
}

TEST(Scenes, FindABodyAllAlongItsPathInThePlane) { EXPECT_TRUE(rc::check(finds_every_vertex<Plane>)); }
TEST(Scenes, FindABodyAllAlongItsPathInSpace) { EXPECT_TRUE(check_fewer(5, finds_every_vertex<Space>)); }
TEST(Scenes, AnswerAsTheirListsDoInThePlane) { EXPECT_TRUE(check_fewer(3, check_against_the_list<Plane>)); }
TEST(Scenes, AnswerAsTheirListsDoInSpace) { EXPECT_TRUE(check_fewer(20, check_against_the_list<Space>)); }

}  // namespace
}  // namespace osculate::test::scene_list
