// A store with one default board, for tests of the public API.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/stores.h"

namespace ladder::test {

class StoreFixture : public testing::Test {
 protected:
  void Reopen(const StoreOptions& options = {}) {
    Must(store_.Close());
    store_ = Must(Store::Open(path_, options));
    board_ = Must(store_.OpenBoard("arena"));
  }

  // Member i has the score i.
  void Fill(const std::string& board, int members) {
    Loader loader = Must(store_.Load(board, {}));
    for (int i = 0; i < members; ++i) Must(loader.Add(Player(i), i));
    Must(loader.Finish());
  }

  static std::string Player(int number) { return "player:" + std::to_string(number); }

  ScratchFolder folder_;
  std::filesystem::path path_ = folder_ / "store";
  Store store_ = Must(Store::Open(path_));
  Board board_ = Must(store_.OpenBoard("arena", {}));
};

inline testing::AssertionResult Fails(const Status& status, Code code, const std::string& words) {
  if (status.code() == code && status.message().find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got " << status.ToString();
}

template <typename T>
testing::AssertionResult Fails(const Result<T>& result, Code code, const std::string& words) {
  return Fails(result.status(), code, words);
}

// Their members, with spaces between.
inline std::string Names(const std::vector<Standing>& rows) {
  std::string names;
  for (const Standing& row : rows) names.append(names.empty() ? "" : " ").append(row.member);
  return names;
}

}  // namespace ladder::test
