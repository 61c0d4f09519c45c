// The options that make a write safe to retry.
#include "service/requests/groups.h"

namespace ladder::service {

std::vector<Parameter> WithRequestId(std::vector<Parameter> parameters) {
  parameters.push_back(
      {"--request-id", {}, "Makes a retry safe: the same write with this id counts once", "ID"});
  parameters.push_back(
      {"--keep-request", {Type::kDuration}, "How long that id is kept (default: 24h)", "DURATION"});
  return parameters;
}

Change WriteOne(const Batch& batch, const Arguments& arguments, Context& context) {
  WriteOptions options{.request_id = arguments.Text("--request-id")};
  // An unset variable in a script must not turn a safe retry into a second write.
  if (options.request_id.empty() &&
      (arguments.Has("--request-id") || arguments.Has("--keep-request"))) {
    FailInvalid("--request-id needs an id that is not empty");
  }
  options.keep_request_id =
      arguments.Get<std::chrono::milliseconds>("--keep-request").value_or(options.keep_request_id);
  return context.Write(batch, options).front();
}

Reply NoteDuplicate(const Change& change, Reply reply) {
  if (change.duplicate) {
    reply.notes.insert(reply.notes.begin(),
                       "this request has been made before, so nothing changed");
  }
  return reply;
}

}  // namespace ladder::service
