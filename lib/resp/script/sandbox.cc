#include "resp/script/sandbox.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <lua.hpp>
#include <random>

#include "resp/errors.h"
#include "resp/numbers.h"
#include "resp/script/pattern_cost.h"
#include "resp/script/prelude.h"

extern "C" int luaopen_cjson(lua_State* lua);  // NOLINT(readability-identifier-naming)

namespace ladder::resp {
namespace {

constexpr const char* kChunkName = "@user_script";
constexpr int kInstructionsPerCheck = 100;
constexpr std::size_t kLargeBytes = 64 << 10;

std::string_view TextAt(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return text != nullptr ? std::string_view(text, size) : "";
}

void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

void SetGlobalList(lua_State* lua, const char* name, Words words) {
  lua_createtable(lua, static_cast<int>(words.size()), 0);
  for (std::size_t i = 0; i < words.size(); ++i) {
    PushText(lua, words[i]);
    lua_rawseti(lua, -2, static_cast<int>(i + 1));
  }
  lua_setglobal(lua, name);
}

// Takes one of this server's own replies off `resp`.
void PushReply(lua_State* lua, std::string_view& resp) {
  luaL_checkstack(lua, 3, "a reply is too deep");
  const char type = resp[0];
  const std::string_view line = resp.substr(1, resp.find('\r') - 1);
  resp.remove_prefix(line.size() + 3);
  const int64_t number = ParseInteger(line).value_or(0);
  if (type == '+' || type == '-') {
    lua_createtable(lua, 0, 1);
    PushText(lua, line);
    lua_setfield(lua, -2, type == '+' ? "ok" : "err");
  } else if (type == ':') {
    lua_pushnumber(lua, static_cast<double>(number));
  } else if (number < 0) {
    lua_pushboolean(lua, 0);
  } else if (type == '$') {
    PushText(lua, resp.substr(0, number));
    resp.remove_prefix(number + 2);
  } else {
    lua_createtable(lua, static_cast<int>(number), 0);
    for (int i = 1; i <= number; ++i) {
      PushReply(lua, resp);
      lua_rawseti(lua, -2, i);
    }
  }
}

// Pushes the field of the table on top if it has this type, and otherwise nothing.
bool PushField(lua_State* lua, const char* name, int type) {
  lua_pushstring(lua, name);
  lua_rawget(lua, -2);
  if (lua_type(lua, -1) == type) return true;
  lua_pop(lua, 1);
  return false;
}

// Compiling it takes longer than most scripts do.
const std::string& CompiledPrelude() {
  static const auto* const kCompiled = [] {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> lua(luaL_newstate(), lua_close);
    auto compiled = std::make_unique<std::string>();
    compiled->reserve(8 * kPrelude.size());
    const auto append = [](lua_State* /*lua*/, const void* bytes, std::size_t size, void* to) {
      static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
      return 0;
    };
    if (!lua || luaL_loadbuffer(lua.get(), kPrelude.data(), kPrelude.size(), "=ladder") != 0)
      throw std::bad_alloc();
    lua_dump(lua.get(), append, compiled.get());
    return compiled.release();
  }();
  return *kCompiled;
}

}  // namespace

std::string Sha1(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  if (SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data()) ==
      nullptr)
    Refuse("OpenSSL gives no SHA-1, by which scripts are named");
  std::string text;
  for (const unsigned char byte : digest) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

Sandbox::Sandbox(std::string_view source, Words keys, Words arguments, const Limits& limits)
    : limits_(limits),
      source_(source),
      keys_(keys),
      arguments_(arguments),
      lua_(nullptr, lua_close) {
  if (source_.starts_with(LUA_SIGNATURE[0]))
    Refuse("Error compiling script (new function): it is bytecode");
  if (source_.starts_with("#!")) {
    const std::string_view line = source_.substr(0, source_.find('\n'));
    if (!line.starts_with("#!lua")) Refuse("Unexpected engine in script shebang");
    only_reads_ = line.find("no-writes") != std::string_view::npos;
    source_.remove_prefix(line.size());
  }
  thread_local std::minstd_rand seeds(std::random_device{}());
  seed_ = static_cast<double>(
      std::hash<std::string>()(std::to_string(seeds())) % (std::minstd_rand::modulus - 1) + 1);
  CompiledPrelude();
  deadline_ = std::chrono::steady_clock::now() + limits_.time;
  lua_.reset(lua_newstate(Allocate, this));
  Protect(Prepare);
}

Sandbox::~Sandbox() = default;

void Sandbox::Run(const RunCommand& run_command, std::string_view sha, Replies& replies) {
  run_command_ = &run_command;
  sha_ = sha;
  replies_ = &replies;
  deadline_ = std::chrono::steady_clock::now() + limits_.time;
  lua_sethook(lua_.get(), CheckLimits, LUA_MASKCOUNT, kInstructionsPerCheck);
  Protect(Execute);
}

void Sandbox::Protect(lua_CFunction function) {
  // Lua reads and writes numbers by the thread's locale.
  const locale_t host = uselocale(PlainLocale());
  const bool failed = !lua_ || lua_cpcall(lua_.get(), function, nullptr) != 0;
  uselocale(host);
  if (stop_ == Stop::kThrown) std::rethrow_exception(thrown_);
  if (stop_ == Stop::kNo && !failed) return;
  throw Failure{{Code::kCancelled,
                 stop_ == Stop::kTime
                     ? "the script ran for more than " + std::to_string(limits_.time.count()) +
                           " ms, and has been undone"
                     : "the script needed more than " + std::to_string(limits_.memory_bytes) +
                           " bytes, and has been undone"}};
}

Sandbox& Sandbox::Of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

void* Sandbox::Allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  if (size == 0) {
    sandbox.used_bytes_ -= old_size;
    std::free(block);
    return nullptr;
  }
  if (size > old_size && size - old_size > sandbox.limits_.memory_bytes - sandbox.used_bytes_) {
    if (sandbox.stop_ == Stop::kNo) sandbox.stop_ = Stop::kMemory;
    return nullptr;
  }
  void* moved = std::realloc(block, size);
  if (moved != nullptr) sandbox.used_bytes_ += size - old_size;
  // A few instructions on large strings can take much time and memory, so the next one checks.
  if (size > old_size + kLargeBytes && sandbox.replies_ != nullptr)
    lua_sethook(sandbox.lua_.get(), CheckLimits, LUA_MASKCOUNT, 1);
  return moved;
}

