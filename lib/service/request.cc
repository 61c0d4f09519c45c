#include "service/request.h"

#include <algorithm>

#include "service/audit.h"
#include "service/requests/groups.h"

namespace ladder::service {

const std::vector<Request>& AllRequests() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kAll = [] {
    auto* all = new std::vector<Request>();
    for (const auto& group :
         {BoardRequests(), WriteRequests(), ReadRequests(), HistogramRequests(), SeasonRequests(),
          PayoutRequests(), PlayerRequests(), ChangeRequests(), VoteRequests(),
          ModerationRequests(), AuditRequests(), OperationRequests(), CheckRequests(),
          CopyRequests()}) {
      all->insert(all->end(), group.begin(), group.end());
    }
    for (Request& request : *all) {
      if (!IsAudited(request)) continue;
      request.parameters.push_back({"--reason", {Type::kText}, "Why, for the audit trail", "TEXT"});
    }
    return all;
  }();
  return *kAll;
}

bool MayWait(const Request& request) {
  return std::ranges::count(request.parameters, "--wait", &Parameter::name) > 0;
}

const Request* FindRequest(std::string_view name) {
  const auto found = std::ranges::find(AllRequests(), name, &Request::name);
  return found == AllRequests().end() ? nullptr : &*found;
}

}  // namespace ladder::service
