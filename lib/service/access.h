// Who may do what. Every front asks here, and nowhere else.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::service {

class Arguments;
struct Request;

// Each may do all that the ones before it may.
enum class Role : uint8_t { kReader, kWriter, kModerator, kAdmin };
inline constexpr std::array<const char*, 4> kRoleWords = {"reader", "writer", "moderator", "admin"};
inline std::string RoleWord(Role role) { return kRoleWords.at(static_cast<std::size_t>(role)); }

struct User {
  bool Reaches(std::string_view subject) const;

  std::string name;
  Role role = Role::kReader;
  // Of the names of its boards, series and id spaces. With none, it has the whole store.
  std::vector<std::string> prefixes{};
  bool is_named = false;  // It is from the file of users, and not the user "default".

  friend bool operator==(const User&, const User&) = default;
};

// These throw Failure with `denied` unless the user may do it. A `subject` of nullopt is the whole
// store.
void PermitRole(const User& user, std::string_view action, Role needed);
void PermitSubject(const User& user, std::string_view action,
                   std::optional<std::string_view> subject);
void Permit(const User& user, const Request& request, const Arguments& arguments);

// Whether some arguments would let the user make the request.
bool MayEver(const User& user, const Request& request);

}  // namespace ladder::service
