#pragma once

#include <classload/check.hpp>

namespace classload {

/// A static field's values, as text: `42`, `"abc"`, `int[2] {1, 2}`, `RED`, `an instance of a.B`.
struct StaticValue {
  std::string name;         ///< the field's name
  std::string type;         ///< as in Java source
  std::string prepared;     ///< before the initializer ran
  std::string initialized;  ///< after it ended, well or not
};

/// One class's initialization.
struct InitializationStep {
  std::string className;  ///< the binary name
  std::size_t depth = 0;  ///< how many other initializations it is nested in
  std::string trigger;    ///< "getstatic in a.B.<clinit> (B.java:3)"
  std::string failure;    ///< empty if it succeeded
};

/// What initializing one class did.
struct StaticsReport {
  /// The fields that the class declares, in its order.
  std::vector<StaticValue> fields;
  /// The initializations in the order in which they began, without those of the JDK's classes.
  std::vector<InitializationStep> order;
  /// The first cause of a failure, with the place where it was thrown; empty if there was none.
  std::string failure;
  /// The cycles between initializers that this one can reach.
  std::vector<Finding> cycles;
};

/// Links and initializes `type` under its Runtime's limits and permissions, and reports what happened. If the class is
/// already initialized, both values of each field are its current value. Any thread may call it. An exception from the
/// initializer, a limit or an exit is reported, not thrown. Throws LinkageError if the class does not link, and
/// RuntimeClosed.
CLASSLOAD_API StaticsReport watchInitialization(const Class& type);

}  // namespace classload
