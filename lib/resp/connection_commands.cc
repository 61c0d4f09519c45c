// Commands about the connection itself.
#include <algorithm>
#include <utility>

#include "resp/command.h"

namespace ladder::resp {
namespace {

constexpr std::size_t kLongestLabel = 256;

void Authenticate(const Call& call, std::string_view user, std::string_view secret) {
  const auto [account, turned_away] =
      call.shared.core->SignIn(user, std::string(secret), call.client.peer, call.shared.stopping);
  if (turned_away) Refuse("too many failed sign-ins; try again in a few seconds");
  if (!account) throw Refusal{"WRONGPASS invalid username-password pair or user is disabled."};
  // They were checked for the user who made them.
  if (call.client.account != account) call.client.subscriptions.channels().clear();
  call.client.account = account;
  if (!call.client.in_exec) call.shared.clients.Label(call.client.id, &Clients::Labels::user, user);
}

void Auth(const Call& call) {
  if (call.size() > 3) RefuseSyntax();
  if (call.size() == 2 && call.shared.core->anonymous()) {
    Refuse(
        "AUTH <password> called without any password configured for the default user. Are you "
        "sure your configuration is correct?");
  }
  Authenticate(call, call.size() == 3 ? call[1] : "default", call.words.back());
  call.replies.Ok();
}

void CheckLabel(std::string_view text, const std::string& what) {
  if (!std::ranges::all_of(text, [](char byte) { return byte >= '!' && byte <= '~'; })) {
    Refuse(what + " cannot contain spaces, newlines or special characters.");
  }
  if (text.size() > kLongestLabel) {
    Refuse(what + " cannot be longer than " + std::to_string(kLongestLabel) + " bytes");
  }
}

void Hello(const Call& call) {
  const std::optional<int64_t> version =
      call.size() > 1 ? ParseInteger(call[1]) : (call.replies.resp3() ? 3 : 2);
  if (!version) Refuse("Protocol version is not an integer or out of range");
  if (*version != 2 && *version != 3) throw Refusal{"NOPROTO unsupported protocol version"};
  Words credentials;
  std::optional<std::string_view> name;
  for (std::size_t i = 2; i < call.size(); ++i) {
    if (call.Is(i, "auth") && i + 2 < call.size()) {
      credentials = call.words.subspan(i + 1, 2);
      i += 2;
    } else if (call.Is(i, "setname") && i + 1 < call.size()) {
      name = call[++i];
      CheckLabel(*name, "Client names");
    } else {
      Refuse("Syntax error in HELLO option '" + call.Shown(i) + '\'');
    }
  }
  if (!credentials.empty()) Authenticate(call, credentials[0], credentials[1]);
  if (!call.client.account) {
    throw Refusal{
        "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO "
        "<proto> AUTH <user> <pass> option can be used to authenticate the client and select the "
        "RESP protocol version at the same time"};
  }
  if (name) call.shared.clients.Label(call.client.id, &Clients::Labels::name, *name);

  Replies& replies = call.replies;
  replies.set_resp3(*version == 3);
  replies.Map(7);
  replies.Bulks({"server", "redis", "version", kRedisVersion, "proto"});
  replies.Integer(*version);
  replies.Bulk("id");
  replies.Integer(call.client.id);
  replies.Bulks({"mode", "standalone", "role", "master", "modules"});
  replies.Array(0);
}

void Ping(const Call& call) {
  if (call.size() > 2) Refuse(WrongArity("ping"));
  // As Redis does when it cannot write to its disk.
  if (const Status health = call.shared.store.Health().status; !health.ok())
    throw Refusal{"MISCONF the store takes no writes: " + health.message()};
  if (!call.client.subscriptions.empty() && !call.replies.resp3()) {
    call.replies.Array(2);
    return call.replies.Bulks({"pong", call.size() == 2 ? call[1] : ""});
  }
  call.size() == 2 ? call.replies.Bulk(call[1]) : call.replies.Simple("PONG");
}

void Echo(const Call& call) { call.replies.Bulk(call[1]); }

void Quit(const Call& call) {
  call.client.closing = true;
  call.replies.Ok();
}

void Select(const Call& call) {
  const int64_t database = call.Integer(1);
  if (!std::in_range<int>(database))
    Refuse("value is out of range, value must between -2147483648 and 2147483647");
  if (database < 0 || database >= service::kDatabases) Refuse("DB index is out of range");
  call.client.database = static_cast<int>(database);
  if (!call.client.in_exec)
    call.shared.clients.Label(call.client.id, &Clients::Labels::database, call[1]);
  call.replies.Ok();
}

void TellTime(const Call& call) {
  const int64_t milliseconds = Must(call.keys.store().Now()).time_since_epoch().count();
  call.replies.Array(2);
  call.replies.Bulks(
      {std::to_string(milliseconds / 1000), std::to_string(milliseconds % 1000 * 1000)});
}

void ListClients(const Call& call, bool only_own) {
  std::string text;
  for (const auto& [id, labels] : call.shared.clients.All()) {
    if (only_own && id != call.client.id) continue;
    text += "id=" + std::to_string(id) + " name=" + labels.name + " db=" + labels.database +
            " user=" + labels.user + " lib-name=" + labels.library + " lib-ver=" + labels.version;
    // Ladder keeps none of these, but clients fail to parse a line without them.
    text +=
        " age=0 idle=0 sub=0 psub=0 multi=-1 qbuf=0 qbuf-free=0 argv-mem=0 obl=0 oll=0 omem=0 "
        "tot-mem=0\n";
  }
  call.replies.Text(text);
}

void ClientCommand(const Call& call) {
  Clients& clients = call.shared.clients;
  if (call.IsSubcommand("id", 2)) return call.replies.Integer(call.client.id);
  if (call.IsSubcommand("info", 2)) return ListClients(call, true);
  if (call.IsSubcommand("list", -2)) {
    if (call.size() > 2) Refuse("Ladder's CLIENT LIST takes no filter");
    return ListClients(call, false);
  }
  if (call.IsSubcommand("getname", 2)) {
    const std::string name = clients.All().at(call.client.id).name;
    return name.empty() ? call.replies.Null() : call.replies.Bulk(name);
  }
  if (call.IsSubcommand("setname", 3)) {
    CheckLabel(call[2], "Client names");
    clients.Label(call.client.id, &Clients::Labels::name, call[2]);
  } else if (call.IsSubcommand("setinfo", 4)) {
    const bool library = call.Is(2, "lib-name");
    if (!library && !call.Is(2, "lib-ver")) Refuse("Unrecognized option '" + call.Shown(2) + '\'');
    CheckLabel(call[3], call.Shown(2));
    clients.Label(call.client.id, library ? &Clients::Labels::library : &Clients::Labels::version,
                  call[3]);
  } else {
    call.RefuseSubcommand("ID, INFO, LIST, GETNAME, SETNAME and SETINFO");
  }
  call.replies.Ok();
}

}  // namespace

std::vector<Command> ConnectionCommands() {
  return {
      {"auth", -2, Command::kNoAuth, kNoKeys, Auth},
      {"hello", -1, Command::kNoAuth, kNoKeys, Hello},
      {"quit", -1, Command::kNoAuth, kNoKeys, Quit},
      {"ping", -1, Command::kServer, kNoKeys, Ping},
      {"echo", 2, Command::kServer, kNoKeys, Echo},
      {"select", 2, Command::kServer, kNoKeys, Select},
      {"time", 1, Command::kServer, kNoKeys, TellTime},
      {"client", -2, Command::kConnection, kNoKeys, ClientCommand},
      {"multi", 1, Command::kConnection, kNoKeys},
      {"exec", 1, Command::kConnection, kNoKeys},
      {"discard", 1, Command::kConnection, kNoKeys},
  };
}

}  // namespace ladder::resp
