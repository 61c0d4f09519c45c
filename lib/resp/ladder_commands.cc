// LADDER.*: a command for each request of the service that needs none of the caller's files.
#include <algorithm>
#include <map>

#include "resp/command.h"
#include "resp/selection.h"
#include "resp/service_reply.h"
#include "service/request.h"

namespace ladder::resp {
namespace {

using service::Access;
using service::Parameter;
using service::Request;

// How a command's words and reply map to a request.
struct Form {
  const Request* request = nullptr;
  std::vector<const Parameter*> positional{};
  std::vector<const Parameter*> options{};  // Each follows its name, without the dashes.
  // A short form takes its options by position, and may also have the two functions.
  bool is_short = false;
  void (*write)(const service::Reply&, Replies&) = WriteServiceReply;
  void (*write_missing)(Replies&) = nullptr;  // For an unknown board, series or member.
};

void WriteRankAlone(const service::Reply& reply, Replies& replies) {
  std::get<service::Standings>(reply.value).for_each([&](const Standing& row, const auto&) {
    replies.Integer(static_cast<int64_t>(row.rank));
    return true;
  });
}

void WriteBoardAlone(const service::Reply& reply, Replies& replies) {
  replies.Bulk(std::get<service::Datum>(reply.value)["board"].text);
}

class CallContext final : public service::Context {
 public:
  CallContext(const Call& call, const Form& form) : call_(call), form_(form) {}

  Store OpenStore() override {
    if (call_.keys.forwards() && form_.request->access > Access::kBatch) {
      Refuse("this server hands its writes to another writer, so it cannot run '" +
             std::string(call_.command.name) + '\'');
    }
    return call_.keys.store();
  }
  Result<BoardView> View(std::string_view name) override {
    call_.keys.Trim();
    const Key* key = call_.keys.Find(name);
    if (key == nullptr) {
      const Result<Board> season = service::OpenBoardOrSeason(call_.keys.store(), name);
      if (season.ok()) key = call_.keys.Find(season->name());
    }
    if (key == nullptr) return Status(Code::kNotFound, "no such key");
    return form_.write == WriteRankAlone ? key->view : key->view_with_metadata;
  }
  uint64_t RowsPerRead(uint64_t rows) override {
    if (rows > kRowsAtOnce) call_.keys.RequireOneState();
    return kRowsAtOnce;
  }
  std::vector<Change> Write(const Batch& batch, const WriteOptions& options) override {
    if (!call_.keys.forwards()) return Must(call_.keys.store().Write(batch, options));
    if (!options.request_id.empty()) {
      Refuse("this server hands its writes to another writer, so it takes no request id");
    }
    std::vector<Change> changes = call_.keys.Write(batch);
    RequireChanges(changes, batch.size());
    return changes;
  }
  bool ShowProgress(const Progress& /*progress*/) override { return !call_.shared.stopping; }

