#include "resp/keyspace.h"

#include <exception>
#include <utility>

#include "resp/errors.h"

namespace ladder::resp {

const Key* Keyspace::Find(std::string_view name) {
  Keys& keys = transaction_ != nullptr ? in_transaction_ : kept_;
  auto found = keys.find(name);
  while (true) {
    if (found == keys.end()) {
      const Result<Board> board =
          transaction_ != nullptr ? transaction_->OpenBoard(name) : store_.OpenBoard(name);
      // No board has a name that is invalid.
      const Code code = board.status().code();
      if (code == Code::kNotFound || code == Code::kInvalidArgument) return nullptr;
      Must(board.status());
      const BoardView& direct = *board;
      const BoardView view = transaction_ != nullptr ? transaction_->View(*board) : direct;
      found = keys.emplace(name, Key{*board, view.WithoutMetadata(), view}).first;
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
  return Must(transaction_ != nullptr ? transaction_->ScoreOf(key.board, member)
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
      thrown = std::current_exception();
    }
    transaction_ = nullptr;
    in_transaction_.clear();
    return thrown ? Status(Code::kCancelled, "") : Status();
  };
  Status status = store_.Transact(run);
  // A store that takes no writes, such as a replica, can still be read.
  if (!ran && status.code() == Code::kUnavailable) status = store_.Examine(run);
  if (thrown) std::rethrow_exception(thrown);
  Must(status);
  if (afterwards_) std::exchange(afterwards_, nullptr)();
}

void Keyspace::Trim() {
  constexpr std::size_t kMostKept = 256;
  if (kept_.size() > kMostKept) kept_.clear();
}

}  // namespace ladder::resp
