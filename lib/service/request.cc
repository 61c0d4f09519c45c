#include "service/request.h"

#include <algorithm>

#include "service/requests/groups.h"

namespace ladder::service {

const std::vector<Request>& AllRequests() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kAll = [] {
    auto* all = new std::vector<Request>();
    for (const auto& group :
         {BoardRequests(), WriteRequests(), ReadRequests(), SeasonRequests(), PayoutRequests(),
          PlayerRequests(), ChangeRequests(), VoteRequests(), ModerationRequests(),
          OperationRequests(), CheckRequests(), CopyRequests()}) {
      all->insert(all->end(), group.begin(), group.end());
    }
    return all;
  }();
  return *kAll;
}

const Request* FindRequest(std::string_view name) {
  const auto found = std::ranges::find(AllRequests(), name, &Request::name);
  return found == AllRequests().end() ? nullptr : &*found;
}

}  // namespace ladder::service
