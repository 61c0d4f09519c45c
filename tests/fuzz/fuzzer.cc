// The libFuzzer program:
//   ladder-fuzz --seed=FOLDER              puts each target's seeds in FOLDER/NAME, and names them
//   ladder-fuzz --target=NAME [CORPUS...]  fuzzes one, or replays the files that are given
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>

#include "fuzz/targets.h"

namespace {

const ladder::fuzz::Target* chosen_target = nullptr;

void WriteSeeds(const std::filesystem::path& folder) {
  for (const ladder::fuzz::Target& target : ladder::fuzz::Targets()) {
    std::filesystem::create_directories(folder / target.name);
    for (std::size_t i = 0; i < target.seeds.size(); ++i) {
      std::ofstream(folder / target.name / ("seed-" + std::to_string(i))) << target.seeds[i];
    }
    std::cout << target.name << '\n';
  }
}

}  // namespace

// libFuzzer leaves arguments with two dashes alone.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::string first = *argc > 1 ? (*argv)[1] : "";
  if (first.starts_with("--seed=")) {
    WriteSeeds(first.substr(first.find('=') + 1));
    std::exit(0);
  }
  for (const ladder::fuzz::Target& target : ladder::fuzz::Targets()) {
    if (first == "--target=" + target.name) chosen_target = &target;
  }
  if (chosen_target != nullptr) return 0;
  std::cerr << "usage: ladder-fuzz --seed=FOLDER | --target=NAME [CORPUS...]\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size) {
  ladder::fuzz::Accepts(*chosen_target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
