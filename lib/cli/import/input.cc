#include "cli/import/input.h"

#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>

#include "cli/command.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

constexpr std::size_t kCopyBytes = std::size_t{64} << 10;

// Turns a stream's chunks into UTF-8, wherever they cut its characters.
class Decoder {
 public:
  explicit Decoder(const std::string& encoding) : encoding_(encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1) {
      FailInvalid("--encoding " + Quote(encoding) + " is unknown; `iconv -l` lists the names");
    }
    converter_.reset(converter);
  }

  // An empty chunk ends the stream.
  std::string Decode(std::string_view chunk) {
    const bool ended = chunk.empty();
    pending_ += chunk;
    std::string text(4 * pending_.size() + 64, '\0');
    char* from = pending_.data();
    char* to = text.data();
    std::size_t left = pending_.size();
    std::size_t room = text.size();
    const std::size_t result = iconv(converter_.get(), &from, &left, &to, &room);
    const bool failed = result == static_cast<std::size_t>(-1) && errno == EILSEQ;
    if (ended) iconv(converter_.get(), nullptr, nullptr, &to, &room);
    text.resize(text.size() - room);
    pending_.erase(0, pending_.size() - left);
    line_ += std::ranges::count(text, '\n');
    if (failed || (ended && !pending_.empty())) {
      FailInvalid("line " + std::to_string(line_) + " is not in --encoding " + Quote(encoding_));
    }
    return text;
  }

 private:
  std::string encoding_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string pending_;
  uint64_t line_ = 1;
};

// So that a file which is no text gets a message about that, and not about its columns.
void RefuseOtherFormats(std::string_view start, bool has_encoding) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xd0\xcf\x11\xe0")) {
    FailInvalid(
        "the file is a spreadsheet (.xlsx, .xls or .ods) or a ZIP archive, and not text. In "
        "the spreadsheet, choose Save As and CSV UTF-8, and import that");
  }
  if (start.starts_with("\x1f\x8b"))
    FailInvalid(
        "the file is compressed; pipe it in, as in `zcat FILE | ladder import STORE BOARD -`");
  if (!has_encoding && (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")))
    FailInvalid("the file is not UTF-8 text but UTF-16; add --encoding UTF-16");
  if (has_encoding || start.size() < 4 || start.substr(0, 4).find('\0') == std::string_view::npos)
    return;
  FailInvalid(std::string("the file is not UTF-8 text; if it is UTF-16, add --encoding UTF-16") +
              (start[0] == '\0' ? "BE" : "LE"));
}

std::string TemporaryFolder() {
  const char* variable = std::getenv("TMPDIR");
  return variable != nullptr && *variable != '\0' ? variable : "/tmp";
}

Input Spool(std::istream& source, Decoder* decoder, const ProgressFunction& progress) {
  Input input;
  input.stream = OpenTemporary();
  for (bool ended = false, first = true; !ended; first = false) {
    std::string chunk(kCopyBytes, '\0');
    chunk.resize(source.read(chunk.data(), std::ssize(chunk)).gcount());
    if (source.bad()) throw Failure{SystemError("cannot read the input")};
    if (first) RefuseOtherFormats(chunk, decoder != nullptr);
    ended = chunk.empty();
    const std::string text = decoder != nullptr ? decoder->Decode(chunk) : chunk;
    RequireWritten(input.stream.write(text.data(), std::ssize(text)).flush());
    input.bytes += text.size();
    if (!progress({"bytes read:", input.bytes})) throw Failure{Interrupted()};
  }
  return input;
}

}  // namespace

std::fstream OpenTemporary() {
  std::string path = TemporaryFolder() + "/ladder-import-XXXXXX";
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0)
    throw Failure{SystemError("cannot make a file in " + TemporaryFolder() + " (set TMPDIR)")};
  std::fstream stream(path, std::ios::in | std::ios::out | std::ios::binary);
  unlink(path.c_str());
  close(descriptor);
  return stream;
}

void RequireWritten(const std::ios& temporary) {
  if (!temporary.fail()) return;
  throw Failure{
      SystemError("cannot keep a copy of the input in " + TemporaryFolder() + " (set TMPDIR)")};
}

Input OpenInput(const std::string& path, const std::string& encoding, std::istream& standard_input,
                const ProgressFunction& progress) {
  Input file;
  if (path != "-") {
    file.stream.open(path, std::ios::in | std::ios::binary);
    if (!file.stream) throw Failure{SystemError("cannot open " + path)};
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) FailInvalid(path + " is a folder");
    file.bytes = std::filesystem::file_size(path, error);  // Fails for all but a regular file.
    if (!error && encoding.empty()) {
      std::string start(4, '\0');
      start.resize(file.stream.read(start.data(), std::ssize(start)).gcount());
      RefuseOtherFormats(start, false);
      return file;
    }
  }
  std::istream& source = path == "-" ? standard_input : file.stream;
  if (encoding.empty()) return Spool(source, nullptr, progress);
  Decoder decoder(encoding);
  return Spool(source, &decoder, progress);
}

}  // namespace ladder::cli
