#include "resp/command.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "resp/numbers.h"

namespace ladder::resp {
namespace {

char Lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte; }

struct CommandTable {
  CommandTable() {
    for (const auto& group :
         {MemberCommands(), RangeCommands(), UpdateCommands(), CombineCommands(), KeyCommands(),
          ScanCommands(), ConnectionCommands(), InfoCommands(), LadderCommands()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    for (const Command& command : all) by_name[command.name] = &command;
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

const Command* FindCommand(std::string_view name) {
  std::array<char, 64> lower{};
  if (name.size() > lower.size()) return nullptr;
  std::ranges::transform(name, lower.begin(), Lower);
  const auto found = Table().by_name.find({lower.data(), name.size()});
  return found == Table().by_name.end() ? nullptr : found->second;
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

std::string_view Call::Pattern(std::size_t index) const {
  constexpr std::size_t kLongest = 2 * kMaxNameBytes;
  if (words[index].size() > kLongest) {
    Refuse("a pattern holds at most " + std::to_string(kLongest) + " bytes");
  }
  return words[index];
}

}  // namespace ladder::resp
