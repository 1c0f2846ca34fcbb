#pragma once

#include "diagnose/scope/subjects.hpp"

namespace classload::vm {

/// A problem, with what decides whether it is reported.
struct Case {
  Problem* problem;
  /// The class whose verdict it is.
  Subject* subject;
  /// Null unless it is in the code of a method.
  const RuntimeMethod* method = nullptr;
  /// Whether it is in a file that names classes, such as one of META-INF/services.
  bool isInFile = false;
  /// Set by triage(): the judged code does not depend on it.
  bool isOutOfScope = false;
  /// Set by triage(): a class is missing that the jar calls optional, and the judged code does not get to need it.
  bool isOptional = false;
  /// Set by triage(): the artifact that would bring the missing class, as a sentence. Empty if no POM tells.
  std::string remedy{};
};

/// Decides which of the cases concern the judged code, and gives each use the chain of calls that leads to it.
void triage(Mutator& mutator, Inventory& inventory, PathCatalog& catalog, const CheckOptions& options,
            const Scope& scope, std::span<Case> cases);

}  // namespace classload::vm
