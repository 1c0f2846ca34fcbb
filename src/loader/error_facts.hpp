#pragma once

#include <classload/errors.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace classload::vm {

/// A class's use of a package that the module system forbids. An unnamed module has an empty name.
struct ModuleDenial {
  std::string user;
  std::string owner;
  bool isExported = false;
  /// Whether each is unnamed or in the boot layer. The flags of `java` cannot name a module of another layer.
  bool canFlagsNameBoth = false;
  bool isOwnerOfJdk = false;
};

/// What an error is about, as data. Messages follow HotSpot's wording, so diagnostics read this and never the text.
struct ErrorFacts {
  /// The causes that the error's Java class does not tell apart.
  enum class Kind : std::uint8_t {
    Other,
    MissingClass,        ///< no loader has the class `subject`
    WrongName,           ///< the file for the class `subject` holds another class
    PackageNotExported,  ///< a module does not export the package `subject`
    ModuleNotRead,       ///< a module does not read the one that has the package `subject`
    LoaderConstraint,    ///< two loaders disagree on the class `subject`
    FailedEarlier,       ///< the initializer of the class `subject` has failed before
  };

  Kind kind = Kind::Other;
  /// A binary name.
  std::string subject{};
  /// The binary name of the class that could not be read, defined or linked. Its subclasses fail with the same error.
  std::string faultyClass{};
  /// Where the near misses begin in the account, if it has any.
  std::optional<std::size_t> nearMissesAt{};
  /// The id of the loader that was asked for a missing class, if a class needed it.
  std::optional<std::uint64_t> askedLoader{};
  /// Set for PackageNotExported and ModuleNotRead.
  std::optional<ModuleDenial> denial{};
};

/// A class file that is on the path but cannot be read.
class UnreadableClassFile : public SourceError {
 public:
  UnreadableClassFile(const SourceError& error, std::string_view internalName);
  /// Names the class as `faultyClass`.
  const std::shared_ptr<const ErrorFacts>& facts() const { return facts_; }

 private:
  std::shared_ptr<const ErrorFacts> facts_;
};

/// The facts are empty for an error that Java code or the host made.
const ErrorFacts& factsOf(const JavaException& error);

/// Throws `error` with `facts`, as the C++ class that stands for its Java class.
[[noreturn]] void throwWithFacts(const JavaException& error, ErrorFacts facts);

/// Rethrows the current exception, which is `error`. If no class is at fault yet, the named one is.
[[noreturn]] void rethrowBlaming(const JavaException& error, std::string_view internalName);

/// The binary name of the class that a not-found error is about. It is empty for any other error.
std::string missingClassOf(const JavaException& error);

/// The binary name of the class whose initializer had failed before `error` was thrown. It is empty for any other
/// error.
std::string failedClassOf(const JavaException& error);

/// The facts of a not-found error for the class or array class `internalName`. No class is missing if the name is
/// invalid, or if `cause` says that a source could not be read.
std::shared_ptr<const ErrorFacts> factsOfMiss(std::string_view internalName, const JavaException* cause,
                                              std::optional<std::uint64_t> askedLoader = std::nullopt);

}  // namespace classload::vm
