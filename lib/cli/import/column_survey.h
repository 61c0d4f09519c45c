// What a whole column says about its decimal mark, its type, its unit and its signs. Constant
// memory.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "cli/command.h"
#include "cli/import/cell_forms.h"
#include "cli/import/gaps.h"

namespace ladder::cli {

class ColumnSurvey {
 public:
  // A row that --where leaves out is not `selected`, but is evidence all the same. A number
  // of JSON `is_exact`: it has a decimal point whatever the other cells have.
  void Add(std::string_view cell, uint64_t line, bool selected, bool is_exact);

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

  // Two selected cells whose units differ, if there are any.
  std::optional<std::pair<Example, Example>> MixedUnits() const;
  bool has_signed_whole_numbers(Mark mark) const {
    return has_sign_ && !has_time_ && reading(mark).all.places == 0;
  }
  // Of the selected rows, or of all.
  const GapSurvey& gaps(bool only_selected) const { return gaps_[only_selected ? 1 : 0]; }

 private:
  // The cells as read under one mark.
  struct Reading {
    uint64_t proofs = 0;  // Cells that only this mark explains.
    Precision selected;
    Precision all;
  };

  void AddReadings(std::string_view cell, uint64_t line, bool selected, bool point, bool comma);
  void AddUnit(const Cell& read, std::string_view cell, uint64_t line);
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
  bool has_sign_ = false;
  std::array<GapSurvey, 2> gaps_;
  std::string_view unit_;  // A colon for times.
  std::optional<Example> with_unit_;
  std::optional<Example> with_other_unit_;
  std::optional<Example> bare_share_;  // Such as 0.615, which beside 61.5% may mean the same.
  Cell as_point_;
  Cell as_comma_;
};

}  // namespace ladder::cli
