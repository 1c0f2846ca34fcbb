#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "jdk/contract/versions.hpp"
#include "runtime/executable.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// A native may take this after its Thread, to learn its method or to run the bytecode that it stands in for.
struct NativeCall {
  const Executable& self;
  Slot* arguments;

  Slot runBytecode(Thread& thread) const;
  /// The same as a native's last step: what the bytecode throws is left as the pending exception.
  Slot finishInBytecode(Thread& thread) const;
};

namespace native_detail {

/// A type as a frame holds it: 'L', 'I', 'J', 'F', 'D' or 'V'; '?' for a Slot, which fits any result.
template <class T>
constexpr char shapeOf() {
  if constexpr (std::is_void_v<T>)
    return 'V';
  else if constexpr (std::is_same_v<T, Slot>)
    return '?';
  else if constexpr (std::is_same_v<T, Ref>)
    return 'L';
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 8 ? 'D' : 'F';
  else if constexpr (std::is_integral_v<T>)
    return sizeof(T) == 8 ? 'J' : 'I';
}

template <class Result, class... Parameters>
struct Signature {
  static constexpr std::array<char, sizeof...(Parameters) + 2> kShape{shapeOf<Result>(), shapeOf<Parameters>()..., 0};

  static constexpr std::size_t slotOf(std::size_t parameter) {
    std::size_t slot = parameter;
    for (std::size_t before = 1; before <= parameter; ++before) slot += kShape[before] == 'J' || kShape[before] == 'D';
    return slot;
  }

  template <auto kFunction, std::size_t... kIndexes, class... Leading>
  static Slot apply([[maybe_unused]] const Slot* slots, std::index_sequence<kIndexes...> /*indexes*/,
                    Leading&... leading) {
    if constexpr (std::is_void_v<Result>) {
      kFunction(leading..., slots[slotOf(kIndexes)].template as<Parameters>()...);
      return {};
    } else if constexpr (std::is_same_v<Result, Slot>) {
      return kFunction(leading..., slots[slotOf(kIndexes)].template as<Parameters>()...);
    } else {
      return Slot::of(kFunction(leading..., slots[slotOf(kIndexes)].template as<Parameters>()...));
    }
  }
};

template <auto kFunction, class Pointer = decltype(kFunction)>
struct Adapter;

template <auto kFunction, class Result, class... Parameters>
struct Adapter<kFunction, Result (*)(Thread&, Parameters...)> : Signature<Result, Parameters...> {
  static Slot run(Thread& thread, const Executable& /*self*/, Slot* slots) {
    return Adapter::template apply<kFunction>(slots, std::index_sequence_for<Parameters...>{}, thread);
  }
};

template <auto kFunction, class Result, class... Parameters>
struct Adapter<kFunction, Result (*)(Thread&, const NativeCall&, Parameters...)> : Signature<Result, Parameters...> {
  static Slot run(Thread& thread, const Executable& self, Slot* slots) {
    const NativeCall call{self, slots};
    return Adapter::template apply<kFunction>(slots, std::index_sequence_for<Parameters...>{}, thread, call);
  }
};

}  // namespace native_detail

/// A C++ function, and the shape of the methods that it fits: its result, then its parameters.
struct Native {
  enum class Role : std::uint8_t {
    Native,    // implements a native method
    Patch,     // replaces the bytecode of a method
    Shortcut,  // does the common case of either kind of method, and may be left off
  };

  NativeFunction function;
  const char* shape;
  Shortcut shortcut = nullptr;
  Role role = Role::Native;
};

/// Wraps `Result function(Thread&, [const NativeCall&,] [Ref self,] parameters...)`, in the types that Slot knows.
/// It may leave out parameters at the end that it has no use for.
template <auto kFunction>
inline constexpr Native native{
    // NOLINT(readability-identifier-naming)
    native_detail::Adapter<kFunction>::run, native_detail::Adapter<kFunction>::kShape.data()};

/// The same for a method that has bytecode. Say beside the entry or the function why that bytecode will not do.
template <auto kFunction>
inline constexpr Native patch{// NOLINT(readability-identifier-naming)
                              native<kFunction>.function, native<kFunction>.shape, nullptr, Native::Role::Patch};

/// An instance field that a shortcut reaches at a fixed offset.
struct FieldLayout {
  std::string_view className;
  std::string_view name;
  std::string_view descriptor;
  std::uint32_t offset;

  /// Whether the class library in use has the field there.
  bool holds(Mutator& mutator) const;
};

/// The natives of the JDK's classes, and the C++ functions that stand in for methods with bytecode.
/// One table serves every version: an entry binds each method that has its name and its shape. The entry's role and
/// versions say what it is expected to find, and jdk/contract/mismatches.hpp checks that.
class NativeTable {
 public:
  struct Entry {
    /// A name, or a name and a descriptor ("indexOf(I)I") where the shape alone does not tell overloads apart.
    std::string_view method;
    Native native;
    Versions versions{};
    bool onlyIfNative = false;

    bool binds(const RuntimeMethod& candidate) const;
  };
  struct ClassBindings {
    std::vector<Entry> entries;
    std::span<const FieldLayout> shortcutLayout;
  };

  /// The text must be literals. Of several entries that bind a method, the first wins.
  /// A method that is native in some versions and patched in others has an entry for each role.
  void add(std::string_view className, std::initializer_list<Entry> entries);
  /// The same for methods that are native in some versions, and whose bytecode should run in the others.
  /// It also binds a native whose name has a 0 added, which is what the JDK does when it wraps one in a Java method.
  void addIfNative(std::string_view className, std::initializer_list<Entry> entries);
  /// Leaves all shortcuts of the class off on a JDK where one of `fields` does not hold. `fields` must be static.
  void requireForShortcuts(std::string_view className, std::span<const FieldLayout> fields);

  std::optional<Binding> find(Mutator& mutator, const RuntimeMethod& method) const;
  const std::unordered_map<std::string_view, ClassBindings>& classes() const { return classes_; }

 private:
  std::unordered_map<std::string_view, ClassBindings> classes_;
};

/// For a void method whose work does not exist here, such as `registerNatives` and `initIDs`.
void nothingToDo(Thread& thread);

}  // namespace classload::vm
