// Seeded streams of commands, mostly sensible and sometimes wrong.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "resp/wire.h"

namespace ladder::test {

class Stream {
 public:
  struct Options {
    int members = 24;
    bool withscore = true;        // ZRANK's option, which came with Redis 7.2.
    bool only_batches = false;    // No write that ServerOptions::write cannot carry.
    bool library_boards = false;  // Keys k0 to k3 stay as they are made, and scores are quarters.
  };

  Stream(uint64_t seed, const Options& options) : random_(seed), options_(options) {}

  // One pipeline. It leaves no MULTI open.
  std::vector<Request> Next();

 private:
  int Below(int end) { return static_cast<int>(random_() % end); }
  bool OneIn(int chances) { return Below(chances) == 0; }
  std::string Pick(const Request& words) { return words[random_() % words.size()]; }
  void Maybe(int chances, const Request& words, Request& request);

  std::string Key();
  std::string Member();
  std::string ScoreText();
  std::string BoundText();
  std::string Index();
  std::string NameBound();
  std::string HashKey();

  Request Any();
  Request Add(bool plain);
  Request Removal();
  Request MemberRead();
  Request Range(bool stores);
  Request Combination(bool stores);
  Request ByName();
  Request OnHash();
  Request Script();
  Request KeyRead();
  Request KeyWrite();
  Request Expiry();
  Request Housekeeping();
  Request Spoil(Request request);

  std::mt19937_64 random_;
  Options options_;
};

}  // namespace ladder::test
