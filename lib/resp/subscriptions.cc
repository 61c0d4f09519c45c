#include "resp/subscriptions.h"

#include <algorithm>

#include "resp/command.h"
#include "service/feed_table.h"
#include "service/json.h"
#include "service/number.h"

namespace ladder::resp {
namespace {

constexpr std::size_t kMostChannels = 1000;
constexpr std::size_t kMostWatchedRows = 1000;
constexpr std::size_t kEventsAtOnce = 1000;

Subscriptions::Channel ReadChannel(const Call& call, std::size_t index) {
  constexpr std::string_view kFeed = "ladder:feed";
  constexpr std::string_view kTop = "ladder:top:";
  const std::string_view name = call[index];
  if (name == kFeed) return {.position = Must(call.keys.store().ReadFeed(0, 1)).latest};
  if (name.starts_with(kFeed) && name[kFeed.size()] == ':') {
    if (const auto position = service::ParseNumber<uint64_t>(name.substr(kFeed.size() + 1))) {
      Must(call.keys.store().ReadFeed(*position, 1));
      return {.position = *position};
    }
  }
  const std::size_t colon = name.find(':', kTop.size());
  if (name.starts_with(kTop) && colon != std::string_view::npos &&
      CanBeBoardName(name.substr(colon + 1))) {
    const std::size_t rows =
        service::ParseNumber<std::size_t>(name.substr(kTop.size(), colon - kTop.size()))
            .value_or(0);
    if (rows >= 1 && rows <= kMostWatchedRows)
      return {service::BoardOf(call.client.database, name.substr(colon + 1)), rows};
  }
  Refuse(
      "there is no channel '" + call.Shown(index) +
      "'. Ladder has ladder:top:N:KEY, with N up to 1000, ladder:feed and ladder:feed:POSITION.");
}

void Confirm(const Call& call, std::optional<std::string_view> channel) {
  call.replies.Push(3);
  call.replies.Bulk(call.command.name);
  channel ? call.replies.Bulk(*channel) : call.replies.Null();
  call.replies.Integer(std::ssize(call.client.subscriptions.channels()));
}

void Subscribe(const Call& call) {
  Subscriptions::Channels& channels = call.client.subscriptions.channels();
  if (channels.size() + call.size() - 1 > kMostChannels)
    Refuse("a client has at most " + std::to_string(kMostChannels) + " channels");
  std::vector<Subscriptions::Channel> added;
  for (std::size_t i = 1; i < call.size(); ++i) {
    const std::string& board = added.emplace_back(ReadChannel(call, i)).board;
    PermitSubject(call.client.user(), "subscribe",
                  board.empty() ? std::nullopt : std::optional<std::string_view>(board));
  }
  for (std::size_t i = 1; i < call.size(); ++i) {
    channels.emplace(call[i], std::move(added[i - 1]));
    Confirm(call, call[i]);
  }
}

void Unsubscribe(const Call& call) {
  Subscriptions::Channels& channels = call.client.subscriptions.channels();
  std::vector<std::string> names(call.words.begin() + 1, call.words.end());
  for (auto channel = channels.begin(); call.size() == 1 && channel != channels.end(); ++channel)
    names.push_back(channel->first);
  if (names.empty()) Confirm(call, std::nullopt);
  for (const std::string& name : names) {
    channels.erase(name);
    Confirm(call, name);
  }
}

void SendMessage(std::string_view channel, std::string_view message, Replies& replies) {
  replies.Push(3);
  replies.Bulks({"message", channel, message});
}

std::string TopMessage(const Subscriptions::Channel& channel, Keyspace& keys) {
  const Key* key = keys.Find(channel.board, KeyType::kAny);
  if (key == nullptr) return "[]";
  const BoardView view = key->view.WithProfiles();
  return service::Json(service::List(Must(view.Top(channel.rows)), [&](const Standing& row) {
    service::Datum record = service::StandingRecord(view.options(), row);
    // It changes with every newcomer, anywhere on the board.
    record.items[std::ranges::find(record.names, "total") - record.names.begin()] = {};
    return record;
  }));
}

// Says whether it has sent all.
bool PublishFeed(std::string_view name, Subscriptions::Channel& channel, const Store& store,
                 Replies& replies) {
  const FeedPage page = Must(store.ReadFeed(channel.position, kEventsAtOnce));
  const service::Table table = service::FeedTable(store, page, channel.position);
  table.for_each([&](const service::Row& row) {
    SendMessage(name, service::Json(service::Record(table.headings, row)), replies);
    return true;
  });
  channel.position = page.position;
  return page.position == page.latest;
}

}  // namespace

void Subscriptions::Publish(Keyspace& keys, Replies& replies) {
  const uint64_t commit = keys.store().GetMetrics().last_commit;
  if (commit == seen_commit_) return;
  keys.Trim();
  bool sent_all = true;
  for (auto& [name, channel] : channels_) {
    constexpr std::size_t kEnoughForNow = 1 << 20;
    if (replies.unsent().size() > kEnoughForNow) return;
    std::string message;
    try {
      if (channel.board.empty()) {
        sent_all &= PublishFeed(name, channel, keys.store(), replies);
        continue;
      }
      message = TopMessage(channel, keys);
    } catch (const Failure& failure) {
      sent_all = false;
      // The board was dropped just now.
      if (failure.status.code() == Code::kNotFound) continue;
      message = service::Json(service::Record({{"error", failure.status.message()}}));
    }
    if (message != channel.last_message)
      SendMessage(name, channel.last_message = std::move(message), replies);
  }
  if (sent_all) seen_commit_ = commit;
}

std::vector<Command> SubscriptionCommands() {
  return {
      {"subscribe", -2, Command::kReadOnItsOwn, kNoKeys, Subscribe},
      {"unsubscribe", -1, Command::kReadOnItsOwn, kNoKeys, Unsubscribe},
  };
}

}  // namespace ladder::resp
