#pragma once

#include <classload/testing/class_builder.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "source/jdk/jimage.hpp"
#include "verify/verifier.hpp"

namespace classload::test {

using testing::ClassBuilder;

/// Just enough of a class loader for the verifier: the classes that it is given, and those of a JDK's image.
class SmallWorld final : private vm::ClassHierarchy {
 public:
  explicit SmallWorld(const vm::Jimage& image) : image_(image) {}

  void add(const ClassBuilder& builder) { files_[builder.name()] = builder.build(); }
  void add(const std::string& name, Bytes file) { files_[name] = std::move(file); }
  /// Takes a binary name. Throws what the parser or the verifier does, and NoClassDefFoundError.
  void verify(const std::string& name);
  /// The binary names that the verifier has asked for, in order.
  const std::vector<std::string>& requests() const { return requests_; }

 private:
  struct Class : vm::KnownClass {
    vm::ClassFile file;
    const Class* superclass = nullptr;
  };

  static const vm::ClassFile& fileOf(const vm::KnownClass& known) { return static_cast<const Class&>(known).file; }
  const Class& define(std::string_view internalName);
  const vm::KnownClass& current() override { return *current_; }
  const vm::KnownClass& load(std::string_view name) override;
  const vm::ClassFile& currentFile() override { return current_->file; }
  std::string_view nameOf(const vm::KnownClass& known) override { return fileOf(known).name(); }
  const vm::ClassOutline& outlineOf(const vm::KnownClass& known) override { return fileOf(known); }
  const vm::KnownClass* superclassOf(const vm::KnownClass& known) override {
    return static_cast<const Class&>(known).superclass;
  }
  const vm::KnownClass& interfaceOf(const vm::KnownClass& known, std::size_t index) override;
  bool sharesRuntimePackage(const vm::KnownClass& known) override;

  const vm::Jimage& image_;
  vm::Arena arena_;
  std::map<std::string, Bytes> files_;
  std::map<std::string, Class> classes_;
  std::vector<std::string> requests_;
  const Class* current_ = nullptr;
};

/// That of the default JDK.
const vm::Jimage& defaultImage();

/// The versions that get type checking alone, that may fall back, and that get type inference alone.
constexpr int kChecked = 52;
constexpr int kFallsBack = 50;
constexpr int kInferred = 49;

struct Outcome {
  std::string verdict;  // "ok", or the simple name of the error
  std::string message;
  std::vector<std::string> requests;
};

/// Verifies `subject` in a world that also has `others`, and these: the classes t.Animal, t.Cat and t.Dog that extend
/// it, and the interface t.Pet.
Outcome outcomeOf(int version, ClassBuilder subject, const std::vector<ClassBuilder>& others = {});

/// For a class t.T that has only this static method.
Outcome outcomeOf(int version, const std::string& descriptor, const std::string& code);

inline std::string verdictOn(int version, const ClassBuilder& subject, const std::vector<ClassBuilder>& others = {}) {
  return outcomeOf(version, subject, others).verdict;
}
inline std::string verdictOn(int version, const std::string& descriptor, const std::string& code) {
  return outcomeOf(version, descriptor, code).verdict;
}

}  // namespace classload::test
