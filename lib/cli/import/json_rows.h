// Rows from a JSON array of objects, or from one object after another. Each throws Failure.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "cli/import/layout.h"
#include "service/json_values.h"

namespace ladder::cli {

// How a JSON file begins.
struct JsonStart {
  // It is what `ladder export --format json` writes.
  bool is_export() const;
  const service::JsonField* Find(std::string_view name) const;

  Layout::Format format;
  service::JsonObject first;  // Empty if the array is.
};
// Nullopt if the file does not begin as JSON objects do.
std::optional<JsonStart> ReadJsonStart(std::istream& stream);

Layout JsonLayout(const JsonStart& start, const LayoutRequest& request);

// A row has the layout's columns, and no others. At the end it fails if no object had one of them.
// `visit` also gets the bytes read so far.
void ForEachJsonRow(std::istream& stream, const Layout& layout,
                    const std::function<void(const SourceRow&, uint64_t bytes)>& visit);

}  // namespace ladder::cli
