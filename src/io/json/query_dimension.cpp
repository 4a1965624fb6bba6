#include "io/json/query_dimension.hpp"

#include "io/json/json_fields.hpp"

namespace osculate::io {
namespace {

bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

class DimensionSurveyor {
 public:
  void visit_query(Field& root) {
    for_each_member(root, [this](Field& member) {
      if (is_among(member.key, {"a", "b", "body", "bodies"})) visit(member);
    });
  }

  [[nodiscard]] DimensionSurvey result(RecordInfo info) const {
    return {is_in_space_, !first_path_.empty(), has_refused_ ? std::optional(std::move(info)) : std::nullopt};
  }

 private:
  template <class Visit>
  static void for_each_member(Field& field, Visit visit_one) {
    if (field.token != "{") return;
    for (json::field member : field.value.get_object()) {
      const std::string_view key = member.unescaped_key();
      Field child{member.value(), key, &field};
      visit_one(child);
    }
  }

  static std::size_t length_of(Field& field) {
    return field.token == "[" ? field.value.count_elements().value() : 0;
  }

  /// A body, a part or a pose, or a list of them.
  void visit(Field& field) {
    if (field.token == "[") {
      for_each_item(field, "a list", [this](Field& item) { visit(item); });
    } else {
      for_each_member(field, [this](Field& member) { visit_member(member); });
    }
  }

  void visit_member(Field& member) {
    const std::string_view key = member.key;
    if (is_among(key, {"parts", "from", "to"})) {
      visit(member);
    } else if (key == "vertices" && member.token == "[") {
      for_each_item(member, "a list", [this](Field& item) { visit_point(item); });
    } else if (is_among(key, {"position", "velocity", "acceleration", "centre", "one_way"})) {
      visit_point(member);
    } else if (is_among(key, {"angle", "half_plane"})) {
      note(member, false, "this key is for the plane");
    } else if (is_among(key, {"orientation", "box", "half_space", "triangles", "mesh"})) {
      // The options of a mesh, such as "scale", are common words. In the plane they stay unknown keys.
      note(member, true, "this key is for space");
    } else if (key == "angular_velocity") {
      visit_spin(member);
    }
  }

  void visit_point(Field& field) {
    const std::size_t length = length_of(field);
    if (length == 2) note(field, false, "expected three numbers, found 2");
    if (length == 3) note(field, true, "expected two numbers, found 3");
  }

  void visit_spin(Field& field) {
    if (field.value.type().value() == json::json_type::number) {
      note(field, false, "expected three numbers, found 1");
    } else if (length_of(field) == 3) {
      note(field, true, "expected one number, found 3");
    }
  }

  /// Notes a field that belongs to one dimension. `fault` says what is wrong with it in the other.
  void note(const Field& field, bool is_in_space, std::string_view fault) {
    if (first_path_.empty()) {
      first_path_ = field.path();
      is_in_space_ = is_in_space;
    } else if (is_in_space != is_in_space_) {
      refuse({field.token.data(),
              fmt::format("{}: {}; {} is in {}, and a query cannot mix dimensions", field.path(), fault,
                          first_path_, is_in_space_ ? "space" : "the plane")});
    }
  }

  [[noreturn]] void refuse(const RecordError& fault) {
    has_refused_ = true;
    throw RecordError(fault);
  }

  std::string first_path_;  ///< Of the field that set the dimension.
  bool is_in_space_ = false;
  bool has_refused_ = false;
};

}  // namespace

DimensionSurvey survey_dimension(const Record& record) {
  DimensionSurveyor surveyor;
  RecordInfo info;
  read_record(record, info, [&](Field& root) { surveyor.visit_query(root); });
  return surveyor.result(std::move(info));
}

}  // namespace osculate::io
