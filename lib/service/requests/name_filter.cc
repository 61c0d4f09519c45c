#include "service/requests/groups.h"

namespace ladder::service {

std::vector<Parameter> NameFilter::WithFlags(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {{"--containing", {}, "Only names with this in them, in any letter case", "TEXT"},
       {"--after", {}, "Only names after this one, in byte order", "NAME"},
       {"--count", {Type::kCount, 1}, "How many names at most (default: all)", "N"}});
  return parameters;
}

NameFilter::NameFilter(const Arguments& arguments, const User& user)
    : user_(user),
      after_(arguments.Text("--after")),
      folded_part_(FoldName(arguments.Text("--containing"))),
      left_(arguments.Get<uint64_t>("--count").value_or(UINT64_MAX)) {}

bool NameFilter::Takes(const std::string& name) {
  const bool takes =
      left_ > 0 && name > after_ && user_.Reaches(name) &&
      (folded_part_.empty() || FoldName(name).find(folded_part_) != std::string::npos);
  if (takes) --left_;
  return takes;
}

}  // namespace ladder::service
