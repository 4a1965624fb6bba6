#include "io/text/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace osculate::io {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::size_t longest_opening = 32;

/// Digits, signs and points make up most of a file, so runs of them are skipped in one go.
constexpr auto is_numeric = [](char c) { return c >= '-' && c <= '9'; };

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\x1A'; }

}  // namespace

void RecordSplitter::feed(std::string_view text) {
  const bool holding = mode_ == Mode::record || mode_ == Mode::after_record;
  const std::size_t used = holding ? start_ : at_;
  buffer_.erase(0, used);
  at_ -= used;
  if (holding) start_ = 0;
  if (mode_ == Mode::after_record) end_ -= used;
  buffer_ += text;
}

std::optional<Record> RecordSplitter::next() {
  for (needs_input_ = false; !needs_input_;) {
    std::optional<Record> record;
    switch (mode_) {
      case Mode::between: record = scan_between(); break;
      case Mode::record: record = scan_record(); break;
      case Mode::after_record: record = scan_after_record(); break;
      case Mode::rest_of_line: skip_rest_of_line(); break;
      case Mode::rest_of_record: skip_rest_of_record(); break;
    }
    if (record) return record;
  }
  return std::nullopt;
}

void RecordSplitter::new_line() {
  ++line_;
  indent_ = 0;
  line_is_blank_ = true;
}

std::optional<Record> RecordSplitter::scan_between() {
  for (; at_ < buffer_.size(); ++at_) {
    const char c = buffer_[at_];
    if (c == '\n') {
      new_line();
    } else if (is_blank(c)) {
      indent_ += line_is_blank_ ? 1 : 0;
    } else if (c == byte_order_mark[0] && ends_within(byte_order_mark.size())) {
      break;
    } else if (buffer_.compare(at_, byte_order_mark.size(), byte_order_mark) == 0) {
      at_ += byte_order_mark.size() - 1;
    } else if (c == ',' || c == (array_line_ == 0 ? '[' : ']')) {
      if (c != ',') array_line_ = c == '[' ? line_ : 0;
      line_is_blank_ = false;
    } else {
      start_ = at_;
      start_line_ = line_;
      start_indent_ = indent_;
      line_is_blank_ = false;
      last_ = ':';
      opens_alone_ = c == '{';
      open_.clear();
      in_string_ = false;
      mode_ = Mode::record;
      return std::nullopt;
    }
  }
  needs_input_ = true;
  if (!finished_ || array_line_ == 0) return std::nullopt;
  return Record{++count_,
                std::exchange(array_line_, 0),
                {},
                "the array that starts here is not closed: is the file cut off?"};
}

std::optional<Record> RecordSplitter::scan_record() {
  if (at_ == start_ && buffer_[at_] != '{') return refuse("expected a record, which is a JSON object");
  const std::size_t stop = std::min(buffer_.size(), start_ + most_record_bytes);
  while (at_ < stop && mode_ == Mode::record) {
    const char c = buffer_[at_];
    if (in_string_) {
      if (c == '\n') return refuse(fmt::format("a string on line {} is not closed", line_));
      if (c == '\\' && ends_within(2)) break;
      in_string_ = c != '"';
      at_ += c == '\\' && at_ + 1 < buffer_.size() && buffer_[at_ + 1] != '\n' ? 2 : 1;
    } else if (is_numeric(c)) {
      at_ = std::find_if_not(&buffer_[at_], &buffer_[stop], is_numeric) - buffer_.data();
      last_ = c;
    } else if (std::optional<Record> broken = take_structure(c)) {
      return broken;
    }
  }
  if (mode_ != Mode::record) return std::nullopt;
  if (at_ >= start_ + most_record_bytes) {
    return refuse(fmt::format("the record is longer than the limit of {} MiB", most_record_bytes >> 20U));
  }
  if (finished_) return refuse("the record is cut off: its brackets are not closed");
  needs_input_ = true;
  return std::nullopt;
}

std::optional<Record> RecordSplitter::take_structure(char c) {
  if (c == '\n') new_line();
  if (c == '\n' || is_blank(c)) {
    indent_ += c != '\n' && line_is_blank_ ? 1 : 0;
    ++at_;
    return std::nullopt;
  }
  if (line_ == start_line_ && at_ != start_) opens_alone_ = false;
  if (c == '{' && last_ != ':' && (open_.back() != '[' || (last_ != '[' && last_ != ','))) {
    return refuse(line_is_blank_ ? "the record is cut off: its brackets are not closed"
                                 : "invalid JSON: a bracket, colon or quote is missing before a '{'");
  }
  if (c == '{' || c == '[') {
    if (open_.size() == most_nesting)
      return refuse(fmt::format("the record is nested deeper than the limit of {}", most_nesting));
    open_ += c;
  } else if (c == '}' || c == ']') {
    if (open_.back() != (c == '}' ? '{' : '['))
      return refuse(fmt::format("a '{}' on line {} does not match its bracket", c, line_));
    open_.pop_back();
  }
  in_string_ = c == '"';
  line_is_blank_ = false;
  last_ = c;
  end_ = ++at_;
  if (open_.empty()) mode_ = Mode::after_record;
  return std::nullopt;
}

