// Gives rows back last first, by way of a temporary file. Each call throws Failure.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <type_traits>

#include "cli/import/input.h"

namespace ladder::cli {

class RowStack {
 public:
  void Push(const LoadRow& row) {
    const std::string_view metadata = row.metadata.value_or("");
    const Tail tail{row.score, row.line, row.member.size(), metadata.size(),
                    row.metadata.has_value()};
    file_ << row.member << metadata;
    RequireWritten(file_.write(reinterpret_cast<const char*>(&tail), sizeof(tail)));
    end_ += row.member.size() + metadata.size() + sizeof(tail);
  }

  bool empty() const { return end_ == 0; }

  // The row's text lasts until the next call.
  LoadRow Pop() {
    Tail tail;
    Take(reinterpret_cast<char*>(&tail), sizeof(tail));
    text_.resize(tail.member_bytes + tail.metadata_bytes);
    Take(text_.data(), text_.size());
    const std::string_view text = text_;
    return {text.substr(0, tail.member_bytes), tail.score,
            tail.has_metadata ? std::optional(text.substr(tail.member_bytes)) : std::nullopt,
            tail.line};
  }

 private:
  struct Tail {
    Score score;
    uint64_t line = 0;
    std::size_t member_bytes = 0;
    std::size_t metadata_bytes = 0;
    bool has_metadata = false;
  };
  static_assert(std::is_trivially_copyable_v<Tail>);

  void Take(char* bytes, std::size_t count) {
    end_ -= count;
    RequireWritten(file_.seekg(static_cast<std::streamoff>(end_))
                       .read(bytes, static_cast<std::streamsize>(count)));
  }

  std::fstream file_ = OpenTemporary();
  uint64_t end_ = 0;
  std::string text_;
};

}  // namespace ladder::cli
