#include <classload/loaders.hpp>
#include <classload/testing/testing.hpp>

#include <array>
#include <thread>

#include "base/text.hpp"
#include "testing/contract.hpp"
#include "testing/java_caller.hpp"

namespace classload::testing {
namespace {

using vm::attempt;
using vm::concat;
using vm::isWrittenInJava;
using vm::JavaCaller;
using vm::quoted;

constexpr std::array kJdkClasses{"java.lang.String", "java.lang.IllegalStateException"};

std::vector<ClassBuilder> ownClasses() {
  return {ClassBuilder("contract.Base"),
          ClassBuilder::makeInterface("contract.Api"),
          ClassBuilder("contract.deep.Derived").extends("contract.Base").implements("contract.Api"),
          ClassBuilder("contract.Base$Inner"),
          ClassBuilder("contract.Größe"),
          ClassBuilder("InNoPackage")};
}

std::vector<std::string> oddNames(const std::string& known) {
  return {"no.such.Class",
          "NoSuchClass",
          "no.such.Class$1",
          "no.süch.類",
          "no such.Class%41",
          "",
          "no..Class",
          "../" + known,
          known + ".class",
          known + std::string(1, '\0'),
          known + "x",
          "[Lno.such.Class;",
          "[",
          std::string(2000, 'n')};
}

class LoaderTrial {
 public:
  explicit LoaderTrial(const LoaderUnderTest& subject)
      : subject_(subject), runtime_(subject.options), names_(subject.classNames) {
    std::vector<ClassBuilder> classes = ownClasses();
    if (names_.empty()) {
      for (const ClassBuilder& each : classes) names_.push_back(each.name());
    }
    for (const char* name : kJdkClasses) classes.emplace_back(name);
    // Reads that linger overlap, which brings out state that a loader shares between requests.
    source_ = std::make_shared<TransformingSource>(sourceOf(classes, "contract"), [](std::string_view, Bytes content) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      return std::optional(std::move(content));
    });
  }

  void findsItsClasses() {
    const auto loader = make();
    for (const std::string& name : names_) load(*loader, name);
  }

  // The Runtime remembers what a loader has answered to the host. Each new child makes it answer afresh.
  void answersTheSameTwice() {
    const auto loader = make();
    for (const std::string& name : names_) {
      const Class first = load(*childOf(loader), name);
      if (load(*childOf(loader), name) != first || load(*loader, name) != first) {
        throw Error(concat("it gave two classes for ", quoted(name)));
      }
      if (isWrittenInJava(*loader) && JavaCaller(runtime_, loader).load(name) != first) {
        throw Error(concat("it gave two classes for ", quoted(name)));
      }
    }
  }

  void answersTheSameToAllThreads() {
    const auto loader = make();
    if (!isWrittenInJava(*loader)) {
      return askFromAllThreads([&](const std::string& name) { return load(*childOf(loader), name); });
    }
    for (const std::string& name : names_) JavaCaller(runtime_, make()).loadDuringDefinition(name);
    const JavaCaller caller(runtime_, loader);
    askFromAllThreads([&](const std::string& name) { return caller.load(name); });
  }

  void leavesJavaToTheJdk() {
    const auto loader = make();
    for (const char* name : kJdkClasses) {
      if (load(*loader, name).loader() != runtime_.bootstrapLoader()) throw Error(concat("it has its own ", name));
    }
  }

  void missesCleanly() {
    const auto loader = make();
    for (const std::string& name : oddNames(names_.front())) {
      attempt(concat("asked for the class ", quoted(name)), [&] {
        if (const std::optional<Class> found = loader->tryLoadClass(name)) throw Error("it gave " + found->name());
      });
    }
    if (isWrittenInJava(*loader)) JavaCaller(runtime_, loader).expectMiss("no.such.Class");
    attempt("asked for the resource \"no/such/file.txt\"", [&] {
      if (loader->getResource("no/such/file.txt") || !loader->getResources("no/such/file.txt").empty()) {
        throw Error("it gave one");
      }
    });
  }

  void unloads() {
    auto loader = make();
    for (const std::string& name : names_) load(*loader, name);
    const std::weak_ptr<ClassLoader> watch = loader;
    loader.reset();
    if (const Outcome outcome = checkUnloads(runtime_, watch); !outcome) throw Error(outcome.account);
  }

 private:
  std::shared_ptr<ClassLoader> make() {
    std::shared_ptr<ClassLoader> loader;
    attempt("making it", [&] { loader = subject_.make(runtime_.systemLoader(), source_); });
    if (!loader) throw Error("making it gave null");
    return loader;
  }

  void askFromAllThreads(vm::FunctionRef<Class(const std::string&)> ask) const {
    std::vector<std::vector<Class>> answers(vm::kContractThreads, std::vector<Class>(names_.size()));
    vm::onManyThreads([&](std::size_t thread) {
      for (std::size_t step = 0; step < names_.size(); ++step) {
        const std::size_t index = (thread + step) % names_.size();
        answers[thread][index] = ask(names_[index]);
      }
    });
    for (std::size_t index = 0; index < names_.size(); ++index) {
      for (const std::vector<Class>& answer : answers) {
        if (answer[index] != answers[0][index]) throw Error(concat("it gave two classes for ", quoted(names_[index])));
      }
    }
  }

  static std::shared_ptr<ClassLoader> childOf(const std::shared_ptr<ClassLoader>& loader) {
    return UrlClassLoader::create("child", loader, {});
  }

  static Class load(ClassLoader& loader, const std::string& name) {
    Class found;
    attempt(concat("asked for ", quoted(name)), [&] { found = loader.loadClass(name); });
    return found;
  }

  const LoaderUnderTest& subject_;
  Runtime runtime_;
  std::vector<std::string> names_;
  std::shared_ptr<const ByteSource> source_;
};

}  // namespace

std::vector<std::string> checkLoaderContract(const LoaderUnderTest& subject) {
  LoaderTrial trial(subject);
  vm::BrokenRules rules;
  rules.check("a loader must find its classes", [&] { trial.findsItsClasses(); });
  if (!rules.sentences().empty()) return rules.sentences();
  rules.check("a loader must give the same class when asked twice", [&] { trial.answersTheSameTwice(); });
  rules.check("a loader must give the same class to many threads", [&] { trial.answersTheSameToAllThreads(); });
  rules.check("a loader must leave java.* to the JDK", [&] { trial.leavesJavaToTheJdk(); });
  rules.check("a loader must miss cleanly on an unknown name", [&] { trial.missesCleanly(); });
  rules.check("a loader must unload once the host lets go of it", [&] { trial.unloads(); });
  return rules.sentences();
}

}  // namespace classload::testing
