// A small store with deep trees, and the means to damage it below the engine.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/catalog.h"
#include "format/page.h"
#include "format/stored_node.h"
#include "storage/database.h"
#include "support/stores.h"

namespace ladder::test {

using Lines = std::vector<std::string>;
using StoreContents = std::map<std::string, std::vector<Standing>>;

// A closed store's keys.
class RawStore {
 public:
  explicit RawStore(const std::filesystem::path& folder);

  detail::Database& database() { return database_; }
  void Put(detail::Family family, const std::string& key, std::optional<std::string_view> value);
  void Erase(detail::Family family, const std::string& key) { Put(family, key, std::nullopt); }

  detail::BoardRecord Board(const std::string& name);
  // Of the board "arena".
  detail::TreeId Entries() { return Board("arena").trees.entries; }
  detail::TreeId Distinct() { return Board("arena").trees.distinct; }
  detail::EntryValue ValueOf(const std::string& member);
  std::string ScoreId(int64_t score);

  void PutMember(detail::TreeId tree, const std::string& id, const detail::EntryValue& place);
  void PutOrder(detail::TreeId tree, const std::string& id, const detail::EntryValue& place);
  void EraseOrder(detail::TreeId tree, const std::string& id, const detail::EntryValue& place);
  // Of the best segment of "arena".
  std::string FirstKey(detail::PagePart part);

  detail::StoredNode Node(detail::TreeId tree, uint64_t id);
  // The first node at level 0.
  uint64_t LowestNode(detail::TreeId tree);
  void EditNode(detail::TreeId tree, uint64_t id,
                const std::function<void(detail::StoredNode&)>& edit);
  void EditMark(const std::function<void(detail::Counters&)>& edit);

 private:
  void ChangeOrder(const std::string& key, std::optional<std::string_view> value);

  detail::Database database_;
};

// "arena" is dense, and has m0 to m59 with the scores 0, 0, 1, 1 ... Every fifth has metadata.
// "laps" has a double column, descending ids, and 20 members.
class CheckTest : public testing::Test {
 protected:
  CheckTest();

  Store Open() const { return OpenTuned(folder_); }
  Store OpenToRead() const { return OpenTuned(folder_, TinyTuning({.read_only = true})); }
  Lines Problems() const { return Must(Verify(OpenToRead())).problems; }
  // Leaves what is written to "arena" only in the journal.
  void KillAfter(const std::function<void(const Board&)>& write);
  // Submits 100 to 109 for m0 to m9 in that way, in ten commits.
  void WriteAndKill();

  const ScratchFolder scratch_;
  const std::filesystem::path folder_ = scratch_ / "store";
  StoreContents contents_;
};

// It also checks that a read by member agrees with the scan.
StoreContents ContentsOf(const Store& store);
// Every file's name, time and bytes.
std::map<std::string, std::string> FilesIn(const std::filesystem::path& folder);
testing::AssertionResult Mentions(const Lines& lines, const std::string& text);

}  // namespace ladder::test
