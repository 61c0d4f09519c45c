// The problems that a check has met, and what it would take to mend them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "board/record_audit.h"
#include "ladder/maintenance.h"

namespace ladder::detail {

// Keeps the first lines and counts the rest.
class ReportLines {
 public:
  explicit ReportLines(std::size_t most = kMaxReportLines) : most_(most) {}

  void Add(std::string line) {
    if (++count_ <= most_) lines_.push_back(std::move(line));
  }
  void Add(const ReportLines& other) {
    for (const std::string& line : other.lines_) Add(line);
    count_ += other.count_ - other.lines_.size();
  }
  bool empty() const { return count_ == 0; }

  std::vector<std::string> Lines() const {
    std::vector<std::string> lines = lines_;
    if (count_ > most_) lines.back() = "and " + std::to_string(count_ - most_ + 1) + " more";
    return lines;
  }

 private:
  std::size_t most_;
  uint64_t count_ = 0;
  std::vector<std::string> lines_;
};

// About one board. Its lines are few, so that one ruined board does not hide the others.
class Findings {
 public:
  void Add(Remedy remedy, std::string problem) {
    // The first of each kind decides what can be done, so it must not be crowded out.
    if (remedy > remedy_) gravest_ = problem;
    remedy_ = std::max(remedy_, remedy);
    lines_.Add(std::move(problem));
  }

  // Notes the damage that stops a step, and says whether the step ran to its end.
  template <typename Step>
  bool Attempt(Remedy remedy, std::string_view subject, const Step& step) {
    const Status status = Guard(step);
    if (status.code() != Code::kDamaged) {
      Check(status);
      return true;
    }
    Add(remedy, std::string(subject) + ": " + status.message());
    return false;
  }

  Remedy remedy() const { return remedy_; }
  const std::string& gravest() const { return gravest_; }
  std::vector<std::string> Lines() const { return lines_.Lines(); }

 private:
  static constexpr std::size_t kMostLines = 20;

  Remedy remedy_ = Remedy::kNone;
  std::string gravest_;
  ReportLines lines_{kMostLines};
};

// What a repair has to tell, gathered across its steps.
struct RepairNotes {
  ReportLines problems;
  ReportLines dropped;
  ReportLines remaining;
  uint64_t rebuilt_boards = 0;
};

// "1 key" or "2 keys".
inline std::string Counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace ladder::detail
