#include "io/json/query_json.hpp"

#include "io/json/body_json.hpp"
#include "io/json/query_dimension.hpp"

namespace osculate::io {
namespace {

template <class In>
std::vector<typename In::Body> read_bodies(Field& field, MeshCache* meshes, PendingParts<In>* pending) {
  std::vector<typename In::Body> bodies;
  if (pending != nullptr) {
    const std::size_t count = field.value.count_elements();
    // No body takes fewer characters than this. A longer list than that allows is invalid, and must not
    // reserve more.
    constexpr std::size_t shortest_body = std::is_same_v<In, Plane> ? 20 : 15;
    bodies.reserve(std::min(count, most_record_bytes / shortest_body));
    pending->reserve(bodies.capacity());
  }
  for_each_item(field, "a list",
                [&](Field& item) { bodies.push_back(read_body<In>(item, meshes, {.pending = pending})); });
  return bodies;
}

template <class In>
void read_members(Field& root, RecordInfo& info, ParsedQuery<In>& parsed, MeshCache* meshes,
                  PendingParts<In>* pending) {
  Keys keys{"id", "a", "b", "window", "separation", "first", "tolerance", "slop", "max_precision"};
  keys.read_members(root, [&](Field& member) {
    if (member.key == "id") {
      info.id = compact_json(member);
    } else if (member.key == "b" && member.token == "[") {
      parsed.others = read_bodies<In>(member, meshes, pending);
    } else if (member.key == "a" || member.key == "b") {
      (member.key == "a" ? parsed.query.a : parsed.query.b) = read_body<In>(member, meshes);
    } else {
      read_settings_member(member, parsed.query.settings);
    }
  });
  for (const std::string_view body : {"a", "b"}) {
    if (!keys.has(body)) root.refuse(fmt::format("the body \"{}\" is missing", body));
  }
}

template <class In>
RecordInfo read_whole_record(const Record& record, const Settings& defaults, ParsedQuery<In>& parsed,
                             PendingParts<In>* pending) {
  RecordInfo info;
  parsed.query.settings = defaults;
  parsed.others.reset();
  read_record(record, info, [&](Field& root) { read_members(root, info, parsed, record.meshes, pending); });
  return info;
}

bool is_same_part(const Part& a, const Part& b) {
  return a.vertices == b.vertices && a.radius == b.radius && a.half_plane == b.half_plane;
}

bool is_same_part(const space::Part& a, const space::Part& b) {
  return a.vertices == b.vertices && a.radius == b.radius && !a.half_space && !b.half_space &&
         a.triangles == b.triangles && a.solid == b.solid;
}

/// Reads a long record with less memory. The shapes of a list are made only after the parser's memory is
/// freed, and neighbours with equal parts share one shape.
///
/// Returns nothing if the record has a fault. It must then be read again in the usual way, which finds the
/// first fault and its line.
template <class In>
std::optional<RecordInfo> read_long_record(const Record& record, const Settings& defaults,
                                           ParsedQuery<In>& parsed) {
  PendingParts<In> pending;
  RecordInfo info = read_whole_record(record, defaults, parsed, &pending);
  release_parser();
  if (!info.error.empty()) return std::nullopt;
  try {
    const auto is_same = [](const auto& a, const auto& b) { return is_same_part(a, b); };
    for (std::size_t i = 0; i < pending.size(); ++i) {
      if (!pending[i]) continue;
      auto& bodies = *parsed.others;
      auto parts = std::move(*pending[i]);
      const bool repeats = i > 0 && std::ranges::equal(parts, bodies[i - 1].shape.parts(), is_same);
      bodies[i].shape = repeats ? bodies[i - 1].shape : typename In::Shape(std::move(parts));
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return info;
}

template <class In>
RecordInfo read_query_in(const Record& record, const Settings& defaults, AnyQuery& query) {
  if (!std::holds_alternative<ParsedQuery<In>>(query)) query = ParsedQuery<In>();
  auto& parsed = std::get<ParsedQuery<In>>(query);
  if (record.text.size() >= long_record_bytes) {
    if (std::optional<RecordInfo> info = read_long_record(record, defaults, parsed)) return std::move(*info);
  }
  return read_whole_record<In>(record, defaults, parsed, nullptr);
}

}  // namespace

// Keys come in any order, so the dimension is not known in advance. This tries the one that the thread's last
// record had, and looks further only after a fault. No record is valid in both, so the guess changes no
// result.
RecordInfo read_any_query(const Record& record, const Settings& defaults, AnyQuery& query) {
  thread_local bool is_in_space = false;
  const auto read = [&] {
    return is_in_space ? read_query_in<Space>(record, defaults, query)
                       : read_query_in<Plane>(record, defaults, query);
  };
  RecordInfo info = read();
  if (info.error.empty()) return info;
  DimensionSurvey survey = survey_dimension(record);
  if (survey.is_in_space != is_in_space) {
    is_in_space = survey.is_in_space;
    info = read();
  }
  return survey.refusal ? std::move(*survey.refusal) : std::move(info);
}

QueryRecord read_query(const Record& record, const Settings& defaults, Query& query) {
  AnyQuery any;
  QueryRecord parsed{read_any_query(record, defaults, any), {}};
  if (auto* const in_plane = std::get_if<ParsedQuery<Plane>>(&any)) {
    query = std::move(in_plane->query);
    parsed.others = std::move(in_plane->others);
  } else if (parsed.error.empty()) {
    parsed.error = parsed.message("the query is in space, and this takes only queries in the plane");
  }
  return parsed;
}

}  // namespace osculate::io
