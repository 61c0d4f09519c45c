#include "resp/command.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "resp/numbers.h"
#include "resp/roles.h"

namespace ladder::resp {
namespace {

char Lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte; }

struct CommandTable {
  CommandTable() {
    for (const auto& group :
         {MemberCommands(), RangeCommands(), UpdateCommands(), CombineCommands(), HashCommands(),
          KeyCommands(), WatchCommands(), ScriptCommands(), SubscriptionCommands(), ScanCommands(),
          ConnectionCommands(), InfoCommands(), LadderCommands()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    for (Command& command : all) {
      AssignRole(command);
      by_name[command.name] = &command;
    }
  }

  std::vector<Command> all;
  std::unordered_map<std::string_view, const Command*> by_name;
};

const CommandTable& Table() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kTable = new CommandTable();
  return *kTable;
}

}  // namespace

const std::vector<Command>& AllCommands() { return Table().all; }

std::vector<supervisor::RequestTimes*> TimesOfCommands(supervisor::Traffic& traffic) {
  std::vector<supervisor::RequestTimes*> times;
  for (const Command& command : AllCommands())
    times.push_back(&traffic.Of("resp", std::string(command.name)));
  return times;
}

const Command* FindCommand(std::string_view name) {
  std::array<char, 64> lower{};
  if (name.size() > lower.size()) return nullptr;
  std::ranges::transform(name, lower.begin(), Lower);
  const auto found = Table().by_name.find({lower.data(), name.size()});
  return found == Table().by_name.end() ? nullptr : found->second;
}

KeyedCall::KeyedCall(const Call& call) : call_(call) {
  const Command& command = call.command;
  if (command.kind == Command::kNoAuth) return;
  const service::User& user = call.client.user();
  PermitRole(user, command.name, command.role);
  const bool checks_keys = !user.prefixes.empty() && command.request == nullptr;
  if (call.client.database == 0 && !checks_keys) return;
  const auto [first, last, counted_at] = command.keys;
  if (checks_keys && first == 0 && counted_at == 0 && command.kind <= Command::kWrite)
    PermitSubject(user, command.name, std::nullopt);
  const int64_t size = std::ssize(call.words);
  const int64_t counted = counted_at > 0 ? ParseInteger(call[counted_at]).value_or(0) : 0;
  boards_.reserve(size);
  words_.assign(call.words.begin(), call.words.end());
  for (int64_t i = 1; i < size; ++i) {
    const bool is_key = (i >= first && i <= (last < 0 ? size + last : last)) ||
                        (i > counted_at && i - counted_at <= counted);
    if (!is_key) continue;
    words_[i] = boards_.emplace_back(service::BoardOf(call.client.database, call[i]));
    if (checks_keys) PermitSubject(user, command.name, words_[i]);
  }
  call_.words = words_;
}

void RunOnce(const Call& call, bool by_name) {
  call.keys.ForgetNotes();
  NoteIfAudited(call);
  if (call.command.run != nullptr) return call.command.run(call);
  Plan plan(call.keys, by_name);
  const Answer answer = call.command.plan(call, plan);
  answer.Write(plan.Write(), call.replies);
}

bool EqualsInAnyCase(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, {}, Lower);
}

bool HasArity(Words words, int arity) {
  return arity >= 0 ? std::ssize(words) == arity : std::ssize(words) >= -arity;
}

std::string WrongArity(std::string_view command) {
  return "wrong number of arguments for '" + std::string(command) + "' command";
}

bool Call::Is(std::size_t index, std::string_view lower) const {
  return index < size() && EqualsInAnyCase(words[index], lower);
}

bool Call::IsSubcommand(std::string_view lower, int arity) const {
  if (!Is(1, lower)) return false;
  if (!HasArity(words, arity))
    Refuse(WrongArity(std::string(command.name) + '|' + std::string(lower)));
  return true;
}

void Call::RefuseSubcommand(const std::string& known) const {
  Refuse("unknown subcommand '" + Shown(1) + "'. Ladder has " + known + '.');
}

int64_t Call::Integer(std::size_t index) const {
  const std::optional<int64_t> number = ParseInteger(words[index]);
  if (!number) Refuse("value is not an integer or out of range");
  return *number;
}

Interval Call::IntervalOf(std::size_t min, std::size_t max) const {
  const std::optional<Bound> low = ParseBound(words[min]);
  const std::optional<Bound> high = ParseBound(words[max]);
  if (!low || !high) Refuse("min or max is not a float");
  return {*low, *high};
}

NameInterval Call::NamesOf(std::size_t min, std::size_t max) const {
  for (const std::string_view end : {words[min], words[max]}) {
    if (end != "-" && end != "+" && !end.starts_with('(') && !end.starts_with('['))
      Refuse("min or max not valid string range item");
  }
  return {words[min], words[max]};
}

std::string_view Call::Pattern(std::size_t index) const {
  constexpr std::size_t kLongest = 2 * kMaxNameBytes;
  if (words[index].size() > kLongest) {
    Refuse("a pattern holds at most " + std::to_string(kLongest) + " bytes");
  }
  return words[index];
}

}  // namespace ladder::resp
