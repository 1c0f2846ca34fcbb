#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "base/scratch.hpp"
#include "heap/mutator.hpp"
#include "model/runtime_class.hpp"

// A class file that has passed verification in one loader passes in another, if that loader gives the verifier the same
// answers. A Verdict holds the questions and the answers, so that they can be checked without reading any code.
namespace classload::vm {

/// What `name` means in the code of `type`.
const RuntimeClass& loadForVerifier(Mutator& mutator, const RuntimeClass& type, std::string_view name);

/// Writes down all that the verifier can learn of the classes that it meets: for each one and each of its superclasses,
/// which file it has, whether it is in the run-time package of the class under verification, and whether it is a class
/// that was met before.
class HierarchyFacts {
 public:
  /// Meets `current`, the class under verification.
  explicit HierarchyFacts(const RuntimeClass& current);

  /// The verifier has loaded `loaded`, by its name.
  void addLoaded(const RuntimeClass& loaded);
  /// The verifier has learnt something that is not written down, so its verdict holds for this loader only.
  void markIncomplete() { isComplete_ = false; }

 private:
  friend class Verdict;

  void meet(const RuntimeClass& type);

  const RuntimeClass& current_;
  Scratch<3072> scratch_;
  std::pmr::vector<const RuntimeClass*> met_{scratch_.memory()};
  std::pmr::vector<std::uint64_t> facts_{scratch_.memory()};
  /// The names of the classes loaded, each before a zero byte.
  std::pmr::string loads_{scratch_.memory()};
  bool isComplete_ = true;
};

/// That a class file has passed verification, and what that rested on. Failures are not kept.
class Verdict final : public Derived {
 public:
  /// Leaves a verdict with the file of the class that `facts` are about, which has just passed.
  static void remember(const HierarchyFacts& facts);

  /// Whether the file of `type` has a verdict that holds for `type` too. It loads the classes that the
  /// verifier would load, in the same order, and stops at the first answer that differs.
  static bool holdsFor(Mutator& mutator, const RuntimeClass& type);

  explicit Verdict(const HierarchyFacts& facts);

  std::size_t bytes() const override { return sizeof *this + facts_.size_bytes() + loads_.size_bytes(); }

 private:
  std::span<const std::uint64_t> facts_;
  std::span<const char> loads_;
  Block memory_;
};

}  // namespace classload::vm