// Text after the closing brace shows that the brace came too early, so the record must not be answered. A
// line that is a whole record, with no comma after it, is answered without waiting for the next.
std::optional<Record> RecordSplitter::scan_after_record() {
  for (; at_ < buffer_.size() && at_ - start_ <= most_record_bytes; ++at_) {
    const char c = buffer_[at_];
    if (c == '\n' && (last_ == ',' || array_line_ != 0)) {
      new_line();
    } else if (c == ',') {
      last_ = c;
    } else if (is_blank(c)) {
      indent_ += line_is_blank_ ? 1 : 0;
    } else {
      break;
    }
  }
  if (ends_within(1)) {
    needs_input_ = true;
    return std::nullopt;
  }
  const char c = at_ < buffer_.size() ? buffer_[at_] : '\n';
  const bool follows = c == '\n' || c == '{' || c == byte_order_mark[0] || is_blank(c) || c == ',';
  const bool next_item = array_line_ != 0 && (c == ']' || last_ == ',');
  if (c == '"' || c == '}' || !(follows || next_item || line_is_blank_)) {
    return refuse(fmt::format("there is text after the record's closing brace, on line {}", line_));
  }
  good_opening_ = opening();
  mode_ = Mode::between;
  return Record{++count_, start_line_, take_text(), {}};
}

std::string RecordSplitter::take_text() {
  const std::size_t size = end_ - start_;
  std::string text;
  if (size < long_record_bytes || size < buffer_.size() / 2) {
    text.reserve(size + record_padding);
    text.assign(buffer_, start_, size);
    return text;
  }
  // A long record takes the buffer with it, so that its text is not in memory twice.
  text = std::exchange(buffer_, buffer_.substr(at_));
  at_ = 0;
  text.resize(end_);
  text.erase(0, start_);
  text.reserve(size + record_padding);
  return text;
}

std::string RecordSplitter::opening() const {
  const std::string_view head =
      std::string_view(buffer_).substr(start_, std::min(longest_opening, at_ - start_));
  const std::size_t colon = head.find(':');
  return head.starts_with('{') && colon != std::string_view::npos ? std::string(head.substr(0, colon + 1))
                                                                  : "";
}

Record RecordSplitter::refuse(std::string fault) {
  broken_opening_ = opening();
  at_ = start_ + 1;
  line_ = start_line_;
  mode_ = Mode::rest_of_line;
  return {++count_, start_line_, {}, std::move(fault)};
}

// Whether a record starts here. An array may be all on one line, so line breaks cannot tell. The next record
// is taken to be an object with the same first key as the broken record or the last good one.
bool RecordSplitter::opens_a_record() const {
  if (good_opening_.empty() && broken_opening_.empty()) return last_ == ',';
  const auto is_here = [this](const std::string& text) {
    return !text.empty() && buffer_.compare(at_, text.size(), text) == 0;
  };
  return is_here(good_opening_) || is_here(broken_opening_);
}

void RecordSplitter::skip_rest_of_line() {
  for (; at_ < buffer_.size() && buffer_[at_] != '\n'; ++at_) {
    const char c = buffer_[at_];
    if (c == '{' && array_line_ != 0) {
      const auto may_become = [this](const std::string& text) {
        return ends_within(text.size()) && text.starts_with(std::string_view(buffer_).substr(at_));
      };
      if (may_become(good_opening_) || may_become(broken_opening_)) break;
      if (opens_a_record()) {
        mode_ = Mode::between;
        return;
      }
    }
    if (!is_blank(c)) last_ = c;
  }
  needs_input_ = at_ == buffer_.size() || buffer_[at_] != '\n';
  // An array that is all on one line ends with that line. One that is cut off by the end of the file needs no
  // second error.
  const bool goes_on = last_ == ',' || (last_ != ']' && (opens_alone_ || !broken_opening_.empty()));
  if (needs_input_ ? finished_ : array_line_ == line_ && !goes_on) array_line_ = 0;
  if (needs_input_) return;
  ++at_;
  new_line();
  mode_ = Mode::rest_of_record;
}

// The rest of a broken record is indented further than its start, or begins with a key or a closing brace.
void RecordSplitter::skip_rest_of_record() {
  for (; at_ < buffer_.size(); ++at_) {
    const char c = buffer_[at_];
    const bool outer = indent_ <= start_indent_;
    if (is_blank(c)) {
      indent_ += line_is_blank_ ? 1 : 0;
    } else if (outer && (c == '}' || c == ',')) {
      line_is_blank_ = false;
    } else {
      const bool resumes = c == '{' ? outer || !opens_alone_ : outer && c != '"' && c != '\n';
      mode_ = resumes ? Mode::between : Mode::rest_of_line;
      return;
    }
  }
  needs_input_ = true;
}

std::optional<Record> first_record(std::string_view text) {
  RecordSplitter splitter;
  splitter.feed(text);
  splitter.finish();
  return splitter.next();
}

}  // namespace osculate::io
