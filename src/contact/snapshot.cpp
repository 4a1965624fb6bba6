#include "contact/snapshot.hpp"

#include "numeric/rounding.hpp"

#include <bit>

namespace osculate::detail {
namespace {

/// Snapshots with fewer exact germs than this do not look for equal functions.
constexpr std::size_t few_germs = 64;
constexpr unsigned recent_bits = 8;

/// `to - from`, if that is a vector of doubles. Knuth's two-sum gives the rounding error of each difference.
std::optional<Vec2> exact_difference(Vec2 to, Vec2 from) {
  const Vec2 difference = to - from;
  const Vec2 taken = to - difference;
  const Vec2 error = (to - (difference + taken)) + (taken - from);
  return error == Vec2{} ? std::optional(difference) : std::nullopt;
}

}  // namespace

Snapshot Snapshot::truncated(int highest_order) const {
  Snapshot copy = *this;
  copy.highest_order_ = highest_order;
  return copy;
}

Germ Snapshot::germ(Probe probe) {
  const Germ germ = full_germ(probe);
  return germ.order > highest_order_ ? Germ() : germ;
}

Germ Snapshot::full_germ(Probe probe) {
  if (const int sign = strict_sign(scene_.estimate(probe, passage_)); sign != 0) return {0, sign, 0, {}};
  const std::optional<Signature> signature = germs_.size() < few_germs ? std::nullopt : signature_of(probe);
  if (!signature) return exact_germ(probe);
  std::uint64_t hash = 0;
  for (const double x : *signature)
    hash = (std::rotl(hash, 23) ^ std::bit_cast<std::uint64_t>(x)) * 0x9E3779B97F4A7C15U;
  recent_.resize(std::size_t{1} << recent_bits);
  Recent& recent = recent_[hash >> (64 - recent_bits)];
  if (recent.signature != signature) recent = {signature, exact_germ(probe)};
  return recent.germ;
}

// With equal angles at all times, a vertex's place in the other body's frame is its own coordinates plus a
// path that all vertices share. So a probe along or across a face depends only on the face's vector, the
// vertex's offset from the face, and the clearance. Of the offset, a coordinate that the probe does not
// measure drops out.
auto Snapshot::signature_of(Probe probe) const -> std::optional<Signature> {
  const Motion& a = scene_.body(0).motion;
  const Motion& b = scene_.body(1).motion;
  if (probe.kind == Probe::Kind::corners || a.angle != b.angle || a.angular_velocity != b.angular_velocity)
    return std::nullopt;
  const PiecePair pair = scene_.pieces(probe);
  // The clearance of two thin pieces depends on more than their radii.
  if (scene_.piece(pair, 0).is_thin() && scene_.piece(pair, 1).is_thin()) return std::nullopt;
  const Face& face = scene_.face(probe);
  const std::optional<Vec2> edge = exact_difference(face.to, face.from);
  const std::optional<Vec2> offset = exact_difference(scene_.vertex(probe), face.from);
  if (!edge || !offset) return std::nullopt;
  const Vec2 measured = probe.kind == Probe::Kind::height ? perpendicular(*edge) : *edge;
  return Signature{2.0 * static_cast<int>(probe.kind) + probe.owner,
                   edge->x,
                   edge->y,
                   measured.x == 0 ? 0 : offset->x,
                   measured.y == 0 ? 0 : offset->y,
                   scene_.piece(pair, 0).radius,
                   scene_.piece(pair, 1).radius};
}

Germ Snapshot::exact_germ(Probe probe) {
  const auto [kept, is_new] = germs_.try_emplace(key_of(probe));
  if (is_new) {
    kept->second = scene_.gap(probe).germ(instant_, scene_.budget());
    depth_bound_ = std::max(depth_bound_, kept->second.depth_bound());
  }
  return kept->second;
}

}  // namespace osculate::detail
