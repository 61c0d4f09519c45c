// A write as bytes, with boards and series by name. docs/format.md describes them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "command/command.h"

namespace ladder::detail {

struct DecodedWrite {
  std::vector<Operation> operations;
  WriteOptions options;  // Without `sync`, which is each store's own business.
};

std::string EncodeWrite(const std::vector<Operation>& operations, const WriteOptions& options);
// Fails with kDamaged or kNewerFormat. What it accepts may still be refused when it is resolved.
DecodedWrite DecodeWrite(CommandTable commands, std::string_view frame);

// Tells a retry from another write with the same request id. It is stored.
uint64_t HashOfOperations(const std::vector<Operation>& operations);

}  // namespace ladder::detail
