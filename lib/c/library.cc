// The calls that need no store.
#include <cstring>

#include "c/call.h"

namespace ladder::c {

ladder_code ReportFailure(char** error) {
  const Status status = detail::CurrentFailure();
  if (error != nullptr) *error = strdup(status.message().c_str());
  return static_cast<ladder_code>(status.code());
}

extern "C" {

void ladder_free(const void* given) {
  if (IsHandle(given)) return FreeHandle(given);
  std::free(const_cast<void*>(given));
}

uint32_t ladder_abi_version() { return LADDER_ABI_VERSION; }

ladder_code ladder_version(ladder_text** out, char** error) { return Call(out, error, Version); }

ladder_code ladder_code_name(ladder_code code, ladder_text** out, char** error) {
  return Call(out, error, CodeName, code);
}

ladder_code ladder_parse_value(const ladder_column* column, ladder_text text, ladder_score* out,
                               char** error) {
  return Call(out, error, ParseValue, column, text);
}

ladder_code ladder_format_value(const ladder_column* column, ladder_score value, ladder_text** out,
                                char** error) {
  return Call(out, error, FormatValue, column, value);
}

ladder_code ladder_named_operations(ladder_operation_info_list** out, char** error) {
  return Call(out, error, NamedOperations);
}

}  // extern "C"

}  // namespace ladder::c
