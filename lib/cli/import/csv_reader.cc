#include "cli/import/csv_reader.h"

#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

constexpr std::size_t kReadBytes = std::size_t{64} << 10;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
// Without the strict options, a misplaced quote would silently swallow the rows after it.
constexpr unsigned char kCsvOptions = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

bool IsLineEnd(char byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

CsvReader::CsvReader(std::istream& stream, char separator)
    : stream_(stream), buffer_(kReadBytes, '\0') {
  stream_.clear();
  stream_.seekg(0);
  csv_init(&parser_, kCsvOptions);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, kReadBytes);
}

const SourceRow* CsvReader::Next() {
  while (ReadRow()) {
    if (!row_.text_.empty() || row_.misquoted_) return &row_;
  }
  return nullptr;
}

void CsvReader::OnField(void* bytes, std::size_t size, void* reader) noexcept {
  auto& self = *static_cast<CsvReader*>(reader);
  const std::string_view field(static_cast<const char*>(bytes), size);
  // libcsv has trimmed ASCII spaces already.
  const bool trimmed = std::exchange(self.in_quoted_field_, false) || size == 0 ||
                       static_cast<unsigned char>(field.front() | field.back()) < 0x80;
  self.row_.text_ += trimmed ? field : Trim(field);
  self.row_.ends_.push_back(static_cast<uint32_t>(self.row_.text_.size()));
}

void CsvReader::OnRowEnd(int /*terminator*/, void* reader) noexcept {
  static_cast<CsvReader*>(reader)->row_ended_ = true;
}

bool CsvReader::ReadRow() {
  row_.Start(line_);
  row_ended_ = false;
  for (std::size_t row_bytes = 0; !row_ended_ && status_.ok();) {
    const std::string_view piece = NextPiece();
    if (piece.empty()) return status_.ok() && row_bytes > 0 && FinishLastRow();
    row_bytes += piece.size();
    if (row_bytes > kMaxRowBytes) {
      Fail("the row is longer than " + std::to_string(kMaxRowBytes >> 20) + " MiB" +
           (in_quoted_field_ ? "; is a quote left open?" : ""));
      break;
    }
    // libcsv's callbacks must not allocate: an exception could not pass through it.
    if (row_.text_.capacity() < row_bytes) row_.text_.reserve(2 * row_bytes);
    if (row_.ends_.capacity() <= row_bytes) row_.ends_.reserve(2 * row_bytes);
    if (!row_.misquoted_) Parse(piece);
    if (row_.misquoted_) row_ended_ = IsLineEnd(piece.back());
    if (IsLineEnd(piece.back()) && !(piece == "\n" && last_byte_ == '\r')) ++line_;
    last_byte_ = piece.back();
  }
  return status_.ok();
}

bool CsvReader::FinishLastRow() {
  if (csv_fini(&parser_, OnField, OnRowEnd, this) != 0) Fail("a quote is opened and never closed");
  return status_.ok();
}

// Up to and including the next line end, so that at most one row ends in it. Empty at the end.
std::string_view CsvReader::NextPiece() {
  if (unread_.empty()) {
    stream_.read(buffer_.data(), std::ssize(buffer_));
    if (stream_.bad()) status_ = SystemError("cannot read the input");
    unread_ = {buffer_.data(), static_cast<std::size_t>(stream_.gcount())};
    const bool first = bytes_read_ == 0;
    bytes_read_ += unread_.size();
    if (first && unread_.starts_with(kByteOrderMark)) unread_.remove_prefix(kByteOrderMark.size());
  }
  const auto length = std::ranges::find_if(unread_, IsLineEnd) - unread_.begin();
  const std::string_view piece = unread_.substr(0, length + 1);
  unread_.remove_prefix(piece.size());
  return piece;
}

// libcsv shows whether a field is quoted only between calls, so each call ends at a quote.
void CsvReader::Parse(std::string_view piece) {
  while (!piece.empty()) {
    const std::size_t size = std::min(piece.find('"'), piece.size() - 1) + 1;
    const std::size_t parsed = csv_parse(&parser_, piece.data(), size, OnField, OnRowEnd, this);
    piece.remove_prefix(parsed);
    in_quoted_field_ = parser_.quoted != 0;
    if (parsed == size) continue;
    if (csv_error(&parser_) != CSV_EPARSE) return Fail(csv_strerror(csv_error(&parser_)));
    if (in_quoted_field_) return AbandonMisquotedRow();
    // A quote inside an unquoted field, as in `Al "Ace" Lee`, is just a character.
    csv_set_opts(&parser_, CSV_REPALL_NL);
    piece.remove_prefix(csv_parse(&parser_, piece.data(), 1, OnField, OnRowEnd, this));
    csv_set_opts(&parser_, kCsvOptions);
  }
}

void CsvReader::AbandonMisquotedRow() {
  if (line_ != row_.line_) {
    return Fail("a quote opens here and is not closed properly by line " + std::to_string(line_));
  }
  row_.misquoted_ = true;
  in_quoted_field_ = false;
  csv_fini(&parser_, nullptr, nullptr, nullptr);
}

void CsvReader::Fail(const std::string& reason) {
  status_ = Invalid("line " + std::to_string(row_.line_) + ": " + reason);
}

}  // namespace ladder::cli
