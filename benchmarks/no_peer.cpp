// Checked alone, since it takes the place of box2d_peer.cpp.

#include "peer.hpp"

namespace osculate::benchmark {

std::optional<Peer> make_peer(std::span<const Query> /*queries*/) { return std::nullopt; }

}  // namespace osculate::benchmark
