#include "resp/keyspace.h"

#include <exception>
#include <utility>

#include "base/error.h"
#include "base/scope_exit.h"
#include "resp/errors.h"

namespace ladder::resp {

namespace {

Key KeyOfView(std::optional<Board> board, const BoardView& view) {
  return {std::move(board), service::IsHash(view.options()) ? view : view.WithoutMetadata(), view};
}

}  // namespace

void RequireType(const BoardOptions& board, KeyType type) {
  if (type == KeyType::kAny || service::IsHash(board) == (type == KeyType::kHash)) return;
  throw Refusal{"WRONGTYPE Operation against a key holding the wrong kind of value"};
}

std::optional<Key> Keyspace::Open(std::string_view name) const {
  std::optional<Key> key = OpenBoard(name);
  if (key) return key;
  const Result<Series> series = store_.OpenSeries(name);
  const Result<Board> season = series.ok() ? series->OpenSeason() : series.status();
  if (season.ok()) key = OpenBoard(season->name());
  if (key) key->series = *series;
  return key;
}

std::optional<Key> Keyspace::OpenBoard(std::string_view name) const {
  // No board has a name that is invalid.
  const auto is_missing = [](const Status& status) {
    return status.code() == Code::kNotFound || status.code() == Code::kInvalidArgument;
  };
  if (snapshot_) {
    const Result<BoardView> view = snapshot_->OpenBoard(name);
    if (is_missing(view.status())) return std::nullopt;
    Must(view.status());
    return KeyOfView(std::nullopt, *view);
  }
  const Result<Board> board =
      transaction_ != nullptr ? transaction_->OpenBoard(name) : store_.OpenBoard(name);
  if (is_missing(board.status())) return std::nullopt;
  Must(board.status());
  const BoardView& direct = *board;
  return KeyOfView(*board, transaction_ != nullptr ? transaction_->View(*board) : direct);
}

const Key* Keyspace::Find(std::string_view name, KeyType type) {
  Keys& keys = in_one_state() ? in_one_state_ : kept_;
  auto found = keys.find(name);
  if (found != keys.end() && found->second.series && !in_one_state()) {
    const Result<Board> latest = found->second.series->OpenSeason();
    if (!latest.ok() || latest->name() != found->second.view.name())
      keys.erase(std::exchange(found, keys.end()));
  }
  while (true) {
    if (found == keys.end()) {
      std::optional<Key> key = Open(name);
      if (!key) return nullptr;
      found = keys.emplace(name, std::move(*key)).first;
    }
    Result<uint64_t> size = found->second.view.Size();
    if (size.status().code() != Code::kNotFound) {
      found->second.size = Must(std::move(size));
      RequireType(found->second.view.options(), type);
      return &found->second;
    }
    keys.erase(std::exchange(found, keys.end()));
  }
}

std::optional<Score> Keyspace::ScoreOf(const Key& key, std::string_view member) {
  return Must(transaction_ != nullptr ? transaction_->ScoreOf(*key.board, member)
                                      : key.view.ScoreOf(member));
}

std::optional<uint64_t> Keyspace::RevisionOf(const Board& board) {
  Result<uint64_t> revision = transaction_->Revision(board);
  if (revision.status().code() == Code::kNotFound) return std::nullopt;
  return Must(std::move(revision));
}

std::vector<BoardSummary> Keyspace::List(std::optional<int> database, std::string& after,
                                         std::size_t count) {
  const std::string prefix = service::DatabasePrefix(database.value_or(0));
  after = std::max(after, prefix);
  std::vector<BoardSummary> boards =
      Must(transaction_ != nullptr ? transaction_->ListBoards(after, count + 1)
                                   : store_.ListBoards(after, count + 1));
  after.clear();
  if (boards.size() > count) {
    if (boards.back().name.starts_with(prefix)) after = boards[count - 1].name;
    boards.pop_back();
  }
  std::erase_if(boards, [&](const BoardSummary& board) {
    return database && service::DatabaseOf(board.name) != *database;
  });
  return boards;
}

void Keyspace::ForEachBoard(std::optional<int> database,
                            const std::function<void(const BoardSummary&)>& visit) {
  constexpr std::size_t kPage = 1000;
  std::string after;
  do {
    for (const BoardSummary& board : List(database, after, kPage)) visit(board);
  } while (!after.empty());
}

std::vector<Change> Keyspace::Write(const Batch& batch, const WriteOptions& write) {
  const auto commit = [&](const Batch& whole) {
    if (forwards()) return Must(forward_(whole, write));
    return Must(transaction_ != nullptr ? transaction_->Write(whole) : store_.Write(whole, write));
  };
  if (notes_.empty() || batch.size() == 0) return commit(batch);
  Batch audited = batch;
  for (const AuditNote& note : notes_) audited.Audit(note);
  std::vector<Change> changes = commit(audited);
  notes_.clear();
  return changes;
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
