#include "engine/write_txn.h"

namespace ladder::detail {

Status CheckCommitSize(std::size_t operations, std::size_t bytes) {
  if (operations <= kMaxCommitOperations && bytes <= kMaxCommitBytes) return {};
  return {Code::kInvalidArgument,
          "one commit holds at most " +
              (operations > kMaxCommitOperations
                   ? std::to_string(kMaxCommitOperations) + " operations"
                   : std::to_string(kMaxCommitBytes) + " bytes of ids, scores and metadata") +
              "; split it, or use a Loader"};
}

std::optional<EntryValue> WriteTxn::Find(TreeId tree, std::string_view id) {
  return Read([&](PendingView& view) { return view.Find(tree, id); });
}

std::optional<std::string> WriteTxn::Record(std::string_view key) {
  return Read([&](PendingView& view) { return std::optional<std::string>(view.Record(key)); });
}

void WriteTxn::Warm(std::span<const TreeMember> members) {
  reader_.Read([&](CacheView& view) {
    view.Warm(members);
    return true;
  });
}

bool WriteTxn::HasRecord(std::string_view key) {
  return Read([&](PendingView& view) { return view.Record(key).has_value(); });
}

bool WriteTxn::HasRecordIn(const KeyRange& range) {
  bool found = false;
  ScanRecords(range, [&](std::string_view /*key*/, std::string_view /*value*/) {
    found = true;
    return false;
  });
  return found;
}

uint64_t WriteTxn::Size(TreeId tree) {
  return Read([&](PendingView& view) { return view.Size(tree); });
}

void WriteTxn::ScanRecords(const KeyRange& range, const Reader::RecordVisitor& visit) {
  const Pending::Records& changes = pending_.records();
  auto change = changes.lower_bound(range.begin);
  bool going = true;
  const auto visit_changes_before = [&](std::string_view end) {
    for (; going && change != changes.end() && (end.empty() || change->first < end); ++change) {
      if (change->second) going = visit(change->first, *change->second);
    }
  };
  reader_.ScanRecords(range, [&](std::string_view key, std::string_view value) {
    visit_changes_before(key);
    if (going && (change == changes.end() || change->first != key)) going = visit(key, value);
    return going;
  });
  visit_changes_before(range.end);
}

std::optional<std::string> WriteTxn::FirstPossibleKey(const KeyRange& range) {
  std::optional<std::string> first;
  const auto change = pending_.records().lower_bound(range.begin);
  if (change != pending_.records().end() && change->first < range.end) first = change->first;
  reader_.ScanRecords({range.begin, first.value_or(range.end)},
                      [&](std::string_view key, std::string_view /*value*/) {
                        first = key;
                        return false;
                      });
  return first;
}

void WriteTxn::SetCount(std::string_view key, uint64_t count) {
  SetRecord(key, count > 0 ? std::optional(EncodeNumber(count)) : std::nullopt);
}

void WriteTxn::Charge(std::size_t bytes, std::size_t operations) {
  // An operation such as a drop may bring about far more than it says, and one is never refused.
  constexpr std::size_t kMostEffect = 16;
  const std::size_t effect = charges_.effect / kMostEffect;
  Check(
      CheckCommitSize(charges_.operations + operations, std::max(charges_.bytes + bytes, effect)));
  charges_.operations += operations;
  charges_.bytes += bytes;
}

void WriteTxn::RequireNoneLocked(RecordKind kind, std::string_view prefix) {
  if (auto key = parts_.locks.FirstLocked(RecordKey(kind, prefix))) Block(*key, /*to_lock=*/false);
}

void WriteTxn::Lock(std::string_view key, std::optional<KeyLocks::Lock>& lock) {
  parts_.claim.TryLock(key, lock);
  if (!lock) Block(std::string(key), /*to_lock=*/true);
}

void WriteTxn::LockAll(std::vector<std::string> keys,
                       std::deque<std::optional<KeyLocks::Lock>>& locks) {
  std::ranges::sort(keys);
  // All first, because the holder of one lock would pass those who are waiting for the others.
  for (const std::string& key : keys) {
    if (!parts_.claim.MayUse(key, /*to_lock=*/true)) Block(key, /*to_lock=*/true);
  }
  for (const std::string& key : keys) Lock(key, locks.emplace_back());
}

void WriteTxn::Block(std::string key, bool to_lock) {
  parts_.blocked = {std::move(key), to_lock};
  Fail(Code::kBusy, "a load or another long write is under way; this commit will start again");
}

}  // namespace ladder::detail
