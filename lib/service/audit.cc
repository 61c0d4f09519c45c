#include "service/audit.h"

#include "service/board_flags.h"
#include "service/text.h"

namespace ladder::service {

AuditNote NoteOnBoard(const Store& store, const User& user, std::string_view action,
                      std::string_view board, const std::vector<std::string>& details) {
  AuditNote note;
  note.action = action;
  note.user = user.name;
  note.board = board.substr(0, kMaxAuditTextBytes);
  note.details = Join(details, " ").substr(0, kMaxAuditTextBytes);
  const Result<Board> opened = OpenBoardOrSeason(store, board);
  if (opened.ok()) note.id_space = opened->options().id_space;
  return note;
}

std::optional<AuditNote> NoteOf(const Request& request, const Arguments& arguments,
                                const User& user, const Store& store, bool forwards) {
  if (!IsAudited(request) || !LeavesNotes(user, forwards, arguments.Has("--reason")))
    return std::nullopt;
  std::string board;
  std::vector<std::string> members;
  std::vector<std::string> details;
  for (const Parameter& parameter : request.parameters) {
    const std::string& name = parameter.name;
    const std::vector<std::string>& values = arguments.All(name);
    if (name == "BOARD" || name == "SERIES") {
      board = arguments.Text(name);
    } else if (name == "MEMBER" || name == "VOTER" || name == "--member") {
      members = values;
    } else if (name != "--reason" && name != "--id-space" && name != "--request-id" &&
               !values.empty()) {
      if (!parameter.positional()) details.push_back(name);
      if (parameter.type.kind != Type::kFlag) details.push_back(Join(values, " "));
    }
  }
  AuditNote note = NoteOnBoard(store, user, request.name, board, details);
  note.reason = arguments.Text("--reason");
  if (board.empty()) note.id_space = ReadIdSpace(arguments);
  // The note would bring back the id that its own commit forgets.
  if (!request.name.starts_with("erase")) note.members = std::move(members);
  return note;
}

}  // namespace ladder::service
