// A request for each write operation that the core offers by name.
#include <array>

#include "ladder/operations.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

// A required value is positional, as in BOARD, and all else is an option, as in --keep.
Parameter ParameterOf(const ParameterInfo& info) {
  const std::string name(info.name);
  const std::string help(info.help);
  if (info.type == ParameterType::kFlag) return Flag("--" + name, help);
  const Type type = {info.type == ParameterType::kInteger ? Type::kInteger : Type::kId};
  if (!info.required) return {"--" + name, type, help, type.kind == Type::kId ? "TEXT" : "N"};
  std::string upper = name;
  for (char& letter : upper) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return Required(upper, type, help);
}

Reply RunOperation(const OperationInfo& operation, const Arguments& arguments, Context& context) {
  ladder::Arguments values;
  for (const ParameterInfo& info : operation.parameters) {
    const std::string name = ParameterOf(info).name;
    if (!arguments.Has(name)) continue;
    auto& value = values[std::string(info.name)];
    if (info.type == ParameterType::kText) value = arguments.Text(name);
    if (info.type == ParameterType::kInteger) value = *arguments.Get<int64_t>(name);
    if (info.type == ParameterType::kFlag) value = true;
  }
  Batch batch;
  batch.Add(operation.name, values);
  const Change change = WriteOne(batch, arguments, context);
  return NoteDuplicate(
      change, {Record({{"outcome", OutcomeWord(change.outcome)}, {"affected", change.count}})});
}

}  // namespace

std::string OutcomeWord(Outcome outcome) {
  constexpr std::array kOutcomes = {"inserted", "updated", "unchanged", "removed", "skipped"};
  return kOutcomes.at(static_cast<std::size_t>(outcome));
}

std::vector<Request> OperationRequests() {
  std::vector<Request> requests;
  for (const OperationInfo& operation : NamedOperations()) {
    std::vector<Parameter> parameters;
    std::string example = "ladder " + std::string(operation.name) + " scores.db";
    for (const ParameterInfo& info : operation.parameters) {
      parameters.push_back(ParameterOf(info));
      if (parameters.back().positional()) example += ' ' + parameters.back().name;
    }
    requests.push_back({std::string(operation.name),
                        Role::kAdmin,
                        Access::kBatch,
                        std::string(operation.help),
                        {example},
                        WithRequestId(std::move(parameters)),
                        std::bind_front(RunOperation, operation)});
  }
  return requests;
}

}  // namespace ladder::service
