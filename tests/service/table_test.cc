// The table of requests and its parameters, without any front.
#include <gtest/gtest.h>

#include <set>

#include "service/request.h"

namespace ladder::service {
namespace {

// The value as a number, or the error.
std::string Read(const Type& type, const std::string& text) {
  Arguments arguments;
  try {
    arguments.Add({"--x", type, ""}, text);
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.status.code(), Code::kInvalidArgument);
    return failure.status.message();
  }
  return std::to_string(*arguments.Get<int64_t>("--x"));
}

TEST(Table, EveryRequestIsFitForEveryFront) {
  std::set<std::string> names;
  for (const Request& request : AllRequests()) {
    SCOPED_TRACE(request.name);
    EXPECT_TRUE(names.insert(request.name).second);
    EXPECT_EQ(request.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz- "), std::string::npos);
    EXPECT_FALSE(request.summary.empty());
    EXPECT_TRUE(request.access == Access::kRead || request.role != Role::kReader);
    // The command line adds these.
    std::set<std::string> parameters = {"STORE", "--format", "--memory", "--help"};
    bool positions_ended = false;
    for (const Parameter& parameter : request.parameters) {
      EXPECT_TRUE(parameters.insert(parameter.name).second) << parameter.name;
      EXPECT_FALSE(parameter.help.empty()) << parameter.name;
      if (!parameter.positional()) continue;
      EXPECT_FALSE(positions_ended) << parameter.name;
      positions_ended = parameter.least != parameter.most;
    }
  }
}

TEST(Table, ValuesAreCheckedAgainstTheirTypeAndLimits) {
  const Type count = {Type::kCount, 1, 9};
  EXPECT_EQ(Read(count, "9"), "9");
  EXPECT_EQ(Read(count, "0"), "--x must be 1 or more");
  EXPECT_EQ(Read(count, "18446744073709551615"), "--x must be at most 9");
  EXPECT_EQ(Read(count, "18446744073709551616"), "--x is too large: \"18446744073709551616\"");
  EXPECT_EQ(Read(count, "-\x1b"), "--x must be a whole number from 0 up, not \"-\\x1b\"");
  EXPECT_EQ(Read({Type::kInteger, -5, 5}, " -5 "), "-5");
  EXPECT_EQ(Read({Type::kInteger, -5, 5}, "-6"), "--x must be -5 or more");
  EXPECT_EQ(Read(OneOf({"set", "add"}), "ADD"), "1");
  EXPECT_EQ(Read(OneOf({"set", "add"}), ""), "--x must be one of set, add, not \"\"");
  EXPECT_EQ(Read({Type::kDuration}, "4294967295 D"), "371085174288000000");
  EXPECT_TRUE(Read({Type::kDuration}, "4294967296d").starts_with("--x must be a whole number"));
}

TEST(Table, EveryNamedOperationIsAnAdminRequest) {
  ASSERT_FALSE(NamedOperations().empty());
  for (const OperationInfo& operation : NamedOperations()) {
    const Request* request = FindRequest(operation.name);
    ASSERT_NE(request, nullptr) << operation.name;
    EXPECT_EQ(request->role, Role::kAdmin);
    EXPECT_EQ(request->summary, operation.help);
  }
}

}  // namespace
}  // namespace ladder::service
