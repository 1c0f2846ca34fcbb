// Runs generated programs in the interpreter and as compiled code, and compares all that they compute and throw.
//
// CLASSLOAD_FIRST_SEED and CLASSLOAD_SEEDS choose other programs. With CLASSLOAD_DUMP=FOLDER, each program's classes
// and listing are written there before it runs, so that the last is at hand after a failure or a crash.
#include <classload/classload.hpp>
#include <classload/jit.hpp>
#include <classload/testing/testing.hpp>

#include <filesystem>
#include <fstream>
#include <future>
#include <set>

#include "base/text.hpp"
#include "classfile/opcodes.hpp"
#include "generated/program.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"
#include "support/temp_folder.hpp"
#include "support/variable.hpp"

namespace classload::test {
namespace {

using vm::concat;

constexpr int kRounds = 28;
constexpr unsigned kUsualPrograms = 64;

unsigned numberInEnvironment(const char* name, unsigned usual) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : usual;
}

std::shared_ptr<const ByteSource> supportClasses() {
  static const auto kClasses = testing::compileJava({{"Support", readFile(sourcePath("test/generated/Support.java"))}});
  return kClasses;
}

std::shared_ptr<MemorySource> classesOf(const Program& program) {
  auto source = std::make_shared<MemorySource>();
  for (const GeneratedClass& type : program.classes) source->put(classFilePath(type.name), type.build());
  return source;
}

void dumpIfAsked(const Program& program, unsigned seed) {
  const char* folder = std::getenv("CLASSLOAD_DUMP");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) return;
  const std::filesystem::path root(folder);
  std::filesystem::create_directories(root / "g");
  std::ofstream(root / "listing.txt") << "seed " << seed << '\n' << program.listing();
  for (const GeneratedClass& type : program.classes) {
    const Bytes bytes = type.build();
    std::ofstream(root / classFilePath(type.name))
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }
}

/// What one call of an entry did.
struct Outcome {
  std::vector<std::int64_t> record;  // see Support.java
  std::string thrown;

  bool operator==(const Outcome&) const = default;
};

std::string textOf(const JavaException& error) {
  // Some messages end in a loader's identity hash or a thread's name.
  const std::string& message = error.message();
  std::string text =
      concat(error.javaType(), ": ", message.substr(0, std::min(message.find('@'), message.find("[in thread"))));
  for (const StackFrame& frame : error.stackTrace()) {
    text += concat("\n    at ", frame.className, '.', frame.methodName, ':', frame.line);
  }
  return error.cause() != nullptr ? concat(text, "\n  caused by ", textOf(*error.cause())) : text;
}

/// The outcomes of all entries, round after round. `loader` has the program's classes.
std::vector<Outcome> runProgram(const Program& program, ClassLoader& loader, unsigned seed) {
  const Class support = loader.loadClass("Support");
  const Class main = loader.loadClass("g.Main");
  std::vector<Outcome> outcomes;
  for (int round = 0; round < kRounds; ++round) {
    support.callStatic("startRound", static_cast<int>(seed), round);
    for (const std::string& entry : program.entries) {
      Outcome& outcome = outcomes.emplace_back();
      try {
        main.callStatic(entry);
      } catch (const JavaException& error) {
        outcome.thrown = textOf(error);
      }
      outcome.record = support.callStatic<std::vector<std::int64_t>>("takeRecord");
    }
  }
  // A VerifyError would be the same everywhere, and hide the code that was to be tested.
  for (const GeneratedClass& type : program.classes) loader.loadClass(type.name).link();
  return outcomes;
}

/// A Runtime that runs each program in a loader of its own.
class Engine {
 public:
  Engine(std::string name, std::vector<std::shared_ptr<const Extension>> extensions)
      : name_(std::move(name)),
        runtime_({.classPath = {supportClasses()},
                  .limits = {.stackBytes = 256 << 10, .callTime = std::chrono::minutes(1)},
                  .extensions = std::move(extensions)}) {}

  const std::string& name() const { return name_; }
  jit::Status status() const { return jit::status(runtime_); }

  std::vector<Outcome> run(const Program& program, const std::shared_ptr<MemorySource>& classes, unsigned seed) {
    const auto loader = UrlClassLoader::create("generated", runtime_.systemLoader(), {classes});
    loaders_.push_back(loader);
    return runProgram(program, *loader, seed);
  }

  /// The same with a Support of the program's own, so that any number of threads may call it.
  std::vector<Outcome> runApart(const Program& program, unsigned seed) const {
    const auto loader =
        UrlClassLoader::create("generated", runtime_.platformLoader(), {classesOf(program), supportClasses()});
    return runProgram(program, *loader, seed);
  }

  /// Collects, and tells how many programs are still loaded.
  std::size_t unload() {
    runtime_.collect();
    std::erase_if(loaders_, [](const auto& loader) { return loader.expired(); });
    return loaders_.size();
  }

 private:
  std::string name_;
  Runtime runtime_;
  std::vector<std::weak_ptr<ClassLoader>> loaders_;
};

