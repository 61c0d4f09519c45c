// Runs commands in this process, on a store in a folder of the test's own.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::cli {

using Words = std::vector<std::string>;

struct Reply {
  int exit = 0;
  std::string out;
  std::string err;
};

// Whether the command ended with status 2, no output, and a message with all these parts.
testing::AssertionResult Refused(const Reply& reply, const Words& parts);

Words operator+(Words first, const Words& second);

class CommandTest : public testing::Test {
 public:
  CommandTest();
  ~CommandTest() override;

 protected:
  static Reply RunWords(const Words& words, const std::string& input = "");
  // The store's folder is put after the first word.
  Reply Ladder(Words words, const std::string& input = "") const;
  // For the commands of a group, whose store comes after two words.
  Reply Sub(Words words) const {
    words.insert(words.begin() + 2, store());
    return RunWords(words);
  }
  // The output of a command that must succeed.
  std::string Ok(const Words& words, const std::string& input = "") const;

  std::string WriteFile(std::string_view name, std::string_view text) const;
  // Into the board "b".
  Reply Import(std::string_view text,
               const Words& flags = {"--member", "name", "--score", "points"}) const;
  // As in "ana=12.5 bo=3,4", best first.
  std::string Scores(std::string_view board = "b") const;
  // The columns of "b" and its Scores after an import into a new store, or else the error.
  std::string Imported(std::string_view text,
                       const Words& flags = {"--member", "name", "--score", "points"}) const;

  const std::filesystem::path& folder() const { return folder_; }
  std::string store() const { return folder_ / "scores.db"; }

 private:
  std::filesystem::path folder_;
};

}  // namespace ladder::cli
