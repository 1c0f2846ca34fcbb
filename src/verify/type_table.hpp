#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "verify/fault.hpp"
#include "verify/type.hpp"
#include "verify/verifier.hpp"

namespace classload::vm::verify {

/// Numbers the classes that one class's code names, and loads each at most once, when a rule needs more than its name.
class TypeTable {
 public:
  TypeTable(ClassHierarchy& hierarchy, Budget& budget, std::pmr::memory_resource* memory);

  ClassHierarchy& hierarchy() const { return hierarchy_; }
  /// The class under verification.
  Type current() const { return current_; }

  /// For a class's internal name, or an array's descriptor.
  Type ofClassName(std::string_view name) { return name[0] == '[' ? ofDescriptor(name) : named(name); }
  /// For a field descriptor; Top for "V".
  Type ofDescriptor(std::string_view descriptor);
  /// For a class that was reached as a superclass: the current loader may not know it by its name.
  Type ofLoaded(const KnownClass& known);

  // These take a class, not an array.
  const KnownClass& load(Type type) {
    const KnownClass* known = classes_[type.payload()].known;
    return known != nullptr ? *known : loadByName(type);
  }
  bool isInterface(Type type) {
    load(type);
    return classes_[type.payload()].isInterface;
  }
  /// Whether a superclass of the current class, near or far, has the name of `type`. Loads nothing.
  bool namesSuperclass(Type type);
  /// Imitates HotSpot's inference verifier. On meeting the name of a superclass, it at once asks the loader whether the
  /// name means that same class. It begins with the names of Object and Throwable.
  void loadSuperclassesWhenNamed();

  /// Whether `heir` is `ancestor` or extends it.
  bool isSubclass(const KnownClass& heir, const KnownClass& ancestor) const;

  /// For people, in UTF-8.
  std::string describe(Type type) const;

 private:
  struct Entry {
    std::string_view name;
    const KnownClass* known = nullptr;
    std::uint32_t hash = 0;
    bool isInterface = false;
    bool namesSuperclass = false;
    bool loadsWhenNamed = false;
  };

  Type named(std::string_view name);
  Type add(std::string_view name, std::uint32_t hash);
  void growIndex();
  void markSuperclasses();
  const KnownClass& loadByName(Type type);
  void setKnown(Type type, const KnownClass& known);

  ClassHierarchy& hierarchy_;
  Budget& budget_;
  std::pmr::vector<Entry> classes_;
  std::pmr::vector<std::uint32_t> index_;  // open-addressed; holds a class's number plus one
  std::unordered_map<const KnownClass*, Type> unnamed_;
  Type current_;
  bool superclassesAreMarked_ = false;
};

}  // namespace classload::vm::verify
