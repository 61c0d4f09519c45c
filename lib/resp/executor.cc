#include "resp/executor.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include "base/scope_exit.h"
#include "resp/roles.h"
#include "service/request.h"

namespace ladder::resp {
namespace {

// Readers wait while a commit is applied, so a pipeline's commits stay small.
constexpr std::size_t kOperationsTogether = 512;
// Enough for a ZADD of as many members as a commit takes.
constexpr std::size_t kMaxRequestWords = 4 * kMaxCommitOperations + 16;
constexpr RequestLimits kLimitsBeforeAuth = {.bytes = 16 << 10, .words = 10};
constexpr int kMostAttempts = 8;

// Whether another writer may have changed what the command had looked up.
bool MayBeStale(const Failure& failure) {
  return failure.status.code() == Code::kNotFound || failure.status.code() == Code::kConflict;
}

std::string ErrorOf(const Failure& failure) {
  if (failure.denied) return "NOPERM " + failure.status.message();
  const bool unknown = failure.status.code() == Code::kOutcomeUnknown;
  return "ERR " + (unknown ? failure.status.ToString() : failure.status.message());
}

std::string UnknownCommand(Words words) {
  constexpr std::size_t kShown = 128;
  std::string arguments;
  for (std::size_t i = 1; i < words.size() && arguments.size() < kShown; ++i) {
    arguments += '\'' + std::string(words[i].substr(0, kShown - arguments.size())) + "' ";
  }
  return "ERR unknown command '" + std::string(words[0].substr(0, kShown)) +
         "', with args beginning with: " + arguments;
}

std::string CannotForward(const Command& command) {
  return "this server hands its writes to another writer, so it cannot run this '" +
         std::string(command.name) + "', which would have to read and write in one step";
}

}  // namespace

Executor::Executor(Shared& shared, const Forward& forward, Replies& replies, std::string peer)
    : shared_(shared),
      replies_(replies),
      keys_(shared.store, shared.sorted_sets, forward),
      client_{.id = shared.clients.Add(),
              .peer = std::move(peer),
              .account = shared.core->anonymous()} {}

RequestLimits Executor::limits() const {
  if (!client_.account) return kLimitsBeforeAuth;
  return {shared_.options.max_request_bytes, kMaxRequestWords};
}

Call Executor::CallOf(const Command& command, Words words) {
  return {command, words, keys_, replies_, client_, shared_};
}

std::size_t Executor::Run(std::span<const Words> requests,
                          std::chrono::steady_clock::time_point& now) {
  keys_.Trim();
  keys_.ForgetNotes();
  replies_.Begin();
  failed_ = false;
  if (EndIfRetired()) return 1;
  const Command* command = Admit(requests.front());
  const std::size_t done = command != nullptr ? Dispatch(*command, requests) : 1;
  if (done == 1 && run_alone_ > 0) --run_alone_;

  const auto start = std::exchange(now, std::chrono::steady_clock::now());
  const auto times_of = [&](const Command* known) {
    return shared_.times[known - AllCommands().data()];
  };
  for (std::size_t i = 0; i < done; ++i) {
    const Command* each = i == 0 && command != nullptr ? command : FindCommand(requests[i][0]);
    if (each != nullptr) times_of(each)->Add(now - start, failed_);
  }
  if (now - start > shared_.core->options.slow_request && command != nullptr &&
      (command->request == nullptr || !service::MayWait(*command->request))) {
    shared_.core->LogSlow(*times_of(command), now - start, client_.account);
  }
  return done;
}

std::size_t Executor::Dispatch(const Command& command, std::span<const Words> requests) {
  const Words words = requests.front();
  if (command.run == nullptr && command.plan == nullptr) {
    Control(command);
  } else if (queue_ && command.name == "watch") {
    Fail("ERR WATCH inside MULTI is not allowed");
  } else if (queue_ && command.name != "quit") {
    Enqueue(command, words);
  } else {
    const bool alone = command.plan == nullptr || run_alone_ > 0 || requests.size() == 1;
    if (const std::size_t done = alone ? 0 : RunTogether(requests)) return done;
    RunAlone(command, words);
  }
  return 1;
}

void Executor::Publish() {
  if (!EndIfRetired()) client_.subscriptions.Publish(keys_, replies_);
}

bool Executor::EndIfRetired() {
  if (!client_.account || !client_.account->retired) return false;
  if (!std::exchange(client_.closing, true))
    Fail("NOAUTH This user has been changed or removed. Connect and sign in again.");
  return true;
}

const Command* Executor::Admit(Words words) {
  const Command* command = FindCommand(words[0]);
  if (command == nullptr) {
    // A web page can make a browser post commands to a local port, after these words.
    client_.closing = EqualsInAnyCase(words[0], "post") || EqualsInAnyCase(words[0], "host:");
    Reject(UnknownCommand(words));
  } else if (!HasArity(words, command->arity) && command->name == "exec") {
    queue_.reset();
    client_.watches.clear();
    replies_.Error("EXECABORT Transaction discarded because of: " + WrongArity(command->name));
  } else if (!HasArity(words, command->arity)) {
    Reject("ERR " + WrongArity(command->name));
  } else if (!client_.account && command->kind != Command::kNoAuth) {
    Reject("NOAUTH Authentication required.");
  } else if (!client_.subscriptions.empty() && !replies_.resp3() &&
             !command->name.ends_with("subscribe") && command->name != "ping" &&
             command->name != "quit") {
    Reject("ERR Can't execute '" + std::string(command->name) +
           "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this "
           "context");
  } else {
    return command;
  }
  return nullptr;
}

void Executor::Reject(std::string error) {
  if (queue_) queue_ = Queue{.rejected = true};
  Fail(std::move(error));
}

void Executor::Fail(std::string error) {
  failed_ = true;
  replies_.Error(std::move(error));
}

std::size_t Executor::RunTogether(std::span<const Words> requests) {
  Plan plan(keys_, false);
  plan.Share();
  std::vector<Answer> answers;
  try {
    for (const Words words : requests) {
      const Command* command = FindCommand(words[0]);
      if (command == nullptr || command->plan == nullptr || !HasArity(words, command->arity)) break;
      if (IsAudited(*command, client_, keys_)) break;
      answers.push_back(command->plan(*KeyedCall(CallOf(*command, words)), plan));
      if (plan.changes() >= kOperationsTogether) break;
    }
  } catch (const Refusal&) {  // Each of these ends the group, and that request gets its own turn.
  } catch (const Failure&) {
  } catch (const NeedsOneState&) {
  } catch (const NeedsOwnCommit&) {
  }

  const std::size_t mark = replies_.mark();
  try {
    const std::vector<Change> changes = plan.Write();
    for (const Answer& answer : answers) answer.Write(changes, replies_);
  } catch (const Failure& failure) {
    replies_.Rewind(mark);
    if (MayBeStale(failure) || failure.status.code() == Code::kInvalidArgument) {
      run_alone_ = answers.size();  // Nothing landed, and the fault may be one request's.
      return 0;
    }
    for (std::size_t i = 0; i < answers.size(); ++i) Fail(ErrorOf(failure));
  }
  return answers.size();
}

void Executor::RunAlone(const Command& command, Words words) {
  const std::size_t mark = replies_.mark();
  std::string error;
  try {
    return RunPersistently(*KeyedCall(CallOf(command, words)));
  } catch (Refusal& refusal) {
    error = std::move(refusal.text);
  } catch (const Failure& failure) {
    error = ErrorOf(failure);
  }
  replies_.Rewind(mark);
  Fail(std::move(error));
}

// Tries the quickest way first, and falls back on those that hold other writers up.
void Executor::RunPersistently(const Call& call) {
  const Command& command = call.command;
  if (command.on_its_own() || command.kind == Command::kConnection) return command.run(call);
  const bool forwarded = keys_.forwards() && command.kind == Command::kWrite;
  if (forwarded && command.plan == nullptr) Refuse(CannotForward(command));
  const std::size_t mark = replies_.mark();
  bool in_one_state = command.kind == Command::kWrite && command.plan == nullptr;
  for (int attempt = 1;; ++attempt) {
    const auto run = [&] {
      replies_.Rewind(mark);
      RunOnce(call, attempt > 1);
    };
    try {
      return in_one_state ? keys_.InOneState(run) : run();
    } catch (const NeedsOneState&) {
      if (forwarded) Refuse(CannotForward(command));
    } catch (const Failure& failure) {
      if (failure.status.code() == Code::kInvalidArgument && command.oversized != nullptr &&
          !forwarded) {
        replies_.Rewind(mark);
        return command.oversized(call);
      }
      if (!MayBeStale(failure) || in_one_state || attempt == kMostAttempts) throw;
      keys_.ForgetHandles();
    }
    in_one_state = !forwarded;
  }
}

void Executor::Control(const Command& command) {
  if (command.name == "multi") {
    if (queue_) return replies_.Error("ERR MULTI calls can not be nested");
    queue_ = Queue();
    return replies_.Ok();
  }
  const bool exec = command.name == "exec";
  const std::optional<Queue> queue = std::exchange(queue_, std::nullopt);
  if (!queue) return replies_.Error(exec ? "ERR EXEC without MULTI" : "ERR DISCARD without MULTI");
  const detail::ScopeExit unwatch([this] { client_.watches.clear(); });
  if (!exec) return replies_.Ok();
  if (queue->rejected)
    return replies_.Error("EXECABORT Transaction discarded because of previous errors.");
  client_.in_exec = true;
  Exec(*queue);
  client_.in_exec = false;
}

void Executor::Enqueue(const Command& command, Words words) {
  // A transaction must not change its user halfway, or wait for a sign-in.
  const bool signs_in = command.kind == Command::kNoAuth && !shared_.core->anonymous() &&
                        (command.name == "auth" || words.size() > 2);
  if (command.on_its_own() || signs_in) {
    return Reject("ERR Command not allowed inside a transaction");
  }
  if (keys_.forwards() && command.kind == Command::kWrite && command.plan == nullptr) {
    return Reject("ERR " + CannotForward(command));
  }
  if (!queue_->rejected) {
    queue_->words += words.size();
    for (const std::string_view word : words) queue_->bytes += word.size();
    const RequestLimits most = limits();
    if (queue_->bytes > most.bytes || queue_->words > most.words) {
      return Reject("ERR this MULTI is too large for one commit: it holds at most " +
                    std::to_string(most.bytes) + " bytes and " + std::to_string(most.words) +
                    " words");
    }
    queue_->entries.push_back({&command, {words.begin(), words.end()}});
  }
  replies_.Simple("QUEUED");
}

void Executor::Exec(const Queue& queue) {
  std::vector<std::string_view> words;
  words.reserve(queue.words);  // So that the calls' spans stay valid.
  std::vector<Call> calls;
  calls.reserve(queue.entries.size());
  for (const Queue::Entry& entry : queue.entries) {
    words.insert(words.end(), entry.words.begin(), entry.words.end());
    calls.push_back(CallOf(*entry.command, Words(words).last(entry.words.size())));
  }
  const bool forwarded = keys_.forwards() && std::ranges::any_of(calls, [](const Call& call) {
                           return call.command.kind == Command::kWrite;
                         });
  const std::size_t mark = replies_.mark();
  const bool resp3 = replies_.resp3();
  const int database = client_.database;
  for (int attempt = 1;; ++attempt) {
    try {
      return forwarded ? ExecAsBatch(calls) : ExecInOneState(calls);
    } catch (const Failure& failure) {
      replies_.Rewind(mark);
      replies_.set_resp3(resp3);
      client_.database = database;
      keys_.ForgetHandles();
      if (forwarded && MayBeStale(failure) && attempt < kMostAttempts) continue;
      if (failure.status.code() == Code::kOutcomeUnknown) return Fail(ErrorOf(failure));
      return Fail("EXECABORT Transaction discarded because of: " +
                  std::string(failure.denied ? "NOPERM " : "") + failure.status.message());
    }
  }
}

void Executor::ExecInOneState(std::span<const Call> calls) {
  const std::size_t start = replies_.mark();
  // The body may run again, after a SELECT or an UNWATCH of its own.
  const int database = client_.database;
  const auto watches = std::exchange(client_.watches, {});
  keys_.InOneState([&] {
    replies_.Rewind(start);
    client_.database = database;
    if (!WatchesHold(watches, keys_)) return replies_.NullArray();
    replies_.Array(calls.size());
    const auto deadline = std::chrono::steady_clock::now() + shared_.options.patience;
    for (const Call& call : calls) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw Failure{{Code::kCancelled, "it has kept other writers waiting for " +
                                             std::to_string(shared_.options.patience.count()) +
                                             " ms"}};
      }
      const std::size_t mark = replies_.mark();
      try {
        RunOnce(*KeyedCall(call), true);
      } catch (Refusal& refusal) {
        replies_.Rewind(mark);
        replies_.Error(std::move(refusal.text));
      }
      replies_.RequireRoom();
    }
  });
}

void Executor::ExecAsBatch(std::span<const Call> calls) {
  keys_.ForgetNotes();
  Plan plan(keys_, true);
  std::vector<std::variant<Answer, Refusal>> outcomes;
  for (const Call& call : calls) {
    if (call.command.plan == nullptr) {
      throw Failure{{Code::kInvalidArgument,
                     "this server hands its writes to another writer, so a MULTI that writes "
                     "cannot also hold '" +
                         std::string(call.command.name) + '\''}};
    }
    try {
      const KeyedCall keyed(call);
      outcomes.emplace_back(call.command.plan(*keyed, plan));
      NoteIfAudited(*keyed);
    } catch (Refusal& refusal) {
      outcomes.emplace_back(std::move(refusal));
    } catch (const NeedsOneState&) {
      throw Failure{{Code::kInvalidArgument, CannotForward(call.command)}};
    }
  }
  const std::vector<Change> changes = plan.Write();
  replies_.Array(calls.size());
  for (const auto& outcome : outcomes) {
    if (const Answer* answer = std::get_if<Answer>(&outcome)) {
      answer->Write(changes, replies_);
    } else {
      replies_.Error(std::get<Refusal>(outcome).text);
    }
  }
}

}  // namespace ladder::resp
