// Ids and names are any bytes. These functions keep them text wherever they are shown.
//
// There is one escape: \xHH stands for a byte, unless that byte is an ASCII letter or digit, and a
// lone \x stands for the empty id. Any other backslash is just a backslash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::service {

// For a table or CSV: escapes what is not UTF-8, what is invisible or steers a terminal, and spaces
// at either end.
std::string Escape(std::string_view bytes);
// Escapes only what is not UTF-8, for a format that has its own escapes for the rest.
std::string EscapeNonUtf8(std::string_view bytes);
// Undoes both.
std::string Unescape(std::string_view text);

// For a message: escaped, in quotes, and cut short if long.
std::string Quote(std::string_view bytes);
// Makes a whole message safe to print, leaving the escapes in it as they are.
std::string Printable(std::string_view message);
// "1 row", "2 rows".
std::string Counted(uint64_t count, std::string_view noun);
std::string Join(const std::vector<std::string>& parts, std::string_view between);

bool IsAscii(std::string_view text);
bool IsPrintable(std::string_view text);
bool IsUtf8(std::string_view text);
// Whether it holds a no-break space or a separate accent, which look like their usual forms.
bool HasLookalikes(std::string_view text);
// Without Unicode spaces at either end.
std::string_view Trim(std::string_view text);
// Equal for names that differ only in letter case, spacing or Unicode form.
std::string FoldName(std::string_view name);
// Terminal cells that escaped text takes.
std::size_t DisplayWidth(std::string_view text);

}  // namespace ladder::service
