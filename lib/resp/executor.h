// Runs one connection's requests in order: decides which share a commit, and keeps MULTI's queue.
#pragma once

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
  Executor(Shared& shared, const Forward& forward, Replies& replies);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor() { shared_.clients.Remove(client_.id); }

  const Client& client() const { return client_; }
  RequestLimits limits() const;

  // Answers the first request, and those after it that share its commit. Returns how many. When it
  // returns their writes are acknowledged by the store, and only then may the replies be sent.
  std::size_t Run(std::span<const Words> requests);
  // Writes the messages that the client's subscriptions have for it.
  void Publish() { client_.subscriptions.Publish(keys_, replies_); }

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

  Call CallOf(const Command& command, Words words);
  // Null, after replying, for a request that cannot run.
  const Command* Admit(Words words);
  void Reject(std::string error);

  // Returns zero, having done nothing, if the first request has to run alone.
  std::size_t RunTogether(std::span<const Words> requests);
  void RunAlone(const Call& call);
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
};

}  // namespace ladder::resp