template <typename Work>
void Sandbox::InCpp(const Work& work) {
  if (stop_ == Stop::kNo && std::chrono::steady_clock::now() > deadline_) stop_ = Stop::kTime;
  try {
    if (stop_ == Stop::kNo) work();
  } catch (...) {
    thrown_ = std::current_exception();
    stop_ = Stop::kThrown;
  }
  if (stop_ == Stop::kNo) return;
  // From now on at every instruction, so that a pcall gets no further.
  lua_sethook(lua_.get(), CheckLimits, LUA_MASKCOUNT, 1);
  lua_pushnil(lua_.get());
  lua_error(lua_.get());
}

void Sandbox::CheckLimits(lua_State* lua, lua_Debug* /*where*/) {
  Sandbox& sandbox = Of(lua);
  sandbox.InCpp([] {});
  lua_sethook(lua, CheckLimits, LUA_MASKCOUNT, kInstructionsPerCheck);
  // Lua 5.1 does not collect when an allocation fails, so garbage must go before it reaches the
  // limit.
  const std::size_t half_the_room = (sandbox.limits_.memory_bytes - sandbox.live_bytes_) / 2;
  if (sandbox.used_bytes_ < sandbox.live_bytes_ + half_the_room) return;
  lua_gc(lua, LUA_GCCOLLECT, 0);
  sandbox.live_bytes_ = sandbox.used_bytes_;
}

