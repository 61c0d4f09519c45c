#include "supervisor/users.h"

#include <crypt.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <memory>
#include <set>

#include "service/errors.h"
#include "service/text.h"
#include "service/text_file.h"

namespace ladder::supervisor {
namespace {

using service::FailInvalid, service::Quote;

std::vector<std::string> WordsOf(std::string_view line) {
  std::vector<std::string> words;
  for (; !line.empty() && line[0] != '#'; line = service::Trim(line.substr(words.back().size())))
    words.emplace_back(line.substr(0, line.find_first_of(" \t")));
  return words;
}

UserLine ParseUser(const std::vector<std::string>& words) {
  if (words.size() < 3) FailInvalid("a line is NAME ROLE HASH, and then any prefixes");
  const std::string& name = words[0];
  // HTTP's Basic scheme ends a name at its first colon.
  if (name.size() > 100 || name.find(':') != std::string::npos || !service::IsPrintable(name))
    FailInvalid("a user's name has at most 100 bytes, and no colon or control character");
  const auto& roles = service::kRoleWords;
  const auto* role = std::find(roles.begin(), roles.end(), service::FoldName(words[1]));
  if (role == roles.end())
    FailInvalid("the role must be reader, writer, moderator or admin, not " + Quote(words[1]));
  if (crypt_checksalt(words[2].c_str()) != CRYPT_SALT_OK || std::ranges::count(words[2], '$') < 3)
    FailInvalid("the third word is no hash of a secret; `ladder user` makes one");
  UserLine line{{name, static_cast<service::Role>(role - roles.begin()), {}, true}, words[2]};
  for (std::size_t i = 3; i < words.size(); ++i) {
    if (words[i].ends_with('*') || words[i].ends_with(',')) {
      FailInvalid("prefixes are parted by spaces and need no star, so " + Quote(words[i]) +
                  R"( is unclear; \x2a is a star, and \x2c a comma)");
    }
    line.user.prefixes.push_back(service::Unescape(words[i]));
    if (line.user.prefixes.back().empty()) FailInvalid("a prefix cannot be empty");
  }
  return line;
}

// Empty if the secret or the setting is unfit.
std::string Crypt(const std::string& secret, const char* setting) {
  if (secret.size() > kMaxSecretBytes || secret.find('\0') != std::string::npos) return {};
  const auto work = std::make_unique<crypt_data>();
  const char* hash = crypt_rn(secret.c_str(), setting, work.get(), sizeof(crypt_data));
  return hash != nullptr ? hash : "";
}

}  // namespace

std::vector<UserLine> ParseUsers(std::string_view text) {
  std::vector<UserLine> users;
  std::set<std::string> names;
  for (const service::TextLine& line : service::MeaningfulLines(text)) {
    try {
      users.push_back(ParseUser(WordsOf(line.text)));
      if (!names.insert(users.back().user.name).second)
        FailInvalid("the user " + Quote(users.back().user.name) + " has a line already");
    } catch (const service::Failure& failure) {
      FailInvalid("line " + std::to_string(line.number) + ": " + failure.status.message());
    }
  }
  return users;
}

std::string FormatUser(const UserLine& line) {
  std::string text = line.user.name + ' ' + service::RoleWord(line.user.role) + ' ' + line.hash;
  for (const std::string& prefix : line.user.prefixes) {
    text += ' ';
    for (const char byte : service::Escape(prefix)) {
      const bool is_syntax = std::string_view(" #*,").find(byte) != std::string_view::npos;
      text += is_syntax ? "\\x" + boost::algorithm::hex_lower(std::string(1, byte))
                        : std::string(1, byte);
    }
  }
  return text;
}

std::string HashSecret(const std::string& secret) {
  std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
  if (crypt_gensalt_rn(nullptr, 0, nullptr, 0, setting.data(), setting.size()) == nullptr)
    throw service::Failure{service::SystemError("cannot make a salt")};
  std::string hash = Crypt(secret, setting.data());
  if (hash.empty())
    FailInvalid("a secret holds at most " + std::to_string(kMaxSecretBytes) + " bytes");
  return hash;
}

bool MatchesHash(const std::string& secret, const std::string& hash) {
  const std::string given = Crypt(secret, hash.c_str());
  return !given.empty() && given.size() == hash.size() &&
         CRYPTO_memcmp(given.data(), hash.data(), hash.size()) == 0;
}

std::string NewSecret() {
  std::string bytes(16, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0)
    throw service::Failure{service::SystemError("cannot get random bytes")};
  return boost::algorithm::hex_lower(bytes);
}

}  // namespace ladder::supervisor
