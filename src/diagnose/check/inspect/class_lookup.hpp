#pragma once

#include <map>
#include <mutex>

#include "diagnose/check/problem.hpp"

namespace classload::vm {

/// Loads the classes that declarations and files name. It remembers failures, which are dear to meet again.
/// Thread-safe.
class ClassLookup {
 public:
  /// Exactly one of the two is set. The failure lives as long as the lookup.
  struct Answer {
    RuntimeClass* type = nullptr;
    const JavaException* failure = nullptr;
  };

  /// `name` is internal.
  Answer load(Mutator& mutator, Loader& loader, std::string_view name);

 private:
  std::mutex mutex_;
  std::map<const Loader*, std::map<std::string, JavaException, std::less<>>> failures_;
};

/// What the inspection of one class or loader works with, on one thread.
struct Inspector {
  Mutator& mutator;
  ClassLookup& lookup;
  /// The loader through which names are resolved.
  Loader& loader;
  std::vector<Problem>& problems;

  ClassLookup::Answer load(std::string_view name) const { return lookup.load(mutator, loader, name); }

  /// Adds a problem about `item`. The message of the error is also its note.
  Problem& add(FindingKind kind, std::string javaType, std::string message, std::string item, Use use) const;
  /// Adds the problem that the class `name` does not load. If the class itself is missing, and not just a supertype,
  /// the error is a `javaTypeIfMissing`.
  Problem& addUnloadable(std::string_view name, const JavaException& failure, Use use,
                         std::string_view javaTypeIfMissing = "java.lang.NoClassDefFoundError") const;
};

/// The class in a field descriptor, which for an array is that of its elements. Empty if that is a primitive type.
std::string_view elementClassOf(std::string_view fieldDescriptor);

/// A use in a declaration of `owner`, which has no line.
Use useInDeclaration(const RuntimeClass& owner, std::string_view methodName = {});

}  // namespace classload::vm
