#include "service/context.h"

#include "service/audit.h"

namespace ladder::service {

Reply Context::Run(const Request& request, const Arguments& arguments) {
  Permit(user(), request, arguments);
  request_ = &request;
  arguments_ = &arguments;
  has_written_ = is_noted_ = false;
  try {
    return request.run(arguments, *this);
  } catch (const Failure& failure) {
    if (failure.status.code() != Code::kNotFound || !forwards() || has_written_ ||
        request.access == Access::kRead) {
      throw;
    }
  }
  // Another server may have made the board a moment ago. An empty write brings this one up to date.
  Commit(Batch(), {});
  return request.run(arguments, *this);
}

std::vector<Change> Context::Write(const Batch& batch, const WriteOptions& options) {
  const std::optional<AuditNote> note =
      !is_noted_ ? NoteOf(*request_, *arguments_, user(), OpenStore(), forwards()) : std::nullopt;
  has_written_ = true;
  Batch audited;
  if (note) (audited = batch).Audit(*note);
  std::vector<Change> changes = Commit(note ? audited : batch, options);
  if (changes.size() < batch.size())
    throw Failure{{Code::kOutcomeUnknown, "the writer did not say what each operation did"}};
  is_noted_ = true;
  return changes;
}

}  // namespace ladder::service
