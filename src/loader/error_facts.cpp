#include "loader/error_facts.hpp"

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/names.hpp"

namespace classload::vm {

UnreadableClassFile::UnreadableClassFile(const SourceError& error, std::string_view internalName)
    : SourceError(error), facts_(std::make_shared<ErrorFacts>(ErrorFacts{.faultyClass = binaryName(internalName)})) {}

const ErrorFacts& factsOf(const JavaException& error) {
  static const ErrorFacts kNone;
  return error.parts().facts ? *error.parts().facts : kNone;
}

void throwWithFacts(const JavaException& error, ErrorFacts facts) {
  JavaException::Parts parts = error.parts();
  parts.facts = std::make_shared<ErrorFacts>(std::move(facts));
  JavaException::raise(std::move(parts));
}

void rethrowBlaming(const JavaException& error, std::string_view internalName) {
  ErrorFacts facts = factsOf(error);
  // An error with a Java object behind it may be of a guest's class, which throwWithFacts() would not recognize.
  if (!facts.faultyClass.empty() || facts.kind == ErrorFacts::Kind::MissingClass || error.parts().original) throw;
  facts.faultyClass = binaryName(internalName);
  throwWithFacts(error, std::move(facts));
}

std::shared_ptr<const ErrorFacts> factsOfMiss(std::string_view internalName, const JavaException* cause,
                                              std::optional<std::uint64_t> askedLoader) {
  if (internalName.find(' ') != std::string_view::npos || !isValidClassName(internalName)) return nullptr;
  for (; cause != nullptr; cause = cause->cause()) {
    if (cause->javaType() == "java.io.IOException") return nullptr;
  }
  if (internalName.starts_with('[')) internalName = classNameOf(internalName.substr(dimensionsOf(internalName)));
  return std::make_shared<ErrorFacts>(ErrorFacts{
      .kind = ErrorFacts::Kind::MissingClass, .subject = binaryName(internalName), .askedLoader = askedLoader});
}

std::string failedClassOf(const JavaException& error) {
  if (factsOf(error).kind == ErrorFacts::Kind::FailedEarlier) return factsOf(error).subject;
  // An error loses its facts if Java code hands it to another thread, or holds it while many others are thrown.
  constexpr std::string_view kWording = "Could not initialize class ";
  const bool isOne = error.javaType() == "java.lang.NoClassDefFoundError" && error.message().starts_with(kWording);
  return isOne ? error.message().substr(kWording.size()) : "";
}

std::string missingClassOf(const JavaException& error) {
  if (error.javaType() == "java.lang.TypeNotPresentException") return factsOf(error).subject;
  if (error.javaType() != "java.lang.NoClassDefFoundError" && error.javaType() != "java.lang.ClassNotFoundException") {
    return {};
  }
  // Java code and hosts attach no facts. By Java's convention, their message is the name of the class.
  const std::shared_ptr<const ErrorFacts> facts = factsOf(error).kind != ErrorFacts::Kind::Other
                                                      ? error.parts().facts
                                                      : factsOfMiss(internalName(error.message()), error.cause());
  return facts && facts->kind == ErrorFacts::Kind::MissingClass ? facts->subject : "";
}

}  // namespace classload::vm
