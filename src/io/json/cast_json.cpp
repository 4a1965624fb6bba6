#include "io/json/cast_json.hpp"

#include "io/json/body_json.hpp"
#include "io/json/query_dimension.hpp"

namespace osculate::io {
namespace {

/// Those after the first three belong to `simulate`, and are ignored.
constexpr std::array<std::string_view, 14> scene_body_keys{
    "name",     "category",    "one_way", "fixed",  "density",       "mass", "inertia",
    "friction", "restitution", "force",   "torque", "surface_speed", "mask", "sensor"};

template <class In>
void add_scene_body(Field& field, MeshCache* meshes, NamedScene<In>& named) {
  BasicCollisionBody<In> body;
  std::string& name = named.names.emplace_back();
  const auto read_more = [&](Field& member) {
    if (member.key == "name") name = json_string(read_string(member));
    if (member.key == "category") body.category = read_bits(member);
    if (member.key != "one_way") return;
    read_value(member, body.one_way);
    if (body.one_way == typename In::Vector{}) member.refuse("the direction is zero");
  };
  auto [shape, motion] = read_body<In>(field, meshes, {.more_keys = scene_body_keys, .read_more = read_more});
  body.shape = std::move(shape);
  body.motion = motion;
  try {
    named.scene.add(std::move(body));
  } catch (const Error& error) {
    field.refuse(error.what());
  }
}

template <class In>
void read_scene_in(const Record& record, NamedScene<In>& named) {
  RecordInfo info;
  read_record(record, info, [&](Field& root) {
    Keys keys{"name", "gravity", "duration", "bodies", "joints", "max_penetration", "max_step"};
    keys.read_members(root, [&](Field& member) {
      if (member.key == "bodies")
        for_each_item(member, "a list of bodies",
                      [&](Field& item) { add_scene_body(item, record.meshes, named); });
    });
    keys.require(root, {"bodies"});
  });
  info.throw_if_refused();
  named.scene.rebuild_index();
}

template <class In>
void read_walking_member(Field& member, BasicMoveSettings<In>& slide) {
  if (member.key == "up") read_value(member, slide.up);
  if (member.key == "max_slope") slide.max_slope = read_number(member);
  if (member.key == "step_height") slide.step_height = read_number(member);
  if (member.key == "snap_distance") slide.snap_distance = read_number(member);
}

template <class In>
void read_cast_members(Field& root, MeshCache* meshes, RecordInfo& info, ParsedCast<In>& parsed) {
  Keys keys{"id",  "body",  "window",        "separation", "first",     "tolerance",   "slop",         "mask",
            "all", "slide", "max_precision", "up",         "max_slope", "step_height", "snap_distance"};
  BasicCast<In>& cast = parsed.cast;
  BasicMoveSettings<In> slide;
  bool slides = false;
  keys.read_members(root, [&](Field& member) {
    if (member.key == "id") info.id = compact_json(member);
    if (member.key == "body") cast.body = read_body<In>(member, meshes);
    if (member.key == "mask") cast.filter.mask = read_bits(member);
    if (member.key == "all") parsed.wants_all = read_boolean(member);
    if (member.key == "slide") slides = read_boolean(member);
    read_settings_member(member, cast.settings);
    read_walking_member(member, slide);
  });
  keys.require(root, {"body"});
  for (const std::string_view key : {"max_slope", "step_height", "snap_distance"}) {
    if (keys.has(key)) keys.require(root, {"up"});
  }
  if (keys.has("up") && !slides) root.refuse(R"("up" needs "slide": true)");
  if (!slides) return;
  slide.window = cast.settings.window;
  slide.slop = cast.settings.slop;
  slide.separation = cast.settings.separation;
  slide.filter = cast.filter;
  parsed.slide = slide;
}

}  // namespace

bool CastScene::is_in_space(const Record& record) const {
  return in<Plane>().names.empty() && (!in<Space>().names.empty() || survey_dimension(record).is_in_space);
}

CastScene read_cast_scene(const Record& record) {
  const DimensionSurvey survey = survey_dimension(record);
  if (survey.refusal) survey.refusal->throw_if_refused();
  CastScene scene;
  survey.is_in_space ? read_scene_in(record, std::get<1>(scene.scenes))
                     : read_scene_in(record, std::get<0>(scene.scenes));
  release_parser();
  return scene;
}

template <class In>
RecordInfo read_cast(const Record& record, const Settings& defaults, ParsedCast<In>& parsed) {
  RecordInfo info;
  parsed.cast.settings = defaults;
  read_record(record, info, [&](Field& root) { read_cast_members(root, record.meshes, info, parsed); });
  if (info.error.empty()) return info;
  constexpr bool is_in_space = std::is_same_v<In, Space>;
  if (const DimensionSurvey survey = survey_dimension(record);
      survey.is_known && survey.is_in_space != is_in_space) {
    info.error = info.message(is_in_space ? "the body is in the plane, and the scene is in space"
                                          : "the body is in space, and the scene is in the plane");
  }
  return info;
}

template RecordInfo read_cast(const Record&, const Settings&, ParsedCast<Plane>&);
template RecordInfo read_cast(const Record&, const Settings&, ParsedCast<Space>&);

}  // namespace osculate::io
