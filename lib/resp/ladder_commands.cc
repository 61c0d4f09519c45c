// LADDER.*: a command for each request of the service that needs none of the caller's files.
#include <algorithm>

#include "resp/command.h"
#include "resp/forms.h"
#include "resp/help.h"
#include "resp/selection.h"
#include "service/audit.h"

namespace ladder::resp {
namespace {

using service::Access;
using service::Parameter;
using service::Request;

class CallContext final : public service::Context {
 public:
  CallContext(const Call& call, const Form& form) : call_(call), form_(form) {}

  Store OpenStore() override { return call_.keys.store(); }
  Result<BoardView> View(std::string_view name) override {
    call_.keys.Trim();
    const Key* key = call_.keys.Find(name, KeyType::kAny);
    if (key == nullptr) return Status(Code::kNotFound, "no such key");
    return form_.needs_metadata ? key->view_with_metadata : key->view;
  }
  uint64_t RowsPerRead(uint64_t rows) override {
    if (rows > kRowsAtOnce) call_.keys.RequireOneState();
    return kRowsAtOnce;
  }
  const service::User& user() const override { return call_.client.user(); }
  bool forwards() const override { return call_.keys.forwards(); }
  bool ShowProgress(const Progress& /*progress*/) override {
    return !call_.shared.stopping && !call_.client.account->retired;
  }

 private:
  std::vector<Change> Commit(const Batch& batch, const WriteOptions& options) override {
    return call_.keys.Write(batch, options);
  }

  const Call& call_;
  const Form& form_;
};

service::Arguments ReadArguments(const Call& call, const Form& form) {
  service::Arguments arguments;
  const auto option_at = [&](std::size_t index) {
    return std::ranges::find_if(form.options, [&](const Parameter* option) {
      // The last word is a value, unless it can be a flag.
      return call.Is(index, std::string_view(option->name).substr(2)) &&
             (index + 1 < call.size() || option->type.kind == service::Type::kFlag);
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

void RunRequest(const Call& call) {
  const Form& form = Forms().find(call.command.name)->second;
  const service::Arguments arguments = ReadArguments(call, form);
  CallContext context(call, form);
  const std::size_t mark = call.replies.mark();
  try {
    const service::Reply reply = context.Run(*form.request, arguments);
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
  Permit(call.client.user(), *form.request, arguments);
  plan.RequireOwnCommit();
  if (auto note = NoteOf(*form.request, arguments, call.client.user(), call.keys.store(),
                         call.keys.forwards())) {
    call.keys.AddNote(std::move(*note));
  }
  const std::size_t first = plan.changes();
  form.request->add_operation(arguments, plan.batch());
  return plan.AnswerFrom(first, Answer::kRows);
}

}  // namespace

std::vector<Command> LadderCommands() {
  std::vector<Command> commands = {{"ladder.help", -1, Command::kServer, kNoKeys, LadderHelp}};
  for (const auto& [name, form] : Forms()) {
    const Request& request = *form.request;
    Command command = {name, 1, Command::kWriteOnItsOwn, kNoKeys, RunRequest};
    bool fixed = form.options.empty();
    for (const Parameter* parameter : form.positional) {
      command.arity += static_cast<int>(parameter->least);
      fixed &= parameter->least == parameter->most;
    }
    if (!fixed) command.arity = -command.arity;
    const std::string subject = form.positional.empty() ? "" : form.positional[0]->name;
    const bool on_board = subject == "BOARD";
    if (on_board || subject == "SERIES") command.keys = {};
    // The short reads of a board use nothing but Context::View, which a transaction can give.
    if (request.access == Access::kRead) {
      command.kind = form.is_short && on_board ? Command::kRead : Command::kReadOnItsOwn;
    } else if (form.is_short) {
      command = {name, command.arity, Command::kWrite, kNoKeys, nullptr, PlanRequest};
    }
    command.request = &request;
    commands.push_back(command);
  }
  return commands;
}

}  // namespace ladder::resp
