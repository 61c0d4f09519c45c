// What a front gives to one run of one request. Calls throw Failure.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/store.h"
#include "service/access.h"
#include "service/errors.h"
#include "service/reply.h"

namespace ladder::service {

// The name of a series gives its latest season.
inline Result<Board> OpenBoardOrSeason(const Store& store, std::string_view name) {
  Result<Board> board = store.OpenBoard(name);
  if (board.status().code() != Code::kNotFound) return board;
  const Result<Series> series = store.OpenSeries(name);
  return series.ok() ? series->OpenSeason() : board;
}

class Context {
 public:
  struct Folder {
    std::filesystem::path path;
    StoreOptions options;
  };

  virtual ~Context() = default;

  // The one way to run a request. It checks that the user may, and has the request's first write
  // carry its note for the audit trail.
  Reply Run(const Request& request, const Arguments& arguments);
  // The batch names its boards, so that a front can hand it to a replica.
  std::vector<Change> Write(const Batch& batch, const WriteOptions& options);
  // For a request of many writes, whose last should carry the note as well.
  void NoteNextWrite() { is_noted_ = false; }

  virtual const User& user() const = 0;
  // The first call may open or make the store, so a request checks its arguments before it.
  virtual Store OpenStore() = 0;
  // A board to read. A front may give a view of its own transaction.
  virtual Result<BoardView> View(std::string_view name) = 0;
  // How many of `rows` to read at a time. A front that promises one state arranges it here.
  virtual uint64_t RowsPerRead(uint64_t rows) = 0;

  // Whether Write is the only way to change what the store holds.
  virtual bool forwards() const { return false; }

  // Cheap enough for every thousand rows. Returns false to stop the work.
  virtual bool ShowProgress(const Progress& progress) = 0;
  ProgressFunction progress_function() {
    return [this](const Progress& progress) { return ShowProgress(progress); };
  }
  // From now on an interrupt only makes ShowProgress return false, so that the work can be undone.
  virtual void DeferInterrupts() {}

  // For work on a store that need not open. Nullopt if this process holds the store.
  virtual std::optional<Folder> ClosedStore() { return std::nullopt; }
  // A path that the caller gave, whose working folder may differ from this process's.
  virtual std::filesystem::path Path(const std::string& given) const { return given; }
  // For bytes that go to the caller's standard output. Returns false once it takes no more.
  virtual bool Emit(std::string_view /*bytes*/) { return false; }

 private:
  virtual std::vector<Change> Commit(const Batch& batch, const WriteOptions& options) = 0;

  // Of the request that is running.
  const Request* request_ = nullptr;
  const Arguments* arguments_ = nullptr;
  bool has_written_ = false;
  bool is_noted_ = false;
};

}  // namespace ladder::service
