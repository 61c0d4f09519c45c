#include "service/access.h"

#include <algorithm>

#include "service/board_flags.h"
#include "service/request.h"
#include "service/text.h"

namespace ladder::service {
namespace {

// Ladder keeps records of its own in these, such as which boards are public.
constexpr std::string_view kOwnIdSpaces = "ladder:";

[[noreturn]] void Deny(const User& user, std::string_view action, const std::string& why) {
  throw Failure{{Code::kUnavailable,
                 "user " + Quote(user.name) + " may not run " + Quote(action) + ": " + why},
                true};
}

// The parameter that says what the request works on. Null if that is the whole store.
const Parameter* SubjectParameter(const Request& request) {
  const auto found = std::ranges::find_if(request.parameters, [](const Parameter& parameter) {
    return parameter.name == "BOARD" || parameter.name == "SERIES" ||
           parameter.name == "--id-space";
  });
  return found == request.parameters.end() ? nullptr : &*found;
}

}  // namespace

bool User::Reaches(std::string_view subject) const {
  return prefixes.empty() || std::ranges::any_of(prefixes, [&](const std::string& prefix) {
           return subject.starts_with(prefix);
         });
}

void PermitRole(const User& user, std::string_view action, Role needed) {
  if (user.role >= needed) return;
  Deny(user, action, "it takes the role " + RoleWord(needed) + ", not " + RoleWord(user.role));
}

void PermitSubject(const User& user, std::string_view action,
                   std::optional<std::string_view> subject) {
  if (subject ? user.Reaches(*subject) : user.prefixes.empty()) return;
  Deny(user, action,
       (subject ? Quote(*subject) + " is" : "the whole store is") + " outside its prefixes");
}

void Permit(const User& user, const Request& request, const Arguments& arguments) {
  PermitRole(user, request.name, request.role);
  if (arguments.Text("--id-space").starts_with(kOwnIdSpaces))
    PermitRole(user, request.name, Role::kAdmin);
  if (user.prefixes.empty()) return;
  for (const char* space : {"--id-space", "--voter-space"}) {
    if (arguments.Has(space)) PermitSubject(user, request.name, arguments.Text(space));
  }
  const Parameter* subject = SubjectParameter(request);
  if (subject != nullptr && arguments.Has(subject->name)) {
    PermitSubject(user, request.name, arguments.Text(subject->name));
  } else if (subject != nullptr && !subject->positional()) {
    PermitSubject(user, request.name, kDefaultIdSpace);
  } else if (!request.keeps_to_own_boards) {
    PermitSubject(user, request.name, std::nullopt);
  }
}

bool MayEver(const User& user, const Request& request) {
  return user.role >= request.role && (user.prefixes.empty() || request.keeps_to_own_boards ||
                                       SubjectParameter(request) != nullptr);
}

}  // namespace ladder::service
