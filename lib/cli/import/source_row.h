// One row of the file that is being imported, as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::cli {

inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20;

class SourceRow {
 public:
  // Where the row starts, from 1. A quoted field may carry it over further lines. In a JSON array,
  // it is the number of the object.
  uint64_t line() const { return line_; }
  // It has text after a closing quote, and so only the fields before that one.
  bool misquoted() const { return misquoted_; }

  std::size_t size() const { return ends_.size(); }
  // The number of fields up to the last that is not empty.
  std::size_t FilledSize() const {
    std::size_t filled = size();
    while (filled > 0 && (*this)[filled - 1].empty()) --filled;
    return filled;
  }
  // Empty past the last field. Spaces at either end are kept only inside quotes.
  std::string_view operator[](std::size_t field) const {
    if (field >= ends_.size()) return {};
    const std::size_t start = field == 0 ? 0 : ends_[field - 1];
    return {text_.data() + start, ends_[field] - start};
  }

  // Only JSON tells these apart.
  enum class Kind : char { kText, kNumber, kNested };
  Kind KindOf(std::size_t field) const {
    return field < kinds_.size() ? kinds_[field] : Kind::kText;
  }

  void Start(uint64_t line) {
    line_ = line;
    misquoted_ = false;
    text_.clear();
    ends_.clear();
    kinds_.clear();
  }
  void Add(std::string_view field, Kind kind) {
    text_ += field;
    ends_.push_back(static_cast<uint32_t>(text_.size()));
    kinds_.push_back(kind);
  }

 private:
  friend class CsvReader;

  uint64_t line_ = 0;
  bool misquoted_ = false;
  std::string text_;
  std::vector<uint32_t> ends_;
  std::vector<Kind> kinds_;
};

}  // namespace ladder::cli
