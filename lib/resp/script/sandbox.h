// One run of one Lua script, in an interpreter of its own. The only code that names Lua.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "resp/reply.h"
#include "resp/request_parser.h"

struct lua_State;
struct lua_Debug;

namespace ladder::resp {

// In lower-case hexadecimal.
std::string Sha1(std::string_view bytes);

// Lua reports errors by longjmp. So a function that Lua calls holds nothing with a destructor while
// it calls Lua, and lets no exception out.
class Sandbox {
 public:
  struct Limits {
    std::chrono::milliseconds time;
    std::size_t memory_bytes;
  };
  // Runs a command, and gives its reply in RESP2, which lasts until the next. What it throws stops
  // the script, which cannot catch that.
  using RunCommand = std::function<std::string_view(Words)>;

  // Throws Refusal if the script does not compile, and Failure past a limit.
  Sandbox(std::string_view source, Words keys, Words arguments, const Limits& limits);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // Whether its first line says so.
  bool only_reads() const { return only_reads_; }
  // Once. It replies with the script's result or its error, and throws Failure past a limit.
  void Run(const RunCommand& run_command, std::string_view sha, Replies& replies);

 private:
  static Sandbox& Of(lua_State* lua);
  static void* Allocate(void* self, void* block, std::size_t old_size, std::size_t size);
  static void CheckLimits(lua_State* lua, lua_Debug* where);
  static int Prepare(lua_State* lua);
  static int Execute(lua_State* lua);
  static int NoteLine(lua_State* lua);
  static int CallCommand(lua_State* lua);
  static int CallOrRaise(lua_State* lua);
  static int CallSha1(lua_State* lua);
  static int CheckPattern(lua_State* lua);
  static int CheckSize(lua_State* lua);

  // Raises a Lua error if the script has to stop, or if `work` throws.
  template <typename Work>
  void InCpp(const Work& work);
  void Protect(int (*function)(lua_State*));
  void WriteValue(int depth);
  void WriteError();

  const Limits limits_;
  std::string_view source_;
  Words keys_;
  Words arguments_;
  const RunCommand* run_command_ = nullptr;
  std::string_view sha_;
  Replies* replies_ = nullptr;

  bool only_reads_ = false;
  double seed_ = 1;
  std::size_t used_bytes_ = 0;
  std::size_t live_bytes_ = 0;  // After the last full collection.
  std::chrono::steady_clock::time_point deadline_;
  enum class Stop : uint8_t { kNo, kTime, kMemory, kThrown } stop_ = Stop::kNo;
  std::exception_ptr thrown_;
  int line_ = 1;
  std::vector<std::string> texts_;
  std::vector<std::string_view> words_;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

}  // namespace ladder::resp
