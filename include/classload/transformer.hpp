#pragma once

#include <classload/bytes.hpp>

#include <functional>
#include <optional>
#include <string>

namespace classload {

class ClassLoader;

/// A class that a loader is about to define. It is valid for one call of a Transformer.
struct ClassDefinition {
  std::string name;     ///< the binary name
  ClassLoader& loader;  ///< the defining loader
  std::string origin;   ///< what Class::origin() will say: the jar, folder or URL; may be empty
  Bytes classFile;      ///< what the loader or the previous transformer gave; its format is not yet checked
};

/// Rewrites a class as it is defined: it returns the new class file, or nullopt to leave the class as it is. The result
/// is checked and verified like any other. If it throws, the class is not defined, and the caller gets the exception.
///
/// It runs on the thread that loads the class, so on several at once. It may use the Runtime, but must not load the
/// class that it is given. It does not see hidden classes, such as those of lambdas, or the JDK's own.
using Transformer = std::function<std::optional<Bytes>(const ClassDefinition& definition)>;

}  // namespace classload
