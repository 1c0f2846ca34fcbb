#pragma once

#include <string>
#include <vector>

#include "jdk/contract/contract.hpp"
#include "jdk/natives.hpp"

// Compares the contract and the bindings with the class library in use. This loads classes, but runs no Java code.
namespace classload::vm {

struct Mismatch {
  /// "the field java.lang.Thread.eetop (J) is missing"
  std::string description;
  /// Whether running Java code would be wrong or unsafe. Otherwise a feature is lost, or a declaration is inexact.
  bool isFatal = false;
};

/// Every way in which the library differs from what is declared for JDK `version`.
std::vector<Mismatch> findMismatches(Mutator& mutator, const Contract& declared, const NativeTable& natives,
                                     int version);

}  // namespace classload::vm