std::string differenceOf(const Program& program, const Outcome& expected, const Outcome& actual) {
  std::string text;
  if (expected.thrown != actual.thrown) {
    text = concat("the interpreter threw: ", expected.thrown, "\ncompiled code threw: ", actual.thrown, '\n');
  }
  const auto differing = std::ranges::mismatch(expected.record, actual.record).in1;
  if (differing == expected.record.end()) return text;
  const std::size_t at = static_cast<std::size_t>(differing - expected.record.begin()) / 2 * 2;
  const auto sighting = [at](const Outcome& outcome) {
    if (at + 2 >= outcome.record.size()) return std::string("nothing more that was recorded");
    return concat(outcome.record[at + 1], " at site ", outcome.record[at]);
  };
  return concat(text, "after ", at / 2, " equal values, the interpreter saw ", sighting(expected),
                ", and compiled code saw ", sighting(actual), '\n', program.listingBefore(expected.record[at]));
}

void checkSame(const Program& program, const std::vector<Outcome>& expected, const std::vector<Outcome>& actual) {
  const auto [wanted, got] = std::ranges::mismatch(expected, actual);
  if (wanted == expected.end()) return;
  const auto call = static_cast<std::size_t>(wanted - expected.begin());
  FAIL_CHECK("round " << call / program.entries.size() << " of g.Main."
                      << program.entries[call % program.entries.size()] << ":\n"
                      << differenceOf(program, *wanted, *got));
}

/// Compares `usualCount` programs, from `usualFirst` on.
void compareEngines(unsigned usualFirst, unsigned usualCount) {
  Engine interpreter("the interpreter", {});
  Engine eager("compiling everything", {jit::extension({.compileEverything = true})});
  Engine usual("compiling what is hot", {jit::extension()});
  if (!eager.status().isCompiling) return skip(eager.status().whyNot);

  const unsigned first = numberInEnvironment("CLASSLOAD_FIRST_SEED", usualFirst);
  const unsigned end = first + numberInEnvironment("CLASSLOAD_SEEDS", usualCount);
  std::size_t calls = 0;
  std::size_t returns = 0;
  for (unsigned seed = first; seed != end; ++seed) {
    INFO("seed " << seed);
    const Program program = generateProgram(seed);
    dumpIfAsked(program, seed);
    const std::shared_ptr<MemorySource> classes = classesOf(program);
    const std::vector<Outcome> expected = interpreter.run(program, classes, seed);
    calls += expected.size();
    returns += std::ranges::count(expected, "", &Outcome::thrown);

    for (Engine* engine : {&eager, &usual}) {
      INFO(engine->name());
      checkSame(program, expected, engine->run(program, classes, seed));
    }

    // Code of Support has inlined the programs' methods by now, and must let them go.
    if (seed % 16 != 15 && seed + 1 != end) continue;
    const std::size_t compiled = eager.status().methods;
    const std::size_t kept = interpreter.unload();
    CHECK(eager.unload() <= kept);
    CHECK(usual.unload() <= kept);
    CHECK(eager.status().methods + 5 < compiled);
  }
  // A few programs may be over before the usual warm-up is.
  if (end - first >= kUsualPrograms) CHECK(usual.status().methods > 0);
  CHECK(returns > calls / 2);
}

TEST_CASE("compiled code does what the interpreter does") { compareEngines(0, kUsualPrograms); }

TEST_CASE("compiled code does what the interpreter does while the collector runs often") {
  const Variable stress("CLASSLOAD_GC_STRESS", std::to_string(numberInEnvironment("CLASSLOAD_GC_STRESS", 19)));
  compareEngines(1'000'000, 8);
}

// A thread alone meets the collector only where it allocates. Here it also does at its polls, and the threads compile
// and run the JDK's methods at the same time.
TEST_CASE("compiled code does what the interpreter does while other threads compile and collect") {
  Engine interpreter("the interpreter", {});
  const Variable stress("CLASSLOAD_GC_STRESS", std::to_string(numberInEnvironment("CLASSLOAD_GC_STRESS", 500)));
  Engine eager("compiling everything", {jit::extension({.compileEverything = true})});
  if (!eager.status().isCompiling) return skip(eager.status().whyNot);

  constexpr unsigned kThreads = 3;
  const unsigned first = numberInEnvironment("CLASSLOAD_FIRST_SEED", 2'000'000);
  const unsigned end = first + numberInEnvironment("CLASSLOAD_SEEDS", 9);
  for (unsigned batch = first; batch < end; batch += kThreads) {
    std::vector<std::future<std::vector<Outcome>>> runs;
    for (unsigned seed = batch; seed < batch + kThreads; ++seed) {
      runs.push_back(
          std::async(std::launch::async, [&eager, seed] { return eager.runApart(generateProgram(seed), seed); }));
    }
    for (unsigned seed = batch; seed < batch + kThreads; ++seed) {
      INFO("seed " << seed);
      const Program program = generateProgram(seed);
      const std::vector<Outcome> expected = interpreter.runApart(program, seed);
      checkSame(program, expected, runs[seed - batch].get());
    }
  }
  CHECK(eager.status().methods > 0);
}

TEST_CASE("generated programs have every instruction that their version allows") {
  std::set<std::string> missing;
  for (std::size_t code = 0; code < vm::kOpcodeCount; ++code) missing.emplace(vm::kOpcodeTable[code].mnemonic);
  for (unsigned seed = 0; seed < kUsualPrograms; ++seed) {
    for (const GeneratedClass& type : generateProgram(seed).classes) {
      for (const GeneratedMethod& method : type.methods) {
        for (const std::string& line : method.lines) missing.erase(line.substr(0, line.find(' ')));
      }
    }
  }
  // The assembler chooses the last three itself, and Support.java has the first.
  CHECK(missing == std::set<std::string>{"invokedynamic", "lookupswitch", "tableswitch", "wide"});
}

}  // namespace
}  // namespace classload::test
