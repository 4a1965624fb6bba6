#include "batch/pieces.hpp"
#include "batch/rigid2d/lane_feeder.hpp"
#include "batch/rigid2d/structs.hpp"
#include "ccd/rigid2d/motion/members.hpp"
#include "ccd/search/stats.hpp"
#include "gpu/rigid2d/batch.hpp"

#include <osculate/batch_arrays.hpp>

#include <limits>

namespace osculate {
namespace detail {
namespace {

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

/// The array, or if it has one entry or none, a view that gives the same value at every index.
template <class Value>
ArrayView<const Value> repeated_if_shared(ArrayView<const Value> array) {
  static const Value zero{};
  return array.size() > 1 ? array : ArrayView<const Value>(array.empty() ? &zero : &array[0], any_number, 0);
}

/// One side of the queries, with its sizes checked and every array readable at every body.
class CheckedBodies {
 public:
  CheckedBodies(const BodyArrays& given, std::size_t end, const char* side) : arrays_(given), side_(side) {
    if (given.shapes.empty()) throw Error(std::string(side_) + ".shapes is empty");
    if (given.shape.empty()) {
      admit(arrays_.shapes, "shapes");
    } else {
      admit(arrays_.shape, "shape");
    }
    for_each_motion_member([this](const char* name, auto& array) { admit(array, name); }, arrays_);
    if (count_ == any_number && !given.index.empty()) count_ = 1;
    if (given.index.empty() ? count_ < end : given.index.size() < end) {
      throw Error(side_ +
                  (given.index.empty() ? " has " + std::to_string(count_) + " bodies"
                                       : ".index has " + std::to_string(given.index.size()) + " entries") +
                  ", and the queries need " + std::to_string(end));
    }
  }

  [[nodiscard]] OSCULATE_HOST bool exists(std::size_t query) const {
    return body_of(query) < count_ && shape_of(body_of(query)) < arrays_.shapes.size();
  }
  /// @pre The query's body does not exist.
  [[nodiscard]] std::string fault(std::size_t query) const {
    const std::size_t body = body_of(query);
    return side_ + (body < count_ ? ": there is no shape " + std::to_string(shape_of(body))
                                  : ": there is no body " + std::to_string(body));
  }

  [[nodiscard]] OSCULATE_HOST const Shape& shape(std::size_t query) const {
    return arrays_.shapes[shape_of(body_of(query))];
  }
  [[nodiscard]] OSCULATE_HOST Motion motion(std::size_t query) const {
    const std::size_t k = body_of(query);
    Motion motion;
    for_each_motion_member([k](const char* /*name*/, auto& value, const auto& array)
                               OSCULATE_INLINE { value = array[k]; },
                           motion, arrays_);
    return motion;
  }

 private:
  template <class Value>
  void admit(ArrayView<const Value>& array, const char* name) {
    array = repeated_if_shared(array);
    if (array.size() == any_number) return;
    if (count_ != any_number && array.size() != count_)
      throw Error(std::string(side_) + "." + name + " has " + std::to_string(array.size()) +
                  " entries, and there are " + std::to_string(count_) + " bodies");
    count_ = array.size();
  }

  [[nodiscard]] OSCULATE_HOST std::size_t body_of(std::size_t query) const {
    return arrays_.index.empty() ? query : arrays_.index[query];
  }
  [[nodiscard]] OSCULATE_HOST std::size_t shape_of(std::size_t body) const {
    return arrays_.shape.empty() ? body : arrays_.shape[body];
  }

  BodyArrays arrays_;
  std::size_t count_ = any_number;  ///< Of the bodies.
  const char* side_;
};

template <class Value, class Given>
OSCULATE_HOST void put_if_wanted(const ArrayView<Value>& array, std::size_t i, Given&& value) {
  if (!array.empty()) array[i] = std::forward<Given>(value);
}

/// A batch of arrays, as `LaneFeeder` takes it.
class ArrayBatch {
 public:
  ArrayBatch(const QueryArrays& queries, const ImpactArrays& results, std::size_t end)
      : bodies_{{{queries.a, end, "a"}, {queries.b, end, "b"}}},
        settings_(repeated_if_shared(queries.settings)),
        results_(results) {
    const auto check = [end](std::size_t size, const char* name) {
      if (size > 0 && size < end)
        throw Error(std::string(name) + " has " + std::to_string(size) + " entries, and the queries need " +
                    std::to_string(end));
    };
    check(settings_.size(), "settings");
    for (const std::size_t size :
         {results.status.size(), results.t_safe.size(), results.t.size(), results.point.size(),
          results.normal.size(), results.depth.size(), results.features.size(), results.before.size(),
          results.after.size(), results.transition.size(), results.order.size(), results.sign.size(),
          results.contacts.size(), results.depth_bound.size(), results.message.size()}) {
      check(size, "an array of the results");
    }
  }

  [[nodiscard]] OSCULATE_HOST bool exists(std::size_t i) const {
    return bodies_[0].exists(i) && bodies_[1].exists(i);
  }
  [[nodiscard]] Impact refusal(std::size_t i) const {
    return detail::refusal(bodies_[bodies_[0].exists(i) ? 1 : 0].fault(i), settings_[i]);
  }
  [[nodiscard]] OSCULATE_HOST const ShapeData* shape(std::size_t i, int body) const {
    return bodies_[body].exists(i) ? &ShapeData::of(bodies_[body].shape(i)) : nullptr;
  }
  [[nodiscard]] OSCULATE_HOST Motion motion(std::size_t i, int body) const { return bodies_[body].motion(i); }
  [[nodiscard]] OSCULATE_HOST const Settings& settings(std::size_t i) const { return settings_[i]; }
  [[nodiscard]] Query query(std::size_t i) const {
    const auto body = [&](int side) {
      return Body{ShapeData::borrow(bodies_[side].shape(i)), motion(i, side)};
    };
    return {body(0), body(1), settings_[i]};
  }

