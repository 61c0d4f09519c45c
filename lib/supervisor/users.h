// The file of users, and the hashes of their secrets.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "service/access.h"

namespace ladder::supervisor {

inline constexpr std::string_view kDefaultUser = "default";
inline constexpr std::size_t kMaxSecretBytes = 500;

struct UserLine {
  service::User user;
  std::string hash;

  friend bool operator==(const UserLine&, const UserLine&) = default;
};

// Each line is NAME ROLE HASH [PREFIX]... Throws Failure with the line's number.
std::vector<UserLine> ParseUsers(std::string_view text);
std::string FormatUser(const UserLine& line);

// With a new salt, by the system's preferred method for passwords. Each takes tens of milliseconds.
std::string HashSecret(const std::string& secret);
bool MatchesHash(const std::string& secret, const std::string& hash);

// 128 random bits, in hexadecimal.
std::string NewSecret();

}  // namespace ladder::supervisor
