// Runs one connection's requests in order: decides which share a commit, and keeps MULTI's queue.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "resp/command.h"

namespace ladder::resp {

class Executor {
 public:
  // `forward` must outlive the executor.
  Executor(Shared& shared, const Forward& forward, Replies& replies, std::string peer);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor() { shared_.clients.Remove(client_.id); }

  const Client& client() const { return client_; }
  RequestLimits limits() const;

  // Answers the first request, and those after it that share its commit. Returns how many. When it
  // returns their writes are acknowledged by the store, and only then may the replies be sent.
  // They are timed from `now`, which moves on to their end.
  std::size_t Run(std::span<const Words> requests, std::chrono::steady_clock::time_point& now);
  // Writes the messages that the client's subscriptions have for it.
  void Publish();

 private:
  struct Queue {
    struct Entry {
      const Command* command;
      std::vector<std::string> words;
    };
    std::vector<Entry> entries;
    std::size_t bytes = 0;
    std::size_t words = 0;
    bool rejected = false;
  };

  std::size_t Dispatch(const Command& command, std::span<const Words> requests);
  // Ends the connection if its user has changed. Says whether it has.
  bool EndIfRetired();
  Call CallOf(const Command& command, Words words);
  // Null, after replying, for a request that cannot run.
  const Command* Admit(Words words);
  void Reject(std::string error);

  // Returns zero, having done nothing, if the first request has to run alone.
  std::size_t RunTogether(std::span<const Words> requests);
  void RunAlone(const Command& command, Words words);
  void Fail(std::string error);
  void RunPersistently(const Call& call);

  void Control(const Command& command);
  void Enqueue(const Command& command, Words words);
  void Exec(const Queue& queue);
  void ExecInOneState(std::span<const Call> calls);
  void ExecAsBatch(std::span<const Call> calls);

  Shared& shared_;
  Replies& replies_;
  Keyspace keys_;
  Client client_;
  std::optional<Queue> queue_;  // Between MULTI and EXEC.
  std::size_t run_alone_ = 0;   // The next requests, whose shared commit was refused.
  bool failed_ = false;         // The requests that are running have got an error.
};

}  // namespace ladder::resp
