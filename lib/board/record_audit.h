// What a feature is given to verify its records, and how it reports what is wrong.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "storage/external_sorter.h"

namespace ladder::detail {

// From the mildest to the gravest.
enum class Remedy : uint8_t {
  kNone,
  kRebuild,  // Only what is derived from the members is wrong.
  kSalvage,  // Something that a user wrote has to be given up.
  kRestore,  // Only a backup helps.
};

struct RecordProblem {
  std::string text;
  Remedy remedy = Remedy::kRestore;
  // Right only for the state that was checked. Empty for Remedy::kRestore.
  std::function<void(StoreTxn&)> mend{};
};
using ProblemVisitor = std::function<void(RecordProblem)>;

// Mends by writing the record that should be there, or by deleting one.
RecordProblem MendableRecord(std::string text, Remedy remedy, std::string key,
                             std::optional<std::string> value = std::nullopt);

// The same for an entry of a side tree.
RecordProblem MendableEntry(std::string text, Remedy remedy, TreeId tree, std::string_view id,
                            const std::optional<EntryValue>& value = std::nullopt);

// Whether that is a SpaceKey of an id, without its first byte.
bool IsIdKey(std::string_view key);

class RecordAudit {
 public:
  using RecordCheck = std::function<void(const std::string& key, std::string_view value)>;

  // The arguments must outlive it.
  RecordAudit(StoreCore& core, const Snapshot& snapshot, ProgressMeter& progress,
              const ProblemVisitor& report);

  // Has every feature check a store whose boards have passed their own checks. Gives the highest
  // arrival number in use.
  uint64_t Run();

  StoreCore& core() const { return core_; }
  const Snapshot& snapshot() const { return snapshot_; }
  ProgressMeter& progress() const { return progress_; }
  std::optional<std::string> Get(std::string_view key) const { return snapshot_.Record(key); }
  // Gives each record of a kind, without its first byte. Reports the damage that `check` throws.
  void CheckEach(RecordKind kind, const RecordCheck& check);
  // As Features::HiddenIn, and remembered.
  const Features::HiddenTest& HiddenIn(const std::string& space);

  void Report(RecordProblem problem) const { report_(std::move(problem)); }
  // Names a derived record that should be there. Any that nobody names is reported.
  void Expect(std::string_view key) { expected_.Add(key, {}); }
  void NoteArrival(uint64_t arrival) { last_arrival_ = std::max(last_arrival_, arrival); }

 private:
  void CheckBoard(const std::string& name, const BoardRecord& board);
  void CompareDerived();

  StoreCore& core_;
  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  const ProblemVisitor& report_;
  ExternalSorter expected_;
  std::map<std::string, Features::HiddenTest> hidden_;
  uint64_t last_arrival_ = 0;
};

struct BoardAudit {
  RecordAudit& store;
  const std::string& name;
  const BoardRecord& board;
  BoardState state;

  // With the board's name in front.
  void Report(RecordProblem problem) const;
  PrefixScan Scan(Owned kind) const { return {store.snapshot(), OwnedKey(board.id, kind)}; }
  std::optional<EntryValue> FindVisible(std::string_view member) const;
  // Visible or hidden.
  std::optional<EntryValue> FindAnywhere(std::string_view member) const;
  std::optional<EntryValue> Find(TreeId tree, std::string_view id) const;
  // In the order of ids.
  void VisitEntries(TreeId tree, const std::function<void(const Entry&)>& visit) const;
  void VisitMembers(const std::function<void(std::string_view)>& visit) const;
};

}  // namespace ladder::detail
