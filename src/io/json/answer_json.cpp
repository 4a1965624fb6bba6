#include "io/json/answer_json.hpp"

#include "io/json/json_fields.hpp"

namespace osculate::io {
namespace {

std::optional<Status> read_status(Field& field) {
  const std::string_view word = read_string(field);
  for (const Status status : {Status::miss, Status::hit, Status::overlap, Status::error}) {
    if (word == name(status)) return status;
  }
  if (word != "unsupported") field.refuse("expected hit, miss, overlap, error or unsupported");
  return std::nullopt;
}

void read_time(Field& field, Answer& answer) {
  answer.is_bracket = field.token == "[";
  if (answer.is_bracket) {
    const Vec2 ends = read_pair(field);
    if (ends.x > ends.y) field.refuse("the bracket is reversed");
    answer.t = {ends.x, ends.y};
  } else {
    answer.t.lo = answer.t.hi = read_number(field);
  }
}

void read_member(Field& member, Answer& answer) {
  if (member.key == "id") answer.id = compact_json(member);
  if (member.key == "status") answer.status = read_status(member);

  if (member.key == "before") answer.before = read_string(member);
  if (member.key == "after") answer.after = read_string(member);
  if (member.key == "transition") answer.transition = read_string(member);
  if (member.key == "order") answer.order = read_whole(member, 0, 1'000'000);
  if (member.key == "sign") answer.sign = read_whole(member, -1, 1);
}

void read_members(Field& root, Answer& answer) {
  bool has_status = false;
  for (json::field field : root.value.get_object()) {
    const std::string_view key = field.unescaped_key();
    Field member{field.value(), key, &root};
    if (member.token == "null") continue;
    has_status = has_status || key == "status";
    read_member(member, answer);
  }
  answer.is_noise = !has_status && !answer.id;
}

void read_hit(Field& root, Answer& answer) {
  for (json::field field : root.value.get_object()) {
    if (std::string_view(field.unescaped_key()) != "t") continue;
    Field member{field.value(), "t", &root};
    return read_time(member, answer);
  }
  root.refuse(R"(a hit needs "t")");
}

}  // namespace

Answer read_answer(std::string_view line) {
  const std::optional<Record> record = first_record(line);
  if (!record) return {};
  Answer answer;
  RecordInfo info;
  read_record(*record, info, [&answer](Field& root) { read_members(root, answer); });
  // Only a hit has a time. For a miss, engines write all sorts of things under "t", so it is not read.
  if (answer.status == Status::hit)
    read_record(*record, info, [&answer](Field& root) { read_hit(root, answer); });
  if (!info.error.empty()) answer.status = Status::error;
  return answer;
}

}  // namespace osculate::io
