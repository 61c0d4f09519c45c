// What a whole column says about its decimal mark and its type. Constant memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "cli/import/numbers.h"

namespace ladder::cli {

class ColumnSurvey {
 public:
  struct Example {
    uint64_t line = 0;
    std::string cell;
  };

  // A row that --where leaves out is not `selected`, but is evidence all the same.
  void Add(std::string_view cell, uint64_t line, bool selected);

  // The mark of the cells that can be read in only one way, if they agree.
  std::optional<Mark> ProvenMark() const;
  // The same for the file's other columns. Lap times have a point even where numbers have a comma.
  std::optional<Mark> MarkProvenForOthers() const {
    return has_time_ && ProvenMark() == Mark::kPoint ? std::nullopt : ProvenMark();
  }
  // The mark to read the column with, or nullopt if ambiguous() could be misread. `nearby` is the
  // mark that the file's other score columns prove.
  std::optional<Mark> SettleMark(char separator, std::optional<ColumnType> stated,
                                 std::optional<Mark> nearby) const;
  // The first selected cell, such as 1.234, whose value depends on the mark.
  const std::optional<Example>& ambiguous() const { return ambiguous_; }

  // Sets the type of `spec` to the plainest that holds the values exactly.
  void InferType(Mark mark, ScoreSpec& spec) const;

 private:
  // The cells as read under one mark.
  struct Reading {
    uint64_t proofs = 0;  // Cells that only this mark explains.
    Precision selected;
    Precision all;
  };

  void AddNumber(Mark mark, const Precision& precision, bool selected);
  void AddText(Mark mark, std::string_view plain, bool selected);
  Reading& reading(Mark mark) { return readings_[static_cast<std::size_t>(mark)]; }
  const Reading& reading(Mark mark) const { return readings_[static_cast<std::size_t>(mark)]; }

  std::array<Reading, 2> readings_;
  std::optional<Example> ambiguous_;
  bool ambiguous_comma_ = false;
  bool ambiguous_point_ = false;
  bool has_short_whole_ = false;  // Such as 950.
  bool has_time_ = false;
  std::string as_point_;
  std::string as_comma_;
};

}  // namespace ladder::cli
