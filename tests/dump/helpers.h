// What the tests of dump, restore and backup share.
#pragma once

#include <gtest/gtest.h>
#include <ladder/maintenance.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "fixtures/sample.h"
#include "support/stores.h"

namespace ladder::test {

using Names = std::set<std::string>;

inline Names NamesIn(const std::filesystem::path& folder) {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    names.insert(entry.path().filename());
  }
  return names;
}

inline std::map<std::string, std::string> FilesIn(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const std::string& name : NamesIn(folder)) files[name] = ReadBytes(folder / name);
  return files;
}

inline Store OpenExisting(const std::filesystem::path& folder) {
  return Must(Store::Open(folder, {.create_if_missing = false}));
}

// Into the board "large": m0, m1 and so on, with many ties.
inline void LoadMembers(const Store& store, int members) {
  Loader loader = Must(store.Load("large", {}));
  for (int i = 0; i < members; ++i) Must(loader.Add("m" + std::to_string(i), i * 7919 % 1000));
  Must(loader.Finish());
}

inline testing::AssertionResult Fails(const Status& status, Code code, const std::string& words) {
  if (status.code() == code && status.message().find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << status.ToString();
}

}  // namespace ladder::test
