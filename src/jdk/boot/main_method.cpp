#include "jdk/boot/main_method.hpp"

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/jdk.hpp"
#include "link/linking.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kWithArguments = "([Ljava/lang/String;)";
constexpr std::string_view kUsualForm = "define the main method as:\n   public static void main(String[] args)";

std::string summaryOf(const JavaException& error) {
  const std::string summary = concat(error.javaType(), ": ", error.message());
  return error.account().empty() ? summary : concat(summary, '\n', error.account());
}

RuntimeClass& loadMainClass(Thread& thread, Loader& loader, std::string_view className) {
  const std::string name = internalName(className);
  const std::string notFound = concat("Error: Could not find or load main class ", dotted(className), "\nCaused by: ");
  try {
    SearchTrail trail;
    if (RuntimeClass* type = tryLoadClass(thread, loader, name, trail)) return *type;
    throwClassNotFound(thread, loader, name, trail);
  } catch (const ClassNotFoundException& error) {
    throw LaunchFailure(notFound + summaryOf(error));
  } catch (const NoClassDefFoundError& error) {
    throw LaunchFailure(notFound + summaryOf(error));
  } catch (const LinkageError& error) {
    throw LaunchFailure(
        concat("Error: LinkageError occurred while loading main class ", dotted(className), "\n\t", summaryOf(error)));
  }
}

/// `java` finds main by reflection, which loads the types of all methods that it looks at.
void loadSignature(Thread& thread, const RuntimeMethod& method) {
  RuntimeClass& owner = *method.owner;
  for (const std::string_view type : parameterTypes(method.descriptor())) loadType(thread, owner, type);
  loadType(thread, owner, returnType(method.descriptor()));
  for (const std::uint16_t thrown : owner.file.keepWhole().declaredExceptions(*method.info)) {
    loadClass(thread, owner.loader(), owner.file.keepWhole().pool.className(thrown), &owner);
  }
}

RuntimeMethod* findDeclared(Thread& thread, const RuntimeClass& type, std::string_view parameters, bool publicOnly) {
  RuntimeMethod* found = nullptr;
  for (RuntimeMethod& method : type.methods) {
    if (method.name().text().starts_with('<') || (publicOnly && !method.flags().isPublic())) continue;
    if (!type.isJdkCode) loadSignature(thread, method);
    if (method.name() == "main" && method.descriptor().text().starts_with(parameters)) found = &method;
  }
  return found;
}

RuntimeMethod* findInherited(Thread& thread, const RuntimeClass& type, std::string_view parameters, bool publicOnly) {
  for (const RuntimeClass* each = &type; each != nullptr; each = each->superclass) {
    if (RuntimeMethod* found = findDeclared(thread, *each, parameters, publicOnly)) return found;
  }
  for (const RuntimeClass* each : type.allInterfaces) {
    RuntimeMethod* found = findDeclared(thread, *each, parameters, publicOnly);
    if (found != nullptr && !found->flags().isStatic()) return found;
  }
  return nullptr;
}

bool returnsVoid(const RuntimeMethod& method) { return method.descriptor().text().ends_with(")V"); }

[[noreturn]] void failForLackOfMain(const RuntimeClass& type) {
  throw LaunchFailure(concat("Error: Main method not found in class ", type.binaryName(), ", please ", kUsualForm,
                             "\nor a JavaFX application class must extend javafx.application.Application"));
}

MainMethod findStaticMain(Thread& thread, RuntimeClass& type) {
  RuntimeMethod* method = findInherited(thread, type, kWithArguments, true);
  if (method == nullptr) failForLackOfMain(type);
  const std::string owner = method->owner->binaryName();
  if (!method->flags().isStatic()) {
    throw LaunchFailure(concat("Error: Main method is not static in class ", owner, ", please ", kUsualForm));
  }
  if (!returnsVoid(*method)) {
    throw LaunchFailure(
        concat("Error: Main method must return a value of type void in class ", owner, ", please \n", kUsualForm));
  }
  return {&type, method, nullptr};
}

/// JLS 12.1.4, since Java 25: main may lack its parameter, and need be neither public nor static.
MainMethod findAnyMain(Thread& thread, RuntimeClass& type) {
  const auto isValid = [](const RuntimeMethod* method) {
    return method != nullptr && returnsVoid(*method) && !method->flags().isPrivate();
  };
  RuntimeMethod* method = findInherited(thread, type, kWithArguments, true);
  if (method == nullptr) method = findInherited(thread, type, kWithArguments, false);
  if (!isValid(method)) method = findInherited(thread, type, "()", false);
  if (!isValid(method)) failForLackOfMain(type);
  if (method->flags().isStatic()) return {&type, method, nullptr};

  if (type.flags.isAbstract()) {
    throw LaunchFailure(concat("Error: abstract class ", type.binaryName(), " can not be instantiated"));
  }
  RuntimeMethod* constructor = type.findMethod("<init>", "()V");
  if (constructor == nullptr || constructor->flags().isPrivate()) {
    throw LaunchFailure(concat("Error: no non-private zero argument constructor found in class ", type.binaryName()));
  }
  return {&type, method, constructor};
}

RuntimeClass& loadMainClass(Thread& thread, const Module& module, std::string_view className) {
  if (className.empty()) {
    throw LaunchFailure(
        concat("module ", module.name(), " does not have a ModuleMainClass attribute, use -m <module>/<main-class>"));
  }
  const std::string name = internalName(className);
  const std::string subject = concat("main class ", className, " in module ", module.name());
  try {
    SearchTrail trail;
    RuntimeClass* type =
        module.contains(packageOf(name)) ? tryLoadClass(thread, module.loader(), name, trail) : nullptr;
    if (type == nullptr) throw LaunchFailure("Error: Could not find or load " + subject);
    return *type;
  } catch (const LinkageError& error) {
    throw LaunchFailure(concat("Error: Unable to load ", subject, "\n\t", summaryOf(error)));
  }
}

MainMethod linkAndFindMain(Thread& thread, RuntimeClass& type) {
  try {
    linkClass(thread, type);
    return Jdk::of(thread).version() >= 25 ? findAnyMain(thread, type) : findStaticMain(thread, type);
  } catch (const JavaException& error) {
    const Module& module = moduleOf(type);
    throw LaunchFailure(concat("Error: Unable to initialize main class ", type.binaryName(),
                               module.isNamed() ? " in module " : "", module.name(),
                               "\nCaused by: ", summaryOf(error)));
  }
}

}  // namespace

MainMethod findMainMethod(Thread& thread, Loader& loader, std::string_view className) {
  return linkAndFindMain(thread, loadMainClass(thread, loader, className));
}

MainMethod findMainMethod(Thread& thread, const Module& module, std::string_view className) {
  return linkAndFindMain(thread, loadMainClass(thread, module, className));
}

}  // namespace classload::vm
