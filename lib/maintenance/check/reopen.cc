#include "maintenance/check/reopen.h"

#include <string>
#include <vector>

#include "base/scope_exit.h"
#include "engine/recovery.h"
#include "maintenance/check/journal_repair.h"
#include "maintenance/check/stored_tree.h"
#include "maintenance/check/stray_keys.h"
#include "storage/salvage.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

// Ok, or the damage that stopped the step. Any other failure is thrown.
template <typename Step>
Status DamageFrom(const Step& step) {
  Status status = Guard(step);
  if (status.code() != Code::kDamaged) Check(status);
  return status;
}

class Reopener {
 public:
  Reopener(const std::filesystem::path& folder, const Tuning& tuning, bool salvage,
           const ProgressFunction& progress, RepairNotes& notes)
      : folder_(folder), tuning_(tuning), salvage_(salvage), progress_(progress), notes_(notes) {}

  std::unique_ptr<StoreCore> Run(const FeatureMaker& features) {
    MendHead();
    MendFiles();
    Change(Leniency::kNone, [&](Database& database) {
      if (!MendJournal(database, salvage_, notes_)) FoldJournal(database, tuning_.checkpoint_bytes);
      UnmarkTreesInUse(database);
    });
    std::unique_ptr<StoreCore> core;
    const auto open = [&] {
      core = std::make_unique<StoreCore>(folder_, tuning_, features(tuning_),
                                         StoreCore::Options{.passive = true});
      // The checkpoint reads the pages that the journal changes, which may be damaged too.
      ScopeExit release_folder([&] { core.reset(); });
      core->engine().checkpointer().Force();
      release_folder.Cancel();
    };
    if (const Status replay = DamageFrom(open); !replay.ok()) {
      notes_.problems.Add("the journal could not be replayed: " + replay.message());
      Change(Leniency::kNone,
             [&](Database& database) { FoldJournal(database, tuning_.checkpoint_bytes); });
      open();
    }
    return core;
  }

 private:
  DatabaseOptions OptionsFor(Leniency leniency, bool read_only) const {
    DatabaseOptions options = tuning_.database;
    options.leniency = leniency;
    options.read_only = read_only;
    return options;
  }

  Status Probe(Leniency leniency) const {
    return DamageFrom([&] { Database(folder_, OptionsFor(leniency, /*read_only=*/true)).Close(); });
  }

  template <typename Step>
  void Change(Leniency leniency, const Step& step) const {
    Database database(folder_, OptionsFor(leniency, /*read_only=*/false));
    step(database);
    database.Flush();
    database.Close();
  }

  // Reading a block checks its checksum.
  void ReadAll(Database& database, Family family) const {
    ProgressMeter meter(database, progress_);
    meter.Begin("reading files", 0);
    for (Scanner scan(database, family, {}, {.bulk = true}); scan.Valid(); scan.Next()) {
      meter.Step();
    }
  }

  void MendHead() {
    rocksdb::Env* env = tuning_.database.env;
    const Status head = Guard([&] { Folder(folder_, Folder::Access::kRead, env).Unlock(); });
    if (head.ok()) return;
    const std::optional<std::string> damage = DamageBehind(head, folder_, env);
    if (!damage || !HoldsStoreFamilies(env, folder_)) throw Error(head);
    RequireSalvage(salvage_, *damage, notes_);
    Folder(folder_, Folder::Access::kLockOnly, env).WriteHead({.created = true});
    notes_.dropped.Add(
        "the LADDER file, without which a loss of the latest commits cannot be seen");
  }

  void MendFiles() {
    const Status files = Probe(Leniency::kNone);
    if (!files.ok()) {
      if (Probe(Leniency::kWithoutOrder).ok()) {
        ReplaceOrder(files);
      } else if (Probe(Leniency::kWithoutJournal).ok()) {
        ReplaceJournal(files);
      } else {
        SalvageWal(files);
      }
    }
    if (const Status order = DamageIn(SegmentStore::family()); !order.ok()) ReplaceOrder(order);
    if (const Status journal = DamageIn(Family::kJournal); !journal.ok()) ReplaceJournal(journal);
  }