  // The processor follows arrays that are read in order by itself, and a broad phase has just read the
  // bodies.
  static void prefetch_query(std::size_t /*i*/) {}
  static void prefetch_result(std::size_t /*i*/) {}

  OSCULATE_HOST void write_miss(std::size_t i, double end) const {
    put_if_wanted(results_.status, i, Status::miss);
    put_if_wanted(results_.t_safe, i, end);
    put_if_wanted(results_.depth_bound, i, std::nullopt);
  }

  OSCULATE_HOST void write_verdict(std::size_t i, const ShapePair& shapes, const Verdict& verdict) const {
    put_if_wanted(results_.status, i, verdict.outcome == Outcome::hit ? Status::hit : Status::overlap);
    put_if_wanted(results_.t_safe, i, verdict.safe);
    put_if_wanted(results_.normal, i, verdict.normal);
    if (verdict.outcome == Outcome::overlap) return put_if_wanted(results_.depth, i, verdict.depth);
    write_labels(i, labels_of(verdict));
    put_if_wanted(results_.t, i, Interval{verdict.lo, verdict.hi});
    put_if_wanted(results_.point, i, point_of(verdict));
    put_if_wanted(results_.depth_bound, i, std::nullopt);
    if (!results_.contacts.empty()) write_contacts(*shapes[0], *shapes[1], verdict, results_.contacts[i]);
  }

  void write(std::size_t i, Impact impact) const {
    put_if_wanted(results_.status, i, impact.status);
    put_if_wanted(results_.t_safe, i, impact.t_safe);
    if (impact.status == Status::error) {
      put_if_wanted(results_.t, i, impact.t);
      return put_if_wanted(results_.message, i, std::move(impact.message));
    }
    if (impact.status != Status::miss) put_if_wanted(results_.normal, i, impact.normal);
    if (impact.status == Status::overlap) return put_if_wanted(results_.depth, i, impact.depth);
    put_if_wanted(results_.depth_bound, i, impact.depth_bound);
    if (impact.status == Status::miss) return;
    write_labels(i, impact);
    put_if_wanted(results_.t, i, impact.t);
    put_if_wanted(results_.point, i, impact.point);
    put_if_wanted(results_.contacts, i, std::move(impact.contacts));
  }

 private:
  template <class Labelled>
  OSCULATE_HOST void write_labels(std::size_t i, const Labelled& touch) const {
    put_if_wanted(results_.features, i, touch.features);
    put_if_wanted(results_.before, i, touch.before);
    put_if_wanted(results_.after, i, touch.after);
    put_if_wanted(results_.transition, i, touch.transition);
    put_if_wanted(results_.order, i, touch.order);
    put_if_wanted(results_.sign, i, touch.sign);
  }

  std::array<CheckedBodies, 2> bodies_;
  ArrayView<const Settings> settings_;
  ImpactArrays results_;
};

/// The SIMD lanes read the arrays themselves. For the other back ends, the queries are converted to structs.
class ArrayWorkload final : public Workload {
 public:
  ArrayWorkload(const ArrayBatch& batch, std::size_t first, std::size_t count)
      : Workload({count, longest_rigid_range}), batch_(batch), first_(first) {}

  [[nodiscard]] BatchStats answer_on_cpu(std::size_t begin, std::size_t end,
                                         const BatchOptions& options) const override {
    if (runs_across_lanes(options)) return LaneFeeder(batch_, first_ + begin, first_ + end).run();
    return answer_as_structs(begin, end, longest_rigid_range, [&](auto queries, auto results) {
      return answer_in_turn(queries, results, options);
    });
  }

  [[nodiscard]] BatchStats answer_on_device(device::Batcher& batcher) const override {
    constexpr std::size_t enough_to_overlap_copies = std::size_t{1} << 20U;
    return answer_as_structs(0, traits().size, enough_to_overlap_copies, [&](auto queries, auto results) {
      return device::solve_on_device(batcher, queries, results);
    });
  }

 private:
  // A query that does not exist is asked with a reversed window, so that it counts as refused. It then gets
  // its own message.
  template <class Answer>
  [[nodiscard]] BatchStats answer_as_structs(std::size_t begin, std::size_t end, std::size_t longest,
                                             const Answer& answer) const {
    BatchStats stats;
    answer_in_pieces<Query, Impact>(
        first_ + begin, first_ + end, longest,
        [this](std::size_t i, Query& query) {
          query = batch_.exists(i) ? batch_.query(i) : Query{.settings = {.window = {1, 0}}};
        },
        [&](std::span<const Query> queries, std::span<Impact> results) {
          stats = sum(stats, answer(queries, results));
        },
        [this](std::size_t i, Impact& impact) {
          batch_.write(i, batch_.exists(i) ? std::move(impact) : batch_.refusal(i));
        });
    return stats;
  }

  const ArrayBatch& batch_;
  std::size_t first_;
};

}  // namespace
}  // namespace detail

BatchStats solve_batch(const QueryArrays& queries, const ImpactArrays& results, const BatchOptions& options) {
  using namespace detail;
  if (!queries.count) throw Error("the count of queries is not set");
  if (queries.count == 0U) return {};
  if (*queries.count > any_number - queries.first) throw Error("the range of queries overflows");
  const ArrayBatch batch(queries, results, queries.first + *queries.count);
  return schedule(ArrayWorkload(batch, queries.first, *queries.count), options);
}

}  // namespace osculate
