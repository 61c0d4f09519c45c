// The Lua that runs before each script. It leaves a script what Redis gives it, and no way to reach
// files or bytecode, or to spend long in C, where the limits cannot stop it.
#pragma once

#include <string_view>

namespace ladder::resp {

inline constexpr std::string_view kPrelude = R"lua(
local call, protected_call, sha1hex, check_pattern, check_size, json, seed = ...
local error, next, pcall, select, tonumber, type = error, next, pcall, select, tonumber, type
local abs, find, floor = math.abs, string.find, math.floor

for _, name in next, {'coroutine', 'dofile', 'getfenv', 'load', 'loadfile', 'loadstring',
                      'newproxy', 'print', 'setfenv'} do
  _G[name] = nil
end
string.dump, string.gfind = nil, nil

local function guard(library, name, check)
  local original = library[name]
  library[name] = function(...)
    check(...)
    return original(...)
  end
end
local function check_index(index)
  if not (abs(tonumber(index) or 0) < 2 ^ 26) then error('index out of range', 3) end
end
guard(string, 'find', function(text, pattern, start, plain)
  check_pattern(text, pattern, plain and -1 or 0, start)
end)
guard(string, 'match', function(text, pattern, start) check_pattern(text, pattern, 0, start) end)
guard(string, 'gsub', function(text, pattern, replacement)
  check_pattern(text, pattern, 1)
  -- Each match reads all of it, though that may add nothing to the result.
  if type(replacement) == 'string' and find(replacement, '%', 1, true) then
    check_pattern(text, replacement, -1)
  end
end)
guard(string, 'gmatch', function(text, pattern) check_pattern(text, pattern, 2) end)
guard(string, 'rep', function(_, count)
  check_index(count)
end)
guard(_G, 'unpack', function(_, first, last)
  check_index(first)
  check_index(last)
end)
guard(table, 'insert', function(_, ...)
  if select('#', ...) > 1 and not (abs(tonumber((...)) or 0) < 2 ^ 22) then
    error('position out of bounds', 2)
  end
end)
local sort = table.sort
function table.sort(list, less)
  return sort(list, less or function(a, b) return a < b end)
end

local function caught(ok, problem, ...)
  if not ok and type(problem) == 'table' and type(problem.err) == 'string' then
    return false, problem.err
  end
  return ok, problem, ...
end
function _G.pcall(...) return caught(pcall(...)) end
-- The real one would run the handler where no limit can stop it.
function xpcall(body, handler)
  return (function(ok, ...)
    if ok then return ok, ... end
    return false, (select(2, pcall(handler, ...)))
  end)(pcall(body))
end

-- The real ones share the host's generator.
function math.randomseed(number)
  seed = tonumber(sha1hex(number):sub(1, 7), 16) + 1
end
function math.random(low, high)
  seed = seed * 48271 % 2147483647
  if not low then return seed / 2147483647 end
  if not high then low, high = 1, low end
  if low > high then error('interval is empty', 2) end
  return floor(low) + floor(seed / 2147483647 * (floor(high) - floor(low) + 1))
end

-- The encoder takes its memory from outside Lua, and a table can hold another many times over.
local function json_size(value, depth)
  if type(value) == 'string' then return 8 + #value end
  if type(value) ~= 'table' then return 32 end
  if depth > 1000 then error('Cannot serialise, excessive nesting', 0) end
  local size = 64
  for key, item in next, value do
    size = size + json_size(key, depth + 1) + json_size(item, depth + 1)
    check_size(size)
  end
  return size
end
cjson = {decode = json.decode, encode = json.encode, null = json.null}
guard(cjson, 'encode', function(value) json_size(value, 0) end)

local function nothing() end
redis = {
  call = call,
  pcall = protected_call,
  error_reply = function(text)
    if text:sub(1, 1) == '-' then text = text:sub(2) end
    return {err = text:find(' ', 1, true) and text or 'ERR ' .. text}
  end,
  status_reply = function(text) return {ok = text} end,
  sha1hex = sha1hex,
  setresp = function(version)
    if version ~= 2 then error('scripts have only RESP2 in Ladder', 2) end
  end,
  set_repl = nothing, REPL_NONE = 0, REPL_AOF = 1, REPL_SLAVE = 2, REPL_REPLICA = 2, REPL_ALL = 3,
  REDIS_VERSION = '7.2.0', REDIS_VERSION_NUM = 0x070200,
  replicate_commands = function() return true end,
  log = nothing, LOG_DEBUG = 0, LOG_VERBOSE = 1, LOG_NOTICE = 2, LOG_WARNING = 3,
}

setmetatable(_G, {
  __index = function(_, name)
    error("Script attempted to access nonexistent global variable '" .. tostring(name) .. "'", 2)
  end,
  __newindex = function() error('Attempt to modify a readonly table', 2) end,
})
)lua";

}  // namespace ladder::resp
