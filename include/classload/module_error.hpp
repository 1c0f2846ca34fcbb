#pragma once

#include <classload/errors.hpp>

namespace classload {

/// A module cannot be found or read, or some modules do not fit together. `what()` says who required what.
class CLASSLOAD_API ModuleError : public Error {
 public:
  /// The contents of an error.
  struct Parts {
    std::string javaType{};            ///< what `java` throws for it, such as "java.lang.module.FindException"
    std::string message{};             ///< in the words of `java`
    std::string cause{};               ///< the type and the message of the underlying error; may be empty
    std::vector<std::string> chain{};  ///< the modules that led from a root to the one at fault, which is the last
    std::string account{};             ///< that chain in words, and where modules were looked for; may span lines
  };

  /// An error made of `parts`.
  explicit ModuleError(Parts parts);
  /// Shares the parts of `other`. Moving also copies, so a moved-from error stays usable.
  ModuleError(const ModuleError& other) = default;
  /// The same, as an assignment.
  ModuleError& operator=(const ModuleError& other) = default;

  /// What `java` throws for it: a `FindException`, a `ResolutionException` or a `LayerInstantiationException`.
  const std::string& javaType() const noexcept { return parts_->javaType; }
  /// The message of `java`: "Module money not found, required by cart".
  const std::string& message() const noexcept { return parts_->message; }
  /// The modules that led from a root to the one at fault, which is the last. Empty if a file could not be read.
  const std::vector<std::string>& chain() const noexcept { return parts_->chain; }
  /// All of the above, and the rest.
  const Parts& parts() const noexcept { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

}  // namespace classload
