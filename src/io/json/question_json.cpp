#include "io/json/question_json.hpp"

#include "io/json/json_fields.hpp"

namespace osculate::io {
namespace {

void read_question_member(Field& member, Question& question) {
  if (member.key == "id") question.id = echo(member);
  if (member.key == "tolerance") question.settings.tolerance = read_number(member);
  if (member.key == "max_precision")
    question.settings.max_precision = read_whole(member, 53, limits::precision);
  if (member.key == "interval") {
    const Vec2 ends = read_pair(member);
    question.interval = {ends.x, ends.y};
  }
  if (member.key != "expression") return;
  question.text = read_string(member);
  try {
    question.function = Expression::parse(question.text);
  } catch (const Error& error) {
    member.refuse(error.what());
  }
}

}  // namespace

Question read_question(const Record& record, const RootSettings& defaults) {
  Question question;
  question.settings = defaults;
  read_record(record, question, [&question](Field& root) {
    Keys keys{"id", "expression", "interval", "tolerance", "max_precision"};
    keys.read_members(root, [&question](Field& member) { read_question_member(member, question); });
    keys.require(root, {"expression", "interval"});
  });
  return question;
}

}  // namespace osculate::io
