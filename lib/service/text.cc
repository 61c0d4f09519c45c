#include "service/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <optional>

namespace ladder::service {
namespace {

constexpr std::string_view kEmptyId = "\\x";
constexpr std::size_t kEscapeBytes = 4;

// One code point, or one byte that is not UTF-8.
struct Character {
  std::string_view bytes;
  int32_t code = -1;

  bool valid() const { return code >= 0; }
};

const utf8proc_uint8_t* Utf8Bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// `text` must not be empty.
Character FirstCharacter(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return {text.substr(0, 1), text[0]};
  int32_t code = -1;
  const auto size = utf8proc_iterate(Utf8Bytes(text), std::ssize(text), &code);
  return size > 0 ? Character{text.substr(0, size), code} : Character{text.substr(0, 1)};
}

Character TakeCharacter(std::string_view& text) {
  const Character character = FirstCharacter(text);
  text.remove_prefix(character.bytes.size());
  return character;
}

template <typename Predicate>
bool AnyCharacter(std::string_view text, Predicate matches) {
  while (!text.empty()) {
    if (matches(TakeCharacter(text))) return true;
  }
  return false;
}

bool IsSpace(Character character) {
  if (character.code < 0x80) return character.code == ' ' || character.code == '\t';
  return utf8proc_category(character.code) == UTF8PROC_CATEGORY_ZS;
}

bool IsUnprintable(Character character) {
  const int32_t code = character.code;
  if (code < 0x80) return code < ' ' || code == 0x7f;
  // Joiners and tags are part of emoji, flags and the spelling of Persian and Indic names.
  if (code == 0x200c || code == 0x200d || (code >= 0xe0020 && code <= 0xe007f)) return false;
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

// The byte that an escape at the start of `text` stands for.
std::optional<char> EscapedByte(std::string_view text) {
  if (text.size() < kEscapeBytes || !text.starts_with("\\x")) return std::nullopt;
  unsigned char byte = 0;
  const char* end = text.data() + kEscapeBytes;
  if (std::from_chars(text.data() + 2, end, byte, 16).ptr != end) return std::nullopt;
  const int lower = byte | 0x20;
  if ((byte >= '0' && byte <= '9') || (lower >= 'a' && lower <= 'z')) return std::nullopt;
  return static_cast<char>(byte);
}

void AppendCharacter(Character character, bool escaped, std::string& text) {
  if (!escaped) {
    text += character.bytes;
    return;
  }
  constexpr std::string_view kHex = "0123456789abcdef";
  for (const unsigned char byte : character.bytes) {
    text += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
  }
}

// Escapes what Unescape needs and, if `for_display`, what a reader would miss.
std::string EscapeBytes(std::string_view bytes, bool for_display) {
  std::string text;
  for (std::string_view rest = bytes; !rest.empty();) {
    const bool first = text.empty();
    const bool mimics_escape = EscapedByte(rest).has_value() || (first && rest == kEmptyId);
    const Character character = TakeCharacter(rest);
    const bool unseen = IsUnprintable(character) || ((first || rest.empty()) && IsSpace(character));
    AppendCharacter(character, mimics_escape || !character.valid() || (for_display && unseen),
                    text);
  }
  return text;
}

}  // namespace

std::string Escape(std::string_view bytes) {
  return bytes.empty() ? std::string(kEmptyId) : EscapeBytes(bytes, /*for_display=*/true);
}

std::string Unescape(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return std::string(text);
  std::string bytes;
  if (text == kEmptyId) return bytes;
  while (!text.empty()) {
    const std::optional<char> escaped = EscapedByte(text);
    bytes += escaped.value_or(text[0]);
    text.remove_prefix(escaped ? kEscapeBytes : 1);
  }
  return bytes;
}

std::string EscapeNonUtf8(std::string_view bytes) {
  return EscapeBytes(bytes, /*for_display=*/false);
}

std::string Quote(std::string_view bytes) {
  constexpr std::size_t kShownBytes = 80;
  std::string_view rest = bytes;
  while (!rest.empty() && bytes.size() - rest.size() < kShownBytes) TakeCharacter(rest);
  bytes.remove_suffix(rest.size());
  return '"' + EscapeBytes(bytes, /*for_display=*/true) + (rest.empty() ? "\"" : "...\"");
}

std::string Printable(std::string_view message) {
  std::string text;
  while (!message.empty()) {
    const Character character = TakeCharacter(message);
    AppendCharacter(character, IsUnprintable(character), text);
  }
  return text;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string Join(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text.append(i > 0 ? between : "").append(parts[i]);
  return text;
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

bool IsPrintable(std::string_view text) { return !AnyCharacter(text, IsUnprintable); }

bool IsUtf8(std::string_view text) {
  return !AnyCharacter(text, [](Character character) { return !character.valid(); });
}

bool HasLookalikes(std::string_view text) {
  return AnyCharacter(text, [](Character character) {
    return character.code == 0xa0 || (character.code >= 0x300 && character.code < 0x370);
  });
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(FirstCharacter(text))) TakeCharacter(text);
  while (!text.empty()) {
    std::size_t start = text.size() - 1;
    while (start > 0 && (text[start] & 0xc0) == 0x80) --start;
    const Character last = FirstCharacter(text.substr(start));
    if (!IsSpace(last) || start + last.bytes.size() != text.size()) break;
    text.remove_suffix(last.bytes.size());
  }
  return text;
}

std::string FoldName(std::string_view name) {
  constexpr int kOptions = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                           UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_STRIPCC;
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(Utf8Bytes(name), std::ssize(name), &mapped,
                                 static_cast<utf8proc_option_t>(kOptions));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return std::string(name);
  std::string folded(Trim({reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)}));
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  folded.erase(std::unique(folded.begin(), folded.end(), both_spaces), folded.end());
  return folded;
}

std::size_t DisplayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const int32_t code = TakeCharacter(text).code;
    width += code < 0x80 ? 1 : utf8proc_charwidth(code);
  }
  return width;
}

}  // namespace ladder::service
