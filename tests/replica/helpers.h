// What the tests of logs and replicas share.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "support/stores.h"

namespace ladder::test {

inline constexpr Time kLogStart = std::chrono::sys_days(std::chrono::March / 1 / 2030);

inline Batch Increment(std::string_view member, int64_t by = 1) {
  Batch batch;
  batch.CreateBoard("arena", {.op = Op::kAdd});
  batch.Submit("arena", member, by);
  return batch;
}

// Zero if it has none.
inline int64_t PointsOf(const Store& store, std::string_view member) {
  const Result<Board> board = store.OpenBoard("arena");
  if (board.status().code() == Code::kNotFound) return 0;
  return Must(Must(board).ScoreOf(member)).value_or(0)[0].AsInt();
}

inline std::string EntryOf(const EntryId& id, const std::vector<std::string>& writes) {
  return Must(EncodeEntry(id, {writes.begin(), writes.end()}));
}

inline testing::AssertionResult Failed(const Status& status, Code code, std::string_view words) {
  if (status.code() == code && status.message().find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << status.ToString();
}

}  // namespace ladder::test
