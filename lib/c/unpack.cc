#include "c/unpack.h"

#include <algorithm>

namespace ladder::c {

void FailArgument(const std::string& message) { detail::Fail(Code::kInvalidArgument, message); }

void CheckList(const void* items, std::size_t count) {
  if (count > kMaxCommitOperations) {
    FailArgument("a list holds at most " + std::to_string(kMaxCommitOperations) + " items, not " +
                 std::to_string(count));
  }
  if (items == nullptr && count > 0) FailArgument("a list has a count, and null for its items");
}

void CopyRecord(const void* from, void* to, std::size_t own_size) {
  constexpr std::size_t kLargest = 4096;
  const std::size_t size = *static_cast<const std::size_t*>(from);
  if (size == 0 || size % alignof(std::size_t) != 0 || size > kLargest) {
    FailArgument("a struct_size is " + std::to_string(size) + "; set it to the struct's sizeof");
  }
  const std::string_view bytes(static_cast<const char*>(from), size);
  if (bytes.find_first_not_of('\0', own_size) != std::string_view::npos) {
    FailArgument("a struct sets a field that this version of the library lacks");
  }
  bytes.copy(static_cast<char*>(to), own_size);
}

void Convert(const ladder_bytes& from, std::string_view& to) {
  // Above all that any call takes, so that the call's own limit gives the message.
  constexpr std::size_t kLongest = 4 * kMaxCommitBytes;
  if (from.size > kLongest)
    FailArgument("a length of " + std::to_string(from.size) + " bytes is too great");
  if (from.data == nullptr && from.size > 0)
    FailArgument("text has a length, and null for its data");
  to = from.size > 0 ? std::string_view(from.data, from.size) : "";
}

void Convert(const ladder_bytes& from, std::string& to) { to = Unpacked<std::string_view>(from); }

void Convert(const ladder_bytes& from, std::filesystem::path& to) {
  const auto path = Unpacked<std::string_view>(from);
  // The system would take the part before it for the path.
  if (path.find('\0') != std::string_view::npos) FailArgument("a path holds a zero byte");
  to = path;
}

void Convert(const ladder_score& from, Score& to) {
  if (from.size > std::size(from.values)) {
    FailArgument("a score has at most " + std::to_string(kMaxColumns) + " columns, not " +
                 std::to_string(from.size));
  }
  for (std::size_t i = 0; i < from.size; ++i) {
    to.Append(from.is_double[i] ? Value(from.values[i].as_double) : Value(from.values[i].as_int));
  }
}

void Convert(const ladder_score& from, Value& to) {
  if (from.size != 1) FailArgument("a value is a score of one column");
  to = Unpacked<Score>(from)[0];
}

void Convert(ladder_time from, Time& to) { to = Time(std::chrono::milliseconds(from)); }

void Convert(ladder_time from, std::chrono::year_month_day& to) {
  to = std::chrono::floor<std::chrono::days>(Unpacked<Time>(from));
  if (!to.ok() || std::chrono::sys_days(to) != Unpacked<Time>(from))
    FailArgument("a date is given as its midnight in UTC, and " + std::to_string(from) +
                 " ms is none");
}

void Convert(const ladder_clock& from, std::function<Time()>& to) {
  to = [kept = std::make_shared<KeptFunction<ladder_clock>>(from)] {
    ladder_time now = 0;
    if (!kept->Call(&now)) detail::Fail(Code::kCancelled, "the clock failed");
    return Unpacked<Time>(now);
  };
}

HeldTarget::HeldTarget(const ladder_target& target) {
  if (target.handle != nullptr) {
    held_.emplace(target.handle);
  } else {
    Convert(target.name, name_);
  }
}

Target HeldTarget::get() const {
  if (!held_) return name_;
  const auto* board = held_->If<Board>();
  return board != nullptr ? Target(*board) : Target(held_->As<Series>());
}

}  // namespace ladder::c
