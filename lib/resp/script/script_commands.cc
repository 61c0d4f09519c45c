// EVAL, EVALSHA and SCRIPT.
#include <algorithm>
#include <optional>

#include "base/scope_exit.h"
#include "resp/command.h"
#include "resp/script/sandbox.h"

namespace ladder::resp {
namespace {

Sandbox::Limits LimitsOfScripts(const Call& call) {
  const ServerOptions& options = call.shared.options;
  if (!options.scripts) Refuse("scripts are off; `ladder serve --scripts` turns them on");
  return {options.script_timeout, options.script_memory_bytes};
}

ScriptCache::Source FindScript(const Call& call, std::size_t index, std::string& sha) {
  sha = call.Shown(index);
  for (char& digit : sha) {
    if (digit >= 'A' && digit <= 'F') digit = static_cast<char>(digit - 'A' + 'a');
  }
  return call.shared.scripts.Find(sha);
}

void RunForScript(const Call& script, bool only_reads, Words words, Replies& replies) {
  const Command* command = FindCommand(words[0]);
  if (command == nullptr) Refuse("Unknown Redis command called from script");
  if (!HasArity(words, command->arity))
    Refuse("Wrong number of args calling Redis command from script");
  if (command->kind > Command::kServer) Refuse("This Redis command is not allowed from script");
  if (command->kind == Command::kWrite && only_reads) {
    Refuse("Write commands are not allowed from read-only scripts.");
  }
  if (command->kind == Command::kWrite && script.keys.forwards()) {
    Refuse("this server hands its writes to another writer, so its scripts can only read");
  }
  RunOnce(*KeyedCall({*command, words, script.keys, replies, script.client, script.shared}), true);
}

// Within a transaction.
void RunScript(const Call& call, Sandbox& sandbox, std::string_view sha) {
  Client& client = call.client;
  const detail::ScopeExit restore(
      [&client, database = client.database, in_exec = std::exchange(client.in_exec, true)] {
        client.database = database;
        client.in_exec = in_exec;
      });
  Replies replies(call.shared.options.script_memory_bytes);
  const auto run_command = [&](Words words) {
    replies.Rewind(0);
    try {
      RunForScript(call, sandbox.only_reads() || call.command.name.ends_with("_ro"), words,
                   replies);
    } catch (Refusal& refusal) {
      replies.Rewind(0);
      replies.Error(std::move(refusal.text));
    }
    return replies.unsent();
  };
  sandbox.Run(run_command, sha, call.replies);
}

template <bool kBySha>
void Eval(const Call& call) {
  const Sandbox::Limits limits = LimitsOfScripts(call);
  const int64_t key_count = call.Integer(2);
  const Words rest = call.words.subspan(3);
  if (key_count > std::ssize(rest)) Refuse("Number of keys can't be greater than number of args");
  if (key_count < 0) Refuse("Number of keys can't be negative");
  std::string sha = kBySha ? "" : Sha1(call[1]);
  const ScriptCache::Source kept = kBySha ? FindScript(call, 1, sha) : nullptr;
  if (kBySha && !kept) throw Refusal{"NOSCRIPT No matching script. Please use EVAL."};

  // It compiles before other writers have to wait, and again only if the transaction starts again.
  std::optional<Sandbox> sandbox;
  const auto compile = [&] {
    sandbox.emplace(kBySha ? *kept : call[1], rest.first(key_count), rest.subspan(key_count),
                    limits);
  };
  compile();
  if (!kBySha) call.shared.scripts.Add(sha, call[1]);
  if (call.keys.in_one_state()) return RunScript(call, *sandbox, sha);
  const std::size_t mark = call.replies.mark();
  bool is_used = false;
  call.keys.InOneState([&] {
    if (std::exchange(is_used, true)) compile();
    call.replies.Rewind(mark);
    RunScript(call, *sandbox, sha);
  });
}

void Script(const Call& call) {
  const Sandbox::Limits limits = LimitsOfScripts(call);
  if (call.IsSubcommand("load", 3)) {
    const Sandbox compiled(call[2], {}, {}, limits);
    const std::string sha = Sha1(call[2]);
    call.shared.scripts.Add(sha, call[2]);
    call.replies.Bulk(sha);
  } else if (call.IsSubcommand("exists", -3)) {
    call.replies.Array(call.size() - 2);
    std::string sha;
    for (std::size_t i = 2; i < call.size(); ++i)
      call.replies.Integer(FindScript(call, i, sha) ? 1 : 0);
  } else if (call.IsSubcommand("flush", -2)) {
    if (call.size() > 3 || (call.size() == 3 && !call.Is(2, "sync") && !call.Is(2, "async"))) {
      Refuse("SCRIPT FLUSH only support SYNC|ASYNC option");
    }
    PermitRole(call.client.user(), "script flush", service::Role::kAdmin);
    call.shared.scripts.Clear();
    call.replies.Ok();
  } else {
    call.RefuseSubcommand("EXISTS, FLUSH and LOAD");
  }
}

}  // namespace

// A script's keys stay as its client gave them, until it passes them to a command.
std::vector<Command> ScriptCommands() {
  return {
      {"eval", -3, Command::kConnection, kNoKeys, Eval<false>},
      {"eval_ro", -3, Command::kConnection, kNoKeys, Eval<false>},
      {"evalsha", -3, Command::kConnection, kNoKeys, Eval<true>},
      {"evalsha_ro", -3, Command::kConnection, kNoKeys, Eval<true>},
      {"script", -2, Command::kConnection, kNoKeys, Script},
  };
}

}  // namespace ladder::resp
