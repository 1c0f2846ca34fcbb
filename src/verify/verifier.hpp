#pragma once

#include <string_view>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// An opaque handle to the class being verified, or to a class that its loader returned. ClassHierarchy reads it.
struct KnownClass {};

/// All that the verifier knows of other classes, as the defining loader of the class under verification sees them.
class ClassHierarchy {
 public:
  /// The class under verification.
  virtual const KnownClass& current() = 0;
  virtual const ClassFile& currentFile() = 0;
  /// Loads the class (never an array) with this internal name. What it throws is the verifier's result.
  virtual const KnownClass& load(std::string_view name) = 0;

  virtual std::string_view nameOf(const KnownClass& known) = 0;
  virtual const ClassOutline& outlineOf(const KnownClass& known) = 0;
  /// Null for java/lang/Object.
  virtual const KnownClass* superclassOf(const KnownClass& known) = 0;
  /// The direct superinterface number `index`, of `outlineOf(known).interfaces.size()`.
  virtual const KnownClass& interfaceOf(const KnownClass& known, std::size_t index) = 0;
  /// Whether `known` has the same package and defining loader as current().
  virtual bool sharesRuntimePackage(const KnownClass& known) = 0;

 protected:
  ~ClassHierarchy() = default;
};

/// Verifies every method of `hierarchy.current()` (JVMS 4.9 and 4.10), loading the classes that HotSpot would.
/// Throws VerifyError, ClassFormatError (for a malformed StackMapTable, or over the limit), or what load() throws.
void verifyClass(ClassHierarchy& hierarchy);

}  // namespace classload::vm
