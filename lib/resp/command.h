// What a command is. To add one of Redis's, list it at the end of one of the *_commands.cc files.
// The LADDER.* commands come from the table in service/request.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "resp/errors.h"
#include "resp/keyspace.h"
#include "resp/plan.h"
#include "resp/reply.h"
#include "resp/request_parser.h"
#include "resp/scale.h"
#include "resp/shared.h"
#include "resp/subscriptions.h"

namespace ladder::resp {

struct Command;

// Whose replies these are. Clients choose what they send by it.
inline constexpr std::string_view kRedisVersion = "7.2.0";

// A key as WATCH found it.
struct Watch {
  std::optional<Board> board;
  uint64_t revision = 0;
};

using Watches = std::map<std::string, Watch, std::less<>>;

struct Client {
  // Only once it has signed in.
  const service::User& user() const { return account->line.user; }

  int64_t id = 0;
  std::string peer{};
  supervisor::SignedIn account{};  // Null until then.
  bool closing = false;
  bool in_exec = false;  // Or in a script. Its commands must then share one commit, however large.
  int database = 0;
  Watches watches{};
  Subscriptions subscriptions{};
};

// One request, and all that it may use. Its readers throw Redis's own errors.
struct Call {
  std::size_t size() const { return words.size(); }
  std::string_view operator[](std::size_t index) const { return words[index]; }
  // In any letter case. `lower` has no capitals.
  bool Is(std::size_t index, std::string_view lower) const;
  // Whether the second word is this. If so, it checks `arity`, which is as in Command.
  bool IsSubcommand(std::string_view lower, int arity) const;
  [[noreturn]] void RefuseSubcommand(const std::string& known) const;
  int64_t Integer(std::size_t index) const;
  Interval IntervalOf(std::size_t min, std::size_t max) const;
  NameInterval NamesOf(std::size_t min, std::size_t max) const;
  // As a pattern for GlobMatches.
  std::string_view Pattern(std::size_t index) const;
  // Cut short, for a message.
  std::string Shown(std::size_t index) const { return std::string(words[index].substr(0, 128)); }

  const Command& command;
  Words words;
  Keyspace& keys;
  Replies& replies;
  Client& client;
  Shared& shared;
};

struct Command {
  enum Kind : uint8_t {
    kRead,
    kWrite,
    kServer,        // It needs no board.
    kConnection,    // It finds its own way to what it needs, and no script may call it.
    kNoAuth,        // The same, and it needs no password.
    kReadOnItsOwn,  // These two run once, and cannot be part of a transaction.
    kWriteOnItsOwn,
  };
  // Where the keys are among its words. The last counts back from the end if it is negative.
  struct Keys {
    int first = 1;
    int last = 1;
    int counted_at = 0;  // A word that says how many more keys follow it.
  };

  bool on_its_own() const { return kind == kReadOnItsOwn || kind == kWriteOnItsOwn; }

  std::string_view name;
  int arity = 0;  // Its words with the name, or if negative the least of them.
  Kind kind = kRead;
  Keys keys{};
  // A write that a batch can express has `plan`, and all else has `run`. Either may be called again
  // for the same request. MULTI, EXEC and DISCARD are the executor's own, and have neither.
  void (*run)(const Call&) = nullptr;
  Answer (*plan)(const Call&, Plan&) = nullptr;
  // Does the same outside any transaction, once the store has found it too large for a commit.
  void (*oversized)(const Call&) = nullptr;

  const service::Request* request = nullptr;  // Of a LADDER.* command, which checks and audits.
  // The table fills these in, from roles.cc.
  service::Role role = service::Role::kAdmin;
  enum class Audit : uint8_t { kNever, kForNamedUsers, kAlways } audit = Audit::kNever;
};

// A call whose keys are the names of their boards in the client's database. Every call that runs is
// made into one, which throws Failure unless the client's user may make it.
class KeyedCall {
 public:
  explicit KeyedCall(const Call& call);
  KeyedCall(const KeyedCall&) = delete;
  KeyedCall& operator=(const KeyedCall&) = delete;

  const Call& operator*() const { return call_; }

 private:
  std::vector<std::string> boards_;
  std::vector<std::string_view> words_;
  Call call_;
};

// Runs a command once, in a commit of its own or in the transaction that is open. Handles are
// quicker than names, but fail if their board has gone.
void RunOnce(const Call& call, bool by_name);
// Within a transaction: whether none of the keys has changed.
bool WatchesHold(const Watches& watches, Keyspace& keys);

inline constexpr Command::Keys kNoKeys = {0, 0};
inline constexpr Command::Keys kAllKeys = {1, -1};

std::vector<Command> MemberCommands();
std::vector<Command> RangeCommands();
std::vector<Command> UpdateCommands();
std::vector<Command> CombineCommands();
std::vector<Command> HashCommands();
std::vector<Command> KeyCommands();
std::vector<Command> WatchCommands();
std::vector<Command> ScriptCommands();
std::vector<Command> SubscriptionCommands();
std::vector<Command> ScanCommands();
std::vector<Command> ConnectionCommands();
std::vector<Command> InfoCommands();
std::vector<Command> LadderCommands();

const std::vector<Command>& AllCommands();
std::vector<supervisor::RequestTimes*> TimesOfCommands(supervisor::Traffic& traffic);
// In any letter case. Null if there is none.
const Command* FindCommand(std::string_view name);

bool EqualsInAnyCase(std::string_view word, std::string_view lower);
bool HasArity(Words words, int arity);
std::string WrongArity(std::string_view command);

}  // namespace ladder::resp
