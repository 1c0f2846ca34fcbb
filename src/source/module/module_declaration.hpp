#pragma once

#include <forward_list>
#include <optional>
#include <set>
#include <string>

#include "classfile/module_info.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

inline constexpr std::string_view kModuleInfoPath = "module-info.class";
inline constexpr std::string_view kJavaBaseName = "java.base";

/// What a module declares in its module-info, or what is derived for an automatic module. Packages and classes have
/// internal names, in modified UTF-8.
struct ModuleDeclaration {
  ModuleDeclaration() = default;
  /// Decodes a module-info, but for its packages. Throws ClassFormatError.
  explicit ModuleDeclaration(Bytes moduleInfo);
  ModuleDeclaration(ModuleDeclaration&&) = default;
  ModuleDeclaration& operator=(ModuleDeclaration&&) = default;
  ~ModuleDeclaration() = default;

  /// Whether it declares `package` exported to the module called `reader`. What is only open is not.
  bool exportsTo(std::string_view package, std::string_view reader) const;
  bool providesService(std::string_view service) const;

  std::string name;
  /// These two may be empty.
  std::string version;
  std::string mainClass;
  bool isOpen = false;
  bool isAutomatic = false;
  bool isResolvedByDefault = true;
  bool isIncubating = false;
  std::vector<ModuleRequires> requirements;
  std::vector<ModuleExports> exports;
  std::vector<ModuleExports> opens;
  std::vector<std::string_view> uses;
  std::vector<ModuleProvides> provides;
  /// For a module of the JDK's image, only those that a patch adds: the image knows the others.
  std::set<std::string, std::less<>> packages;

  /// What the views above point into: the module-info, or the names from an automatic module's service files.
  Bytes file;
  std::forward_list<std::string> texts;
};

/// The paths of a jar's or a folder's files, or nullopt if its source cannot tell.
using FileList = std::optional<std::vector<std::string>>;

/// Reads and checks the module-info of a module that has `files`, as JDK `release` does. Throws a JavaException, which
/// is what `java` gives as the cause.
ModuleDeclaration readExplicitModule(Bytes moduleInfo, const FileList& files, int release);

/// Derives the automatic module for the plain jar `element` of `path`, by the rules of ModuleFinder.of(). Throws as
/// readExplicitModule() does.
ModuleDeclaration deriveAutomaticModule(const SearchPath& path, const PathElement& element, int release);

/// Adds the packages that `files` are in. Throws as readExplicitModule() does for a class outside any package, unless
/// `isPatch`.
void addPackagesOf(const std::vector<std::string>& files, ModuleDeclaration& module, bool isPatch = false);

/// Throws InvalidModuleDescriptorException. `problem` is in modified UTF-8.
[[noreturn]] void refuseDescriptor(std::string_view problem);

}  // namespace classload::vm
