// ladder-mixed-peer FOLDER URL: a replica that answers each line of its input with one line.
//
//   write KIND SEED SEASON NOW ROLLOVER   makes that WriteRecipe: "ok", "duplicate" or the error
//   season SERIES                         the number of its latest season
//   digest                                the position in the stream, then the digest there
//   verify                                "sound", or the first problem
#include <ladder/ladder.h>
#include <ladder/replica.h>

#include <cstdlib>
#include <iostream>
#include <sstream>

#include "harness/must.h"
#include "operations.h"

namespace ladder::test {
namespace {

using harness::Must;

MadeWrite ReadWrite(std::istream& words) {
  WriteRecipe recipe;
  int64_t now = 0;
  int64_t rollover = 0;
  words >> recipe.kind >> recipe.seed >> recipe.season >> now >> rollover;
  recipe.now = Time(std::chrono::milliseconds(now));
  recipe.rollover = Time(std::chrono::milliseconds(rollover));
  return MakeWrite(recipe);
}

std::string Write(const Replica& replica, const MadeWrite& write) {
  const auto changes = replica.Write(write.batch, write.options);
  if (changes.ok()) return changes->at(0).duplicate ? "duplicate" : "ok";
  const Code code = changes.status().code();
  const bool rejected = code == Code::kInvalidArgument || code == Code::kNotFound ||
                        code == Code::kConflict || code == Code::kRequestReused;
  if (!rejected) Must(changes.status());
  return std::string(CodeName(code));
}

std::string Answer(const Replica& replica, std::istream&& words) {
  if (const ReplicaState state = replica.GetState(); state.stopped) Must(state.trouble);
  std::string verb;
  words >> verb;
  if (verb == "write") return Write(replica, ReadWrite(words));
  if (std::string series; verb == "season" && words >> series) {
    return std::to_string(Must(Must(replica.store().OpenSeries(series)).Current()).number);
  }
  if (verb == "digest") {
    const StoreDigest digest = Must(Digest(replica.store()));
    const LogPosition& position = digest.position.value();
    return std::to_string(position.sequence) + (position.partial ? "+ " : " ") + digest.digest;
  }
  if (verb != "verify") throw std::runtime_error("there is no request " + verb);
  const VerifyReport report = Must(Verify(replica.store()));
  return report.problems.empty() ? "sound" : report.problems.front();
}

void Serve(const std::string& folder, const std::string& url) {
  const Replica replica = Must(Replica::Open(folder, {.broker = {.urls = {url}},
                                                      .stream = "mixed",
                                                      .stream_copies = 1,
                                                      .timeout = std::chrono::seconds(30)}));
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << Answer(replica, std::istringstream(line)) << std::endl;
  }
}

}  // namespace
}  // namespace ladder::test

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: ladder-mixed-peer FOLDER URL");
    ladder::test::Serve(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
