#include <random>

#include "class_files/every_use.hpp"
#include "class_files/samples.hpp"

namespace classload::test {
namespace {

std::vector<Bytes> filesToDamage() {
  return {sample("lib.Shelf$Box"), sample("lib.Tag"), sample("t.Work"), sample("t.Work$Made"), sampleModule()};
}

TEST_CASE("a class file that is cut short is a ClassFormatError") {
  for (const Bytes& file : filesToDamage()) {
    std::size_t accepted = 0;
    for (std::size_t size = 0; size < file.size(); size += 3) {
      accepted += useInEveryWay(std::vector<std::uint8_t>(file.begin(), file.begin() + size));
    }
    CHECK(accepted == 0);
  }
}

TEST_CASE("a damaged class file is used or refused with a ClassFormatError") {
  const char* wanted = std::getenv("CLASSLOAD_MUTANTS");  // NOLINT(concurrency-mt-unsafe)
  const int count = wanted != nullptr ? std::stoi(wanted) : 600;
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): every run is to be the same
  for (const Bytes& file : filesToDamage()) {
    const int whenSound = useInEveryWay(file);
    int partlyRefused = 0;
    for (int number = 0; number < count; ++number) {
      std::vector<std::uint8_t> mutant(file.begin(), file.end());
      // Half of the changes go to the last third, which has the code and the attributes.
      const std::size_t from = number % 2 == 0 ? 0 : mutant.size() * 2 / 3;
      for (std::size_t changes = 1 + random() % 2; changes > 0; --changes) {
        std::uint8_t& byte = mutant[from + random() % (mutant.size() - from)];
        byte = static_cast<std::uint8_t>(random() % 2 == 0 ? random() : byte + random() % 5 - 2);
      }
      CAPTURE(ClassView(file).name(), number);
      const int worked = useInEveryWay(mutant);
      partlyRefused += worked > 0 && worked < whenSound ? 1 : 0;
    }
    // Some damage gets past the format check, and is found by what decodes it.
    CHECK(partlyRefused > 0);
  }
}

TEST_CASE("type annotations that are nested beyond the limit are refused") {
  std::vector<std::uint8_t> body{0, 1, 0x13, 0, 0, 1, 0, 1, 0, 1};  // constant 1 is a Utf8
  for (int depth = 0; depth < 100'000; ++depth) body.insert(body.end(), {'[', 0, 1});
  const ClassView view(testing::ClassBuilder("t.A").attribute("RuntimeVisibleTypeAnnotations", body).build());
  CHECK_THROWS_WITH(view.referencedClasses(), containsText("over the limit of 256 for nesting"));
}

}  // namespace
}  // namespace classload::test