 private:
  const Call& call_;
  const Form& form_;
};

service::Arguments ReadArguments(const Call& call, const Form& form) {
  service::Arguments arguments;
  const auto option_at = [&](std::size_t index) {
    return std::ranges::find_if(form.options, [&](const Parameter* option) {
      return call.Is(index, std::string_view(option->name).substr(2));
    });
  };
  std::size_t next = 1;
  const auto take = [&](const Parameter& parameter) {
    if (next == call.size()) RefuseSyntax();
    // Clients expect Redis's own rules and errors for a count.
    if (parameter.type.kind == service::Type::kCount && call.Integer(next) < 0) {
      Refuse("value is out of range, must be positive");
    }
    arguments.Add(parameter, std::string(call[next++]));
  };
  for (const Parameter* parameter : form.positional) {
    for (std::size_t taken = 0; taken < parameter->most; ++taken) {
      const bool ended = next == call.size() || option_at(next) != form.options.end();
      if (ended && taken >= parameter->least) break;
      take(*parameter);
    }
  }
  while (next < call.size()) {
    const auto option = option_at(next++);
    if (option == form.options.end()) RefuseSyntax();
    (*option)->type.kind == service::Type::kFlag ? arguments.Add(**option, "") : take(**option);
  }
  // The window's two sides come together or not at all.
  if (form.is_short && arguments.Has("--above") != arguments.Has("--below")) RefuseSyntax();
  return arguments;
}

Form FormOf(const Request& request, bool is_short) {
  Form form = {.request = &request, .is_short = is_short};
  for (const Parameter& parameter : request.parameters) {
    (is_short || parameter.positional() ? form.positional : form.options).push_back(&parameter);
  }
  return form;
}

std::map<std::string, Form, std::less<>> MakeForms() {
  std::map<std::string, Form, std::less<>> forms;
  // A parameter that its request gains later follows its name, so as not to shift the other words.
  const auto add_short = [&](const std::string& name, std::string_view request, std::size_t count,
                             void (*write_missing)(Replies&) = nullptr) -> Form& {
    Form& form = forms["ladder." + name] = FormOf(*service::FindRequest(request), true);
    form.options.assign(form.positional.begin() + static_cast<std::ptrdiff_t>(count),
                        form.positional.end());
    form.positional.resize(count);
    form.write_missing = write_missing;
    return form;
  };
  const auto null = [](Replies& replies) { replies.Null(); };
  const auto empty = [](Replies& replies) { replies.Array(0); };
  add_short("rank", "rank", 2, null).write = WriteRankAlone;
  add_short("find", "rank", 2, [](Replies& replies) { replies.NullArray(); });
  add_short("top", "top", 3, empty);
  add_short("around", "around", 4, empty);
  // Any word could be a member there, so the options come under another name.
  add_short("among", "among", 2, empty).options.clear();
  forms["ladder.friends"] = FormOf(*service::FindRequest("among"), false);
  add_short("season", "season current", 1, null).write = WriteBoardAlone;
  add_short("purgevotes", "vote purge", 2);
  for (const char* name : {"hide", "unhide", "erase", "describe"}) add_short(name, name, 2);

  for (const Request& request : service::AllRequests()) {
    if (!request.run || request.scope != service::Scope::kAnywhere) continue;
    std::string name = "ladder." + request.name;
    std::ranges::replace(name, ' ', '.');
    forms.try_emplace(name, FormOf(request, false));
  }
  return forms;
}

const auto& Forms() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kForms = new auto(MakeForms());
  return *kForms;
}

void RunRequest(const Call& call) {
  const Form& form = Forms().find(call.command.name)->second;
  const service::Arguments arguments = ReadArguments(call, form);
  CallContext context(call, form);
  const std::size_t mark = call.replies.mark();
  try {
    const service::Reply reply = form.request->run(arguments, context);
    if (reply.verdict != service::Verdict::kNo || form.write_missing == nullptr) {
      return form.write(reply, call.replies);
    }
  } catch (const Failure& failure) {
    if (failure.status.code() != Code::kNotFound || form.write_missing == nullptr) throw;
    call.replies.Rewind(mark);
  }
  form.write_missing(call.replies);
}

Answer PlanRequest(const Call& call, Plan& plan) {
  const Form& form = Forms().find(call.command.name)->second;
  const service::Arguments arguments = ReadArguments(call, form);
  plan.RequireOwnCommit();
  const std::size_t first = plan.changes();
  form.request->add_operation(arguments, plan.batch());
  return plan.AnswerFrom(first, Answer::kRows);
}

}  // namespace

std::vector<Command> LadderCommands() {
  std::vector<Command> commands;
  for (const auto& [name, form] : Forms()) {
    const Request& request = *form.request;
    Command command = {name, 1, Command::kWriteOnItsOwn, kNoKeys, RunRequest};
    bool fixed = form.options.empty();
    for (const Parameter* parameter : form.positional) {
      command.arity += static_cast<int>(parameter->least);
      fixed &= parameter->least == parameter->most;
    }
    if (!fixed) command.arity = -command.arity;
    const bool on_board = !form.positional.empty() && form.positional[0]->name == "BOARD";
    if (on_board) command.keys = {};
    // The short reads of a board use nothing but Context::View, which a transaction can give.
    if (request.access == Access::kRead) {
      command.kind = form.is_short && on_board ? Command::kRead : Command::kReadOnItsOwn;
    } else if (form.is_short) {
      command = {name, command.arity, Command::kWrite, kNoKeys, nullptr, PlanRequest};
    }
    commands.push_back(command);
  }
  return commands;
}

}  // namespace ladder::resp