  Status DamageIn(Family family) const {
    Database database(folder_, OptionsFor(Leniency::kNone, /*read_only=*/true));
    return DamageFrom([&] { ReadAll(database, family); });
  }

  // Of the journal that version 1 kept in RocksDB.
  void ReplaceJournal(const Status& damage) {
    RequireSalvage(salvage_, "the journal's files: " + damage.message(), notes_);
    Change(Leniency::kLostFamily, [&](Database& database) {
      // It is expected to stop at the damage. A failure to write is not, and trips the failure
      // latch.
      (void)Guard([&] { FoldJournal(database, tuning_.checkpoint_bytes); });
      database.RequireWritable();
      DiscardFamily(database, Family::kJournal);
      CutJournalAfter(database, ReadMark(database).commit, notes_);
    });
  }

  void ReplaceOrder(const Status& damage) {
    notes_.problems.Add("the order's files: " + damage.message());
    Change(Leniency::kLostFamily, [&](Database& database) {
      // If these are damaged too, what is left of the order may be the only copy of something.
      ReadAll(database, Family::kMembers);
      ReadAll(database, Family::kRecords);
      database.WriteImage(VoidedRoots(database));
      DiscardFamily(database, SegmentStore::family());
    });
  }

  // RocksDB refuses to stop at the damage if a table already holds something later.
  void SalvageWal(const Status& damage) {
    const bool prefix = Probe(Leniency::kWalPrefix).ok();
    if (!prefix && !Probe(Leniency::kWalSkipped).ok()) {
      Fail(Code::kDamaged, damage.message() + "; this is beyond repair, so restore a backup");
    }
    RequireSalvage(salvage_, damage.message(), notes_);
    notes_.dropped.Add(prefix ? "the write-ahead log from its first damaged record on"
                              : "the damaged records of the write-ahead log, which may have held "
                                "changes older than some that are kept");
    {
      // That open makes the store look whole, though its families may now be at different commits.
      Folder folder(folder_, Folder::Access::kWrite, tuning_.database.env);
      folder.SetSalvaging(true, folder.head().synced_commit);
    }
    Change(prefix ? Leniency::kWalPrefix : Leniency::kWalSkipped, [](Database& /*database*/) {});
  }

  // The garbage collector starts with the core, and believes every garbage record.
  void UnmarkTreesInUse(Database& database) {
    ForEachBoardTree(
        database, [&](std::string_view name, const BoardRecord& /*board*/, TreeId tree) {
          const std::string key = RecordKey(RecordKind::kGarbage, tree);
          if (!database.Get(Family::kRecords, key)) return;
          notes_.problems.Add("board " + Quote(name) + ": tree " + std::to_string(tree.serial()) +
                              " is marked for deletion");
          database.EraseKeys(Family::kRecords, {key});
        });
    for (Scanner scan(database, Family::kRecords, PrefixRange(RecordKey(RecordKind::kGarbage)));
         scan.Valid(); scan.Next()) {
      if (TreeOfGarbageKey(scan.key())) continue;
      notes_.problems.Add("no board owns the unknown key " + Quote(scan.key()));
      database.EraseKeys(Family::kRecords, {std::string(scan.key())});
    }
  }

  const std::filesystem::path& folder_;
  const Tuning& tuning_;
  const bool salvage_;
  const ProgressFunction& progress_;
  RepairNotes& notes_;
};

}  // namespace

std::optional<std::string> DamageBehind(const Status& refusal, const std::filesystem::path& folder,
                                        rocksdb::Env* env) {
  if (refusal.code() == Code::kDamaged) return refusal.message();
  if (refusal.code() == Code::kConflict && HoldsStoreFamilies(env, folder)) {
    return "the store's LADDER file is missing";
  }
  return std::nullopt;
}

std::unique_ptr<StoreCore> OpenForRepair(const std::filesystem::path& folder, Tuning tuning,
                                         const FeatureMaker& features, bool salvage,
                                         const ProgressFunction& progress, RepairNotes& notes) {
  tuning.database.create_if_missing = false;
  tuning.database.for_repair = true;
  return Reopener(folder, tuning, salvage, progress, notes).Run(features);
}

}  // namespace ladder::detail
