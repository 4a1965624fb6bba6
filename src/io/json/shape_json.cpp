#include "io/json/shape_json.hpp"

#include <osculate/limits.hpp>

#include <utility>

namespace osculate::io {
namespace {

template <class Vector>
std::vector<Vector> read_points(Field& field) {
  // The points are read into a reused buffer and then copied, so that the part has no spare capacity.
  thread_local std::vector<Vector> points;
  points.clear();
  // In space the points may turn out to be a mesh's. If they are not, the shape applies the lower limit.
  constexpr std::size_t most = std::is_same_v<Vector, Vec3> ? 3 * limits::triangles : limits::vertices;
  for_each_item(field, "a list of points", [&](Field& item) {
    if (*item.index == most) field.refuse(fmt::format("more than the limit of {} vertices", most));
    read_value(item, points.emplace_back());
  });
  return points.size() > 1024 ? std::exchange(points, {}) : std::vector(points);
}

std::vector<Vec3> read_box(Field& field) {
  try {
    return space::box_vertices(read_triple(field));
  } catch (const Error& error) {
    field.refuse(error.what());
  }
}

std::vector<space::Triangle> read_triangles(Field& field) {
  std::vector<space::Triangle> triangles;
  for_each_item(field, "a list of triangles", [&](Field& item) {
    if (*item.index == limits::triangles)
      field.refuse(fmt::format("more than the limit of {} triangles", limits::triangles));
    space::Triangle& triangle = triangles.emplace_back();
    std::size_t count = 0;
    for_each_item(item, "three indices", [&](Field& index) {
      if (count == 3) item.refuse("a triangle needs three indices");
      triangle[count++] = static_cast<std::uint32_t>(read_whole(index, 0, 3 * limits::triangles));
    });
    if (count < 3) item.refuse("a triangle needs three indices");
  });
  if (triangles.empty()) field.refuse("a mesh needs at least one triangle");
  return triangles;
}

space::HalfSpace read_half_space(Field& field) {
  space::HalfSpace half_space;
  Keys keys{"normal", "offset"};
  keys.read_members(field, [&](Field& member) {
    if (member.key == "normal") half_space.normal = read_triple(member);
    if (member.key == "offset") half_space.offset = read_number(member);
  });
  keys.require(field, {"normal"});
  return half_space;
}

Keys part_keys(Plane /*in*/) { return {"vertices", "radius", "half_plane"}; }
Keys part_keys(Space /*in*/) {
  return {"vertices", "box", "half_space", "radius", "triangles", "solid", "mesh", "scale", "convex"};
}

/// Returns false if the member's key is not about a mesh file.
bool read_file_member(Field& member, std::optional<MeshSource>& file) {
  if (member.key != "mesh" && member.key != "scale" && member.key != "convex") return false;
  MeshSource& source = file ? *file : file.emplace();
  if (member.key == "scale") source.scale = read_number(member);
  if (member.key == "convex") source.is_convex = read_boolean(member);
  if (member.key == "mesh") {
    source.path = read_string(member);
    if (source.path.empty() || source.path.find('\0') != std::string::npos)
      member.refuse("this is not the name of a file");
  }
  return true;
}

/// Reads a member that only one dimension has. Returns false if its key is not one of those.
bool read_own_member(Field& member, Part& part) {
  if (member.key != "half_plane") return false;
  part.half_plane = read_boolean(member);
  return true;
}

bool read_own_member(Field& member, PartSource& part) {
  if (member.key == "box") {
    part.vertices = read_box(member);
  } else if (member.key == "half_space") {
    part.half_space = read_half_space(member);
  } else if (member.key == "triangles") {
    part.triangles = read_triangles(member);
  } else if (member.key == "solid") {
    part.solid = read_boolean(member);
  } else {
    return read_file_member(member, part.file);
  }
  return true;
}

/// Refuses an object that does not describe exactly one part.
void require_one_part(const Part& /*part*/, const Field& field, const Keys& keys) {
  keys.require(field, {"vertices"});
}

void require_one_part(const PartSource& part, const Field& field, const Keys& keys) {
  keys.exclude(field, "vertices", {"box", "half_space"});
  keys.exclude(field, "box", {"half_space", "triangles"});
  keys.exclude(field, "mesh", {"vertices", "triangles", "box", "half_space"});
  if (!keys.has("vertices") && !keys.has("box") && !keys.has("half_space") && !keys.has("mesh"))
    field.refuse(R"("vertices", "box", "half_space" or "mesh" is missing)");
  if (part.file && !keys.has("mesh"))
    field.refuse(fmt::format(R"("{}" needs "mesh")", keys.has("scale") ? "scale" : "convex"));
  if (part.solid && !keys.has("triangles") && !keys.has("mesh"))
    field.refuse(R"("solid" needs "triangles" or "mesh")");
  if (part.solid && !*part.solid && part.file && part.file->is_convex)
    field.refuse(R"(a convex hull is solid, so "solid" cannot be false beside "convex")");
}

/// Returns false if the member's key is not one of a part's.
template <class In>
bool read_part_member(Field& member, GivenPart<In>& part) {
  if (member.key == "vertices") {
    part.vertices = read_points<typename In::Vector>(member);
  } else if (member.key == "radius") {
    part.radius = read_number(member);
  } else {
    return read_own_member(member, part);
  }
  return true;
}

template <class In>
std::vector<GivenPart<In>> read_parts(Field& field) {
  std::vector<GivenPart<In>> parts;
  for_each_item(field, "a list of shapes", [&](Field& item) {
    if (*item.index == limits::vertices)
      field.refuse(fmt::format("more than the limit of {} vertices", limits::vertices));
    Keys keys = part_keys(In());
    auto& part = parts.emplace_back();
    keys.read_members(item, [&](Field& member) { read_part_member<In>(member, part); });
    require_one_part(part, item, keys);
  });
  return parts;
}

}  // namespace

template <class In>
bool ShapeMembers<In>::read(Field& member) {
  if (member.key != "parts") return read_part_member<In>(member, only_);
  parts_ = read_parts<In>(member);
  return true;
}

template <class In>
bool ShapeMembers<In>::names_a_file() const {
  if constexpr (std::is_same_v<In, Space>) {
    return only_.file ||
           std::ranges::any_of(parts_, [](const PartSource& part) { return part.file.has_value(); });
  } else {
    return false;
  }
}

template <class In>
void ShapeMembers<In>::finish(const Field& body, const Keys& keys) {
  keys.exclude(body, "parts",
               {"vertices", "radius", "half_plane", "box", "half_space", "triangles", "solid", "mesh",
                "scale", "convex"});
  if (keys.has("parts")) return;
  require_one_part(only_, body, keys);
  parts_.push_back(std::move(only_));
}

template <class In>
std::vector<typename In::Part> ShapeMembers<In>::parts(const Field& body, const Keys& keys) && {
  finish(body, keys);
  if constexpr (std::is_same_v<In, Space>) {
    return {std::make_move_iterator(parts_.begin()), std::make_move_iterator(parts_.end())};
  } else {
    return std::move(parts_);
  }
}

template <class In>
typename In::Shape ShapeMembers<In>::shape(const Field& body, const Keys& keys) && {
  try {
    if constexpr (std::is_same_v<In, Space>) {
      if (names_a_file()) {
        finish(body, keys);
        if (meshes_ == nullptr)
          body.refuse(R"(only the command reads mesh files; give "vertices" and "triangles")");
        return meshes_->shape(parts_);
      }
    }
    return typename In::Shape(std::move(*this).parts(body, keys));
  } catch (const Error& error) {
    body.refuse(error.what());
  }
}

template class ShapeMembers<Plane>;
template class ShapeMembers<Space>;

}  // namespace osculate::io
