#include <classload/errors.hpp>

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "support/catch.hpp"
#include "verify/small_world.hpp"

namespace classload::test {
namespace {

using namespace vm;

/// The binary names of the classes of java.util and the packages below it.
std::vector<std::string> someJdkClasses() {
  std::vector<std::string> names;
  for (const Jimage::Entry& entry : defaultImage().list()) {
    if (entry.module != "java.base" || !entry.path.starts_with("java/util/") || !entry.path.ends_with(".class"))
      continue;
    names.push_back(binaryName(entry.path.substr(0, entry.path.rfind('.'))));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<std::uint8_t> fileOf(const std::string& name) {
  const Bytes file = defaultImage().read("java.base", internalName(name) + ".class").value_or(Bytes());
  return {file.begin(), file.end()};
}

TEST_CASE("the JDK's own classes verify") {
  SmallWorld world(defaultImage());
  const std::vector<std::string> names = someJdkClasses();
  CHECK(names.size() > 1000);
  for (const std::string& name : names) world.verify(name);
}

TEST_CASE("the JDK's classes have the same outline with no checks as with all") {
  const auto describe = [](const ClassFile& file) {
    std::string text = concat(file.flags.bits, ' ', file.isSealed ? "sealed " : "", file.bootstrapMethodsAt.size());
    for (const MethodInfo& method : file.methods) {
      text += concat('\n', method.name, method.descriptor, ' ', method.flags.bits, ' ', method.argumentSlots, ' ',
                     method.codeAt, ' ', method.attributesAt, ' ', method.fingerprint);
    }
    return text;
  };
  for (const std::string& name : someJdkClasses()) {
    Arena arena;
    const Bytes bytes = fileOf(name);
    REQUIRE(describe(parseClassFile(bytes, {.checks = FormatChecks::None}, arena)) ==
            describe(parseClassFile(bytes, {}, arena)));
  }
}

TEST_CASE("a damaged class verifies or gets a LinkageError") {
  const std::vector<std::string> names = someJdkClasses();
  std::mt19937 random(20);  // NOLINT(bugprone-random-generator-seed,cert-msc51-cpp): runs are to be repeatable
  std::map<std::string, int> verdicts;
  for (int round = 0; round < 3000; ++round) {
    const std::string& name = names[random() % names.size()];
    std::vector<std::uint8_t> file = fileOf(name);
    // The code is in the later half.
    for (unsigned count = 1 + random() % 2; count > 0; --count) {
      file[file.size() - 1 - random() % (file.size() / (1 + round % 2))] += 1 + random() % 4;
    }
    if (round % 3 == 0) file[7] = kInferred;
    SmallWorld world(defaultImage());
    world.add(name, file);
    try {
      world.verify(name);
      ++verdicts["ok"];
    } catch (const LinkageError& error) {
      ++verdicts[error.javaType()];
    }
  }
  CHECK(verdicts["ok"] > 100);
  CHECK(verdicts["java.lang.VerifyError"] > 100);
  CHECK(verdicts["java.lang.ClassFormatError"] > 100);
}

}  // namespace
}  // namespace classload::test
