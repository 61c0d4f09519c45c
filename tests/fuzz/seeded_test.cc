// A quick, repeatable pass over the fuzz targets, which needs no libFuzzer.
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "format/bytes.h"
#include "fuzz/targets.h"

namespace ladder::fuzz {
namespace {

void Mutate(std::string& input, std::mt19937& random) {
  const std::size_t at = random() % (input.size() + 1);
  const std::size_t length = 1 + random() % 10;
  switch (random() % 6) {
    case 0:
      input.erase(at, length);
      break;
    case 1:
      input.insert(at, input.substr(random() % (input.size() + 1), length));
      break;
    case 2:
      input.replace(at, length, length, random() % 2 == 0 ? '\xff' : '\0');
      break;
    case 3:
      input.resize(at);
      break;
    default:
      if (at < input.size()) input[at] ^= static_cast<char>(1 << random() % 8);
  }
}

TEST(Decoders, RefuseOrRoundTripMutatedInput) {
  for (const Target& target : Targets()) {
    SCOPED_TRACE(target.name);
    for (const std::string& seed : target.seeds) EXPECT_TRUE(Accepts(target, seed));
    std::mt19937 random(1);
    int accepted = 0;
    int refused = 0;
    for (int round = 0; round < 4000; ++round) {
      const std::string& seed = target.seeds[random() % target.seeds.size()];
      std::string input = seed;
      for (auto left = 1 + random() % 3; left > 0; --left) Mutate(input, random);
      if (input == seed) continue;
      ASSERT_NO_THROW(++(Accepts(target, input) ? accepted : refused)) << detail::ToHex(input);
    }
    EXPECT_GT(refused, 0);
    // Three targets leave checksums as they are. The others must get past them.
    EXPECT_EQ(accepted == 0, target.name == "frame" || target.name == "dump-bytes" ||
                                 target.name == "journal-header");
  }
}

}  // namespace
}  // namespace ladder::fuzz
