#include "io/json/shape_json.hpp"

#include <osculate/limits.hpp>

#include <utility>

namespace osculate::io {
namespace {

/// Returns false if the member's key is not one of a part's.
bool read_part_member(Field& member, Part& part) {
  if (member.key == "vertices") {
    // The vertices are read into a reused buffer and then copied, so that the part has no spare capacity.
    thread_local std::vector<Vec2> vertices;
    vertices.clear();
    for_each_item(member, "a list of points", [&](Field& item) {
      if (*item.index == limits::vertices)
        member.refuse(fmt::format("more than the limit of {} vertices", limits::vertices));
      vertices.push_back(read_pair(item));
    });
    part.vertices = vertices.size() > 1024 ? std::exchange(vertices, {}) : std::vector(vertices);
  } else if (member.key == "radius") {
    part.radius = read_number(member);
  } else if (member.key == "half_plane") {
    part.half_plane = read_boolean(member);
  } else {
    return false;
  }
  return true;
}

std::vector<Part> read_parts(Field& field) {
  std::vector<Part> parts;
  for_each_item(field, "a list of shapes", [&](Field& item) {
    if (*item.index == limits::vertices)
      field.refuse(fmt::format("more than the limit of {} vertices", limits::vertices));
    Keys keys{"vertices", "radius", "half_plane"};
    Part& part = parts.emplace_back();
    keys.read_members(item, [&](Field& member) { read_part_member(member, part); });
    keys.require(item, {"vertices"});
  });
  return parts;
}

}  // namespace

bool ShapeMembers::read(Field& member) {
  if (member.key != "parts") return read_part_member(member, only_);
  parts_ = read_parts(member);
  return true;
}

std::vector<Part> ShapeMembers::parts(const Field& body, const Keys& keys) && {
  keys.exclude(body, "parts", {"vertices", "radius", "half_plane"});
  if (!keys.has("parts")) {
    keys.require(body, {"vertices"});
    parts_.push_back(std::move(only_));
  }
  return std::move(parts_);
}

Shape ShapeMembers::shape(const Field& body, const Keys& keys) && {
  try {
    return Shape(std::move(*this).parts(body, keys));
  } catch (const Error& error) {
    body.refuse(error.what());
  }
}

}  // namespace osculate::io
