#pragma once

#include <classload/check.hpp>

#include "base/text.hpp"
#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// One thing that fails in one place. Problems with one root cause make a Finding.
struct Problem {
  /// What failed.
  enum class Step : std::uint8_t {
    Class,           // loading or linking the class `item`
    Reference,       // a use of the class or member `item`
    Selection,       // finding an implementation of the method `item`
    Initialization,  // the initializer of the class `item`
  };

  Step step;
  JavaException error;
  std::string item;
  Use use;
  /// The loader through which it was met.
  Loader* loader;
  /// Of a Reference or a Selection: the class that was named, if it loaded, and the member, if any.
  const RuntimeClass* named = nullptr;
  NameAndType member{};
  bool isHandled = false;
  /// Whether a program may never meet it: it takes reflection, or a condition that check cannot decide.
  bool isReflective = false;
  /// Set where the error's class does not tell the kind.
  std::optional<FindingKind> kind{};
  /// If there are any, they take the place of the notes that the kind would get. A missing class gets both.
  std::vector<Finding::Note> notes{};
};

/// "NoSuchMethodError".
std::string titleOf(const Problem& problem);

/// One title for all the errors that a missing class causes, since one finding has them all. Other titles stay.
std::string_view baselineTitleOf(std::string_view title);

/// Sets the `item` of each problem to its root cause. If a class fails because of its supertype, the supertype is to
/// blame. A missing class is laid to the loader that was asked for it.
void blameRootCauses(Mutator& mutator, std::span<Problem* const> problems);

/// One finding for each root cause, with notes that help to mend it.
std::vector<Finding> groupByCause(Mutator& mutator, Inventory& inventory, std::span<Problem* const> problems);

/// "a.B.c" for a field, and "a.B.c(String, int[])" for a method.
std::string nameOfMember(const RuntimeClass& owner, const NameAndType& member);

/// `offset` is in the method's bytecode.
Use useOf(const RuntimeMethod& method, std::size_t offset);

}  // namespace classload::vm
