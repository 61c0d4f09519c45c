// The out-of-line parts of the API's plain values.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "format/score_codec.h"
#include "ladder/score.h"
#include "ladder/status.h"

namespace ladder {

std::string_view CodeName(Code code) {
  switch (code) {
    case Code::kOk:
      return "ok";
    case Code::kInvalidArgument:
      return "invalid argument";
    case Code::kNotFound:
      return "not found";
    case Code::kConflict:
      return "conflict";
    case Code::kRequestReused:
      return "request id reused";
    case Code::kBusy:
      return "busy";
    case Code::kNotInMemory:
      return "not in memory";
    case Code::kCancelled:
      return "cancelled";
    case Code::kUnavailable:
      return "unavailable";
    case Code::kIoError:
      return "I/O error";
    case Code::kOutcomeUnknown:
      return "outcome unknown";
    case Code::kDamaged:
      return "damaged";
    case Code::kNewerFormat:
      return "newer format";
  }
  return "unknown code";
}

std::string Status::ToString() const {
  std::string text(CodeName(code_));
  if (!message_.empty()) text.append(": ").append(message_);
  return text;
}

void detail::StopOnUncheckedResult(const Status& status) {
  (void)std::fprintf(stderr, "ladder: the value of a failed call was used: %s\n",
                     status.ToString().c_str());
  std::abort();
}

int64_t Value::Truncated() const {
  const double whole = std::trunc(AsDouble());
  if (std::isnan(whole)) return 0;
  return detail::ExactInt(whole).value_or(whole < 0 ? INT64_MIN : INT64_MAX);
}

bool operator==(Value a, Value b) {
  if (a.is_double() && b.is_double()) return a.AsDouble() == b.AsDouble();
  if (a.kind_ == b.kind_) return a.bits_ == b.bits_;
  const std::optional<int64_t> exact = detail::ExactInt(a);
  return exact && exact == detail::ExactInt(b);
}

bool operator==(const Score& a, const Score& b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size() && i < kMaxColumns; ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace ladder
