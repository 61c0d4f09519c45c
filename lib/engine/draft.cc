#include "engine/draft.h"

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

std::optional<Place> Draft::Find(TreeId tree, std::string_view id) {
  return Read([&](PendingView& view) { return view.Find(tree, id); });
}

std::optional<std::string> Draft::Record(std::string_view key) {
  return Read([&](PendingView& view) { return std::optional<std::string>(view.Record(key)); });
}

void Draft::Warm(std::span<const TreeMember> members) {
  reader_.Read([&](CacheView& view) {
    view.Warm(members);
    return true;
  });
}

void Draft::Charge(std::size_t bytes) {
  Check(CheckCommitSize(operations_ + 1, bytes_ + bytes));
  ++operations_;
  bytes_ += bytes;
}

void Draft::RequireNotRebuilding(std::string_view board) {
  if (!rebuilds_.IsLocked(board)) return;
  blocked_by_ = board;
  Fail(Code::kBusy, "board " + Quote(board) + " is being rebuilt; this commit will start again");
}

}  // namespace ladder::detail
