#pragma once

#include <classload/classload.hpp>

namespace classload::test {

/// A module that need not be one that javac would compile. Packages and classes have internal names.
struct ModuleSpec {
  std::string name;
  /// "other", "transitive other" or "static other". java.base is added, unless it is named or `lacksJavaBase`.
  std::vector<std::string> requirements{};
  /// "a/b", or "a/b to other".
  std::vector<std::string> exports{};
  /// Each is an empty public class.
  std::vector<std::string> classes{};
  std::vector<std::string> uses{};
  /// "a/Service with a/Provider".
  std::vector<std::string> provides{};
  bool lacksJavaBase = false;
  std::uint16_t majorVersion = 53;
};

Bytes moduleInfoOf(const ModuleSpec& spec);
/// An exploded module in memory, whose location is its name.
std::shared_ptr<MemorySource> explodedModule(const ModuleSpec& spec);
ClassPath pathOf(const std::vector<ModuleSpec>& specs);

/// The bytes of a jar with the files of `source`.
std::string jarOf(const ByteSource& source);

/// The folder of exploded modules "api", "english", "french" and "app" that javac makes. The second and the third
/// provide api.Greeter, each with a class impl.Impl.
std::shared_ptr<MemorySource> compiledModules();
/// One of those.
std::shared_ptr<MemorySource> compiledModule(const std::string& name);

}  // namespace classload::test
