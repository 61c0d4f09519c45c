// Runs the steps of scenario.txt through the C++ API.
#include <ladder/ladder.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <sstream>

namespace {

using ladder::Board, ladder::Change, ladder::Score, ladder::Standing, ladder::Store;

template <typename T>
T Must(ladder::Result<T> result) {
  if (!result.ok()) throw result.status().code();
  return *std::move(result);
}

std::vector<std::string> Split(const std::string& text, char between) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, between);) parts.push_back(part);
  return parts;
}

std::string Unescaped(std::string text) {
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at) {
    text.replace(at, 3, 1, static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)));
  }
  return text;
}

std::string Escaped(const std::string& bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    std::array<char, 4> part{};
    std::snprintf(part.data(), part.size(), byte >= 'a' && byte <= 'z' ? "%c" : "%%%02X", byte);
    text += part.data();
  }
  return text;
}

Score ScoreOf(const std::string& text) {
  Score score;
  for (const std::string& part : Split(text, ',')) {
    score.Append(part.find('.') != std::string::npos ? ladder::Value(std::stod(part))
                                                     : ladder::Value(std::stoll(part)));
  }
  return score;
}

std::string Show(const std::optional<Score>& score) {
  std::ostringstream out;
  for (std::size_t i = 0; score && i < score->size(); ++i) {
    out << (i > 0 ? "," : "");
    (*score)[i].is_int() ? out << (*score)[i].AsInt() : out << (*score)[i].AsDouble();
  }
  return score ? out.str() : "none";
}

std::string Show(const Change& change) {
  return std::to_string(static_cast<int>(change.outcome)) + '/' + Show(change.old_score) + '/' +
         Show(change.new_score) + (change.duplicate ? "/1" : "/0");
}

std::string Show(const Standing& row) {
  return std::to_string(row.rank) + '/' + Escaped(row.member) + '/' + Show(row.score) + '/' +
         Escaped(row.metadata);
}

template <typename T>
std::string Show(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) text += (text.empty() ? "" : " ") + Show(item);
  return text;
}

std::string OnBoard(const Store& store, const Board& board, const std::vector<std::string>& words) {
  const std::string& verb = words[0];
  if (verb == "top") return Show(Must(board.Top(std::stoul(words[2]))));
  if (verb == "around") return Show(Must(board.Around(words[2], {1, 1})));
  if (verb == "vote") return Show(Must(board.Vote(words[2], words[3])));
  if (verb == "rank") {
    const std::optional<uint64_t> rank = Must(board.Rank(words[2]));
    return rank ? std::to_string(*rank) : "none";
  }
  if (verb == "submit") {
    ladder::SubmitOptions options;
    if (words.size() > 4) options.metadata = words[4];
    return Show(Must(board.Submit(words[2], ScoreOf(words[3]), options,
                                  {.request_id = words.size() > 5 ? words[5] : ""})));
  }
  ladder::Batch batch;
  for (std::size_t i = 2; i < words.size(); ++i) {
    const ladder::Target target = i % 2 == 0 ? ladder::Target(board) : ladder::Target(words[1]);
    const std::vector<std::string> pair = Split(words[i], '=');
    pair.size() == 1 ? batch.Remove(target, pair[0])
                     : batch.Submit(target, pair[0], ScoreOf(pair[1]));
  }
  return Show(Must(store.Write(batch)));
}

std::string Answer(Store& store, const std::vector<std::string>& words) {
  const std::string& verb = words[0];
  if (verb == "hide") return std::to_string(Must(store.Hide(words[1])).count);
  if (verb == "reopen") {
    if (!store.Close().ok()) return "not closed";
    store = Must(Store::Open(store.folder()));
    return "ok";
  }
  if (verb == "create") {
    ladder::BoardOptions options;
    if (words[2] == "best") options.op = ladder::Op::kBest;
    if (words[2] == "poll") options.votes = ladder::Votes::kPerMember;
    if (words[2] == "laps")
      options.columns.push_back({"time", ladder::ColumnType::kDouble, ladder::Order::kLowFirst});
    Must(store.OpenBoard(words[1], options));
    return "ok";
  }
  if (verb == "season") {
    const ladder::Series series = Must(store.OpenSeries(words[1], {}));
    if (!series.Close(Must(series.Current()).number).ok()) return "not closed";
    const uint64_t number = Must(series.Current()).number;
    Must(series.Submit("winner", number));
    return std::to_string(number);
  }
  return OnBoard(store, Must(store.OpenBoard(words[1])), words);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  Store store = Must(Store::Open(argv[1]));
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<std::string> words = Split(line, ' ');
    for (std::string& word : words) word = Unescaped(word);
    try {
      std::cout << Answer(store, words) << '\n';
    } catch (const ladder::Code& code) {
      std::cout << "error " << static_cast<int>(code) << '\n';
    }
  }
}
