#include "resp/forms.h"

#include <algorithm>

namespace ladder::resp {
namespace {

using service::Parameter;
using service::Request;

void WriteRankAlone(const service::Reply& reply, Replies& replies) {
  std::get<service::Standings>(reply.value).for_each([&](const Standing& row, const auto&) {
    replies.Integer(static_cast<int64_t>(row.rank));
    return true;
  });
}

void WriteBoardAlone(const service::Reply& reply, Replies& replies) {
  replies.Bulk(std::get<service::Datum>(reply.value)["board"].text);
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
  Form& rank = add_short("rank", "rank", 2, null);
  rank.write = WriteRankAlone;
  rank.needs_metadata = false;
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

}  // namespace

const std::map<std::string, Form, std::less<>>& Forms() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kForms = new auto(MakeForms());
  return *kForms;
}

}  // namespace ladder::resp
