#include <osculate/trace.hpp>

#include <array>

namespace osculate {
namespace {

template <class Enum, std::size_t count>
std::string_view look_up(Enum value, const std::array<const char*, count>& names) {
  const auto i = static_cast<std::size_t>(value);
  return i < count ? names[i] : "";
}

}  // namespace

std::string_view name(State state) noexcept {
  return look_up(state, std::array{"apart", "touching", "penetrating"});
}

std::string_view name(Features features) noexcept {
  return look_up(features, std::array{"vertex-vertex", "vertex-edge", "edge-edge"});
}

std::string_view name(Transition transition) noexcept {
  return look_up(transition,
                 std::array{"resting", "glancing-outside", "glancing-inside", "entering", "exiting"});
}

std::string_view name(Status status) noexcept {
  return look_up(status, std::array{"miss", "hit", "overlap", "error"});
}

std::string_view name(Stage stage) noexcept {
  return look_up(stage, std::array{"filter", "spectral", "precise"});
}

std::string_view name(PieceTrace::Outcome outcome) noexcept {
  return look_up(outcome, std::array{"excluded", "monotone", "split", "undecided"});
}

std::string_view name(SearchTrace::Measure measure) noexcept {
  return look_up(measure, std::array{"height", "along-edge", "squared-distance"});
}

}  // namespace osculate
