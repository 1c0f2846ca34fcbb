#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

// Which classes have their assertions enabled: -ea, -da, -esa and -dsa.
namespace classload::vm {
namespace {

using Switches = std::map<std::string, bool, std::less<>>;

/// Of two flags for the same target, the later counts.
struct Directives {
  explicit Directives(const Thread& thread) {
    for (const std::string& flag : Jdk::of(thread).settings().assertionFlags) add(flag);
  }

  void add(std::string_view flag) {
    constexpr std::string_view kAndBelow = "...";
    const bool enables = flag.starts_with("-e");
    const std::size_t colon = flag.find(':');
    if (colon == std::string_view::npos) {
      const bool isForSystem = flag.ends_with("sa") || flag.ends_with("systemassertions");
      (isForSystem ? systemDefault : userDefault) = enables;
    } else if (const std::string_view target = flag.substr(colon + 1); target.ends_with(kAndBelow)) {
      packages[std::string(target.substr(0, target.size() - kAndBelow.size()))] = enables;
    } else {
      classes[std::string(target)] = enables;
    }
  }

  bool enable(const RuntimeClass& type) const {
    const std::string name = type.binaryName();
    if (const auto found = classes.find(name); found != classes.end()) return found->second;
    std::string_view package = name;
    do {
      const std::size_t dot = package.rfind('.');
      package = package.substr(0, dot == std::string_view::npos ? 0 : dot);
      if (const auto found = packages.find(package); found != packages.end()) return found->second;
    } while (package.find('.') != std::string_view::npos);
    return type.loader().isBootstrap() ? systemDefault : userDefault;
  }

  Switches classes;
  Switches packages;
  bool userDefault = false;
  bool systemDefault = false;
};

/// Unlike the JDK's own, it makes no object for a loader that has none.
bool desiredStatus(Thread& thread, Ref mirror) {
  const RuntimeClass& type = classOf(mirror);
  Ref loader = type.loader().object();
  if (loader != nullptr && getField(thread, loader, "classAssertionStatus") != nullptr) {
    return call<bool>(thread, methodOf(*loader->type().lineage[1], "desiredAssertionStatus"), loader,
                      newString(thread, type.binaryName()));
  }
  return !Jdk::of(thread).settings().assertionFlags.empty() && Directives(thread).enable(type);
}

void storeSwitches(Thread& thread, Ref target, const Switches& switches, std::string_view namesField,
                   std::string_view valuesField) {
  Ref names = newArrayOf(thread, "java/lang/String", switches.size());
  Ref values = newPrimitiveArray(thread, 'Z', switches.size());
  std::size_t index = 0;
  for (const auto& [name, enabled] : switches) {
    storeElement(names, index, newString(thread, name));
    storeElement(values, index++, enabled);
  }
  setField(target, namesField, names);
  setField(target, valuesField, values);
}

Ref retrieveDirectives(Thread& thread) {
  const Directives directives(thread);
  Ref result = construct(thread, "java/lang/AssertionStatusDirectives", "()V");
  storeSwitches(thread, result, directives.classes, "classes", "classEnabled");
  storeSwitches(thread, result, directives.packages, "packages", "packageEnabled");
  setField(result, "deflt", directives.userDefault);
  return result;
}

}  // namespace

void addAssertionNatives(NativeTable& natives) {
  natives.add("java/lang/Class", {{"desiredAssertionStatus", patch<desiredStatus>}});
  natives.add("java/lang/ClassLoader", {{"retrieveDirectives", native<retrieveDirectives>}});
}

}  // namespace classload::vm
