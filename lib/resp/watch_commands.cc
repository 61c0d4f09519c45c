// WATCH, which sees every writer of the store and not only this server's clients.
#include <algorithm>

#include "resp/command.h"

namespace ladder::resp {
namespace {

void WatchKeys(const Call& call) {
  if (call.keys.forwards())
    Refuse("this server hands its writes to another writer, so it cannot watch a key");
  Watches& watches = call.client.watches;
  if (watches.size() + call.size() > kMaxRows)
    Refuse("a client watches at most " + std::to_string(kMaxRows) + " keys");
  // In a transaction, or a write that is under way could be counted here and be seen only later.
  call.keys.InOneState([&] {
    for (const std::string_view name : call.words.subspan(1)) {
      const Key* key = call.keys.Find(name, KeyType::kAny);
      Watch watch;
      if (key != nullptr) watch = {key->board, call.keys.RevisionOf(*key->board).value_or(0)};
      watches.emplace(name, std::move(watch));
    }
  });
  call.replies.Ok();
}

void UnwatchKeys(const Call& call) {
  call.client.watches.clear();
  call.replies.Ok();
}

}  // namespace

bool WatchesHold(const Watches& watches, Keyspace& keys) {
  return std::ranges::all_of(watches, [&](const auto& named) {
    const auto& [name, watch] = named;
    const Key* key = keys.Find(name, KeyType::kAny);
    if (key == nullptr || !watch.board) return key == nullptr && !watch.board;
    return key->view.name() == watch.board->name() &&
           keys.RevisionOf(*watch.board) == watch.revision;
  });
}

std::vector<Command> WatchCommands() {
  return {
      {"watch", -2, Command::kConnection, kAllKeys, WatchKeys},
      {"unwatch", 1, Command::kConnection, kNoKeys, UnwatchKeys},
  };
}

}  // namespace ladder::resp
