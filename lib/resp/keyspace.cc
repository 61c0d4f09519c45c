#include "resp/keyspace.h"

#include <exception>
#include <utility>

#include "base/error.h"
#include "base/scope_exit.h"
#include "resp/errors.h"

namespace ladder::resp {

std::optional<Key> Keyspace::Open(std::string_view name) const {
  // No board has a name that is invalid.
  const auto is_missing = [](const Status& status) {
    return status.code() == Code::kNotFound || status.code() == Code::kInvalidArgument;
  };
  if (snapshot_) {
    const Result<BoardView> view = snapshot_->OpenBoard(name);
    if (is_missing(view.status())) return std::nullopt;
    Must(view.status());
    return Key{std::nullopt, view->WithoutMetadata(), *view};
  }
  const Result<Board> board =
      transaction_ != nullptr ? transaction_->OpenBoard(name) : store_.OpenBoard(name);
  if (is_missing(board.status())) return std::nullopt;
  Must(board.status());
  const BoardView& direct = *board;
  const BoardView view = transaction_ != nullptr ? transaction_->View(*board) : direct;
  return Key{*board, view.WithoutMetadata(), view};
}

const Key* Keyspace::Find(std::string_view name) {
  Keys& keys = in_one_state() ? in_one_state_ : kept_;
  auto found = keys.find(name);
  while (true) {
    if (found == keys.end()) {
      std::optional<Key> key = Open(name);
      if (!key) return nullptr;
      found = keys.emplace(name, std::move(*key)).first;
    }
    Result<uint64_t> size = found->second.view.Size();
    if (size.status().code() != Code::kNotFound) {
      found->second.size = Must(std::move(size));
      return &found->second;
    }
    keys.erase(std::exchange(found, keys.end()));
  }
}

std::optional<Score> Keyspace::ScoreOf(const Key& key, std::string_view member) {
  return Must(transaction_ != nullptr ? transaction_->ScoreOf(*key.board, member)
                                      : key.view.ScoreOf(member));
}

std::vector<BoardSummary> Keyspace::List(std::string_view after, std::size_t count) {
  return Must(transaction_ != nullptr ? transaction_->ListBoards(after, count)
                                      : store_.ListBoards(after, count));
}

void Keyspace::ForEachBoard(const std::function<void(const BoardSummary&)>& visit) {
  constexpr std::size_t kPage = 1000;
  for (std::string after;;) {
    const std::vector<BoardSummary> boards = List(after, kPage);
    for (const BoardSummary& board : boards) visit(board);
    if (boards.size() < kPage) return;
    after = boards.back().name;
  }
}

std::vector<Change> Keyspace::Write(const Batch& batch) {
  if (forwards()) return Must(options_.write(batch));
  return Must(transaction_ != nullptr ? transaction_->Write(batch) : store_.Write(batch));
}

void Keyspace::RequireOneState() const {
  if (!in_one_state()) throw NeedsOneState();
}

void Keyspace::InOneState(const std::function<void()>& body) {
  bool ran = false;
  std::exception_ptr thrown;
  const auto run = [&](Transaction& transaction) {
    ran = true;
    thrown = nullptr;
    afterwards_ = nullptr;
    transaction_ = &transaction;
    try {
      body();
    } catch (...) {
      detail::RethrowThreadExit();
      thrown = std::current_exception();
    }
    transaction_ = nullptr;
    in_one_state_.clear();
    return thrown ? Status(Code::kCancelled, "") : Status();
  };
  Status status = store_.Transact(run);
  // A store that takes no writes, such as a replica, can still be read.
  if (!ran && status.code() == Code::kUnavailable) status = store_.Examine(run);
  if (thrown) std::rethrow_exception(thrown);
  Must(status);
  if (afterwards_) std::exchange(afterwards_, nullptr)();
}

void Keyspace::InSnapshot(const std::function<void()>& body) {
  snapshot_ = Must(store_.TakeSnapshot());
  const detail::ScopeExit release([this] {
    in_one_state_.clear();
    snapshot_.reset();
  });
  body();
}

void Keyspace::Trim() {
  constexpr std::size_t kMostKept = 256;
  if (kept_.size() > kMostKept) kept_.clear();
}

}  // namespace ladder::resp