// Leaves the compiled script in the registry.
int Sandbox::Prepare(lua_State* lua) {
  Sandbox& sandbox = Of(lua);
  for (const lua_CFunction open : {luaopen_base, luaopen_table, luaopen_string, luaopen_math}) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 0);
  }
  SetGlobalList(lua, "KEYS", sandbox.keys_);
  SetGlobalList(lua, "ARGV", sandbox.arguments_);
  if (luaL_loadbuffer(lua, CompiledPrelude().data(), CompiledPrelude().size(), "=ladder") != 0)
    lua_error(lua);
  for (const lua_CFunction function :
       {CallOrRaise, CallCommand, CallSha1, CheckPattern, CheckSize, luaopen_cjson}) {
    lua_pushcfunction(lua, function);
  }
  lua_call(lua, 0, 1);
  lua_pushnumber(lua, sandbox.seed_);
  lua_call(lua, 7, 0);
  if (luaL_loadbuffer(lua, sandbox.source_.data(), sandbox.source_.size(), kChunkName) != 0) {
    const std::string_view problem = TextAt(lua, -1);
    sandbox.InCpp(
        [&] { Refuse("Error compiling script (new function): " + std::string(problem)); });
  }
  lua_setfield(lua, LUA_REGISTRYINDEX, kChunkName);
  return 0;
}

int Sandbox::Execute(lua_State* lua) {
  lua_pushcfunction(lua, NoteLine);
  lua_getfield(lua, LUA_REGISTRYINDEX, kChunkName);
  lua_pcall(lua, 0, 1, -2) == 0 ? Of(lua).WriteValue(0) : Of(lua).WriteError();
  return 0;
}

int Sandbox::NoteLine(lua_State* lua) {
  lua_Debug frame{};
  for (int level = 1; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (std::string_view(frame.source) != kChunkName) continue;
    Of(lua).line_ = frame.currentline;
    break;
  }
  return 1;
}

int Sandbox::CallCommand(lua_State* lua) {
  Sandbox& sandbox = Of(lua);
  std::string_view reply = "-ERR Please specify at least one argument for this redis lib call\r\n";
  // None of the calls of Lua in here can fail.
  sandbox.InCpp([&] {
    const auto count = static_cast<std::size_t>(lua_gettop(lua));
    sandbox.texts_.resize(count);
    sandbox.words_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const int index = static_cast<int>(i + 1);
      if (lua_type(lua, index) == LUA_TSTRING) {
        sandbox.words_[i] = TextAt(lua, index);
      } else if (lua_type(lua, index) == LUA_TNUMBER) {
        const double number = lua_tonumber(lua, index);
        sandbox.words_[i] = sandbox.texts_[i] =
            std::isnan(number) ? "nan" : DoubleText(number).view();
      } else {
        reply = "-ERR Lua redis lib command arguments must be strings or integers\r\n";
        return;
      }
    }
    if (count > 0) reply = (*sandbox.run_command_)(sandbox.words_);
  });
  PushReply(lua, reply);
  return 1;
}

int Sandbox::CallOrRaise(lua_State* lua) {
  CallCommand(lua);
  if (!lua_istable(lua, -1) || !PushField(lua, "err", LUA_TSTRING)) return 1;
  lua_pop(lua, 1);
  return lua_error(lua);
}

int Sandbox::CallSha1(lua_State* lua) {
  Sandbox& sandbox = Of(lua);
  const std::string_view text = TextAt(lua, 1);
  sandbox.InCpp([&] { sandbox.texts_ = {Sha1(text)}; });
  PushText(lua, sandbox.texts_[0]);
  return 1;
}

// Takes the subject, the pattern, a Search or -1 for plain text, and where to start.
int Sandbox::CheckPattern(lua_State* lua) {
  constexpr int64_t kMostSteps = 50'000'000;
  constexpr int64_t kBytesComparedInAStep = 16;
  const std::string_view subject = TextAt(lua, 1);
  const std::string_view pattern = TextAt(lua, 2);
  const int64_t size = std::ssize(subject);
  const int64_t search = lua_tointeger(lua, 3);
  const int64_t start = lua_tointeger(lua, 4);
  const auto skipped =
      static_cast<std::size_t>(std::clamp<int64_t>(start < 0 ? start + size : start - 1, 0, size));
  Of(lua).InCpp([&] {
    if (search < 0
            ? size * std::ssize(pattern) <= kMostSteps * kBytesComparedInAStep
            : MatchesWithin(subject, skipped, pattern, static_cast<Search>(search), kMostSteps))
      return;
    throw Failure{{Code::kCancelled,
                   "a pattern would take too long on its text, so the script has been undone"}};
  });
  return 0;
}

// For bytes that a function of C is about to take by itself.
int Sandbox::CheckSize(lua_State* lua) {
  Sandbox& sandbox = Of(lua);
  if (lua_tonumber(lua, 1) <= static_cast<double>(sandbox.limits_.memory_bytes)) return 0;
  if (sandbox.stop_ == Stop::kNo) sandbox.stop_ = Stop::kMemory;
  CheckLimits(lua, nullptr);
  return 0;
}

// Replies with the value on top of the stack, as Redis does, and pops it.
void Sandbox::WriteValue(int depth) {
  constexpr int kDeepest = 100;
  lua_State* lua = lua_.get();
  const int top = lua_gettop(lua);
  const int type = lua_type(lua, top);
  Replies& replies = *replies_;
  if (depth > kDeepest || lua_checkstack(lua, 5) == 0) {
    InCpp([&] { replies.Error("ERR reached lua stack limit"); });
  } else if (type == LUA_TSTRING) {
    InCpp([&] { replies.Row(TextAt(lua, top)); });
  } else if (type == LUA_TNUMBER) {
    const double number = lua_tonumber(lua, top);
    InCpp([&] {
      replies.Integer(std::fabs(number) < 0x1p63 ? static_cast<int64_t>(number) : INT64_MIN);
    });
  } else if (type != LUA_TTABLE) {
    InCpp([&] {
      type == LUA_TBOOLEAN&& lua_toboolean(lua, top) != 0 ? replies.Integer(1) : replies.Null();
    });
  } else if (PushField(lua, "err", LUA_TSTRING)) {
    InCpp([&] { replies.Error(std::string(TextAt(lua, -1))); });
  } else if (PushField(lua, "ok", LUA_TSTRING)) {
    InCpp([&] { replies.SafeSimple(std::string(TextAt(lua, -1))); });
  } else if (PushField(lua, "double", LUA_TNUMBER)) {
    const double number = lua_tonumber(lua, -1);
    InCpp([&] { std::isnan(number) ? replies.DoubleAsText("nan") : replies.Double(number); });
  } else if (PushField(lua, "big_number", LUA_TSTRING)) {
    InCpp([&] { replies.Row(TextAt(lua, -1)); });
  } else if (const bool is_map = PushField(lua, "map", LUA_TTABLE);
             is_map || PushField(lua, "set", LUA_TTABLE)) {
    uint64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, top + 1) != 0; ++count) lua_pop(lua, 1);
    InCpp([&] { is_map ? replies.Map(count) : replies.Set(count); });
    for (lua_pushnil(lua); lua_next(lua, top + 1) != 0; lua_settop(lua, top + 2)) {
      lua_pushvalue(lua, -2);
      WriteValue(depth + 1);
      if (is_map) WriteValue(depth + 1);
    }
  } else {
    int count = 0;
    for (; lua_rawgeti(lua, top, count + 1), !lua_isnil(lua, -1); ++count) lua_pop(lua, 1);
    InCpp([&] { replies.Array(count); });
    for (int i = 1; i <= count; ++i) {
      lua_settop(lua, top);
      lua_rawgeti(lua, top, i);
      WriteValue(depth + 1);
    }
  }
  InCpp([&] { replies.RequireRoom(); });
  lua_settop(lua, top - 1);
}

void Sandbox::WriteError() {
  lua_State* lua = lua_.get();
  const bool has_code = lua_istable(lua, -1) && PushField(lua, "err", LUA_TSTRING);
  const std::string_view problem = lua_isstring(lua, -1) != 0 ? TextAt(lua, -1) : "unknown error";
  InCpp([&] {
    replies_->Error((has_code ? "" : "ERR ") + std::string(problem) + " script: " +
                    std::string(sha_) + ", on " + kChunkName + ':' + std::to_string(line_) + '.');
  });
}

}  // namespace ladder::resp
