// What a method's code leads to: its references, the services that it names, and its use of reflection.
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/call_rules.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/probe_guards.hpp"
#include "diagnose/check/reachability.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// A handler for Throwable is no probe: at the top of a thread, it would excuse the whole program.
bool isProbeAt(Mutator& mutator, const RuntimeMethod& method, const Code& code, std::size_t offset) {
  const ConstantPool& pool = method.owner->file.keepWhole().pool;
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    const ExceptionHandler handler = code.handler(i);
    if (offset < handler.start || offset >= handler.end || handler.catchType == 0) continue;
    const std::string_view caught = pool.className(handler.catchType);
    if (caught == "java/lang/NoClassDefFoundError" || caught == "java/lang/LinkageError") {
      return isUnderHandlerFor(mutator, method, offset, JavaException("java.lang.NoClassDefFoundError", ""));
    }
  }
  return false;
}

bool isClassLiteral(const Reference& reference) {
  return reference.index != 0 && (reference.opcode == Opcode::Ldc || reference.opcode == Opcode::LdcW);
}

bool findsConstructor(std::string_view methodName) {
  return methodName == "newInstance" || methodName.ends_with("Constructor") || methodName.ends_with("Constructors");
}

/// Whether it takes a Class and looks up a constructor, as `<T> T make(Class<T> type)` does.
bool isFactoryByClass(const RuntimeMethod& method) {
  const std::string_view descriptor = method.descriptor();
  if (descriptor.find("Ljava/lang/Class;") > descriptor.find(')') || method.info->codeAt == 0) return false;
  const ConstantPool& pool = method.owner->file.keepWhole().pool;
  bool constructs = false;
  forEachReference(method, [&](const Reference& reference) {
    constructs |= reference.isCall() && reference.className == "java/lang/Class" &&
                  findsConstructor(pool.member(reference.index).name);
  });
  return constructs;
}

/// The string constants of some code, each with its offset.
std::vector<std::pair<std::string_view, std::uint16_t>> stringsIn(const ConstantPool& pool, ByteSpan code) {
  std::vector<std::pair<std::string_view, std::uint16_t>> strings;
  for (std::size_t offset = 0; offset < code.size(); offset += instructionLength(code, offset)) {
    const Opcode opcode{code[offset]};
    if (opcode != Opcode::Ldc && opcode != Opcode::LdcW) continue;
    const std::uint16_t index = opcode == Opcode::Ldc ? code[offset + 1] : readU2(&code[offset + 1]);
    if (pool.tag(index) == Tag::String) strings.emplace_back(pool.string(index), offset);
  }
  return strings;
}

}  // namespace

struct Reachability::Reflection {
  std::vector<std::pair<RuntimeClass*, std::uint16_t>> literals;
  bool findsClasses = false;
  bool findsMethods = false;
  bool constructs = false;

  void noteCall(Mutator& mutator, const RuntimeMethod& callee) {
    findsClasses |= findsClassByName(callee.descriptor());
    if (!callee.owner->isJdkCode) {
      // Only verified code can be walked.
      constructs |= !literals.empty() && isLinkableGuest(mutator, *callee.owner) && isFactoryByClass(callee);
      return;
    }
    if (callee.owner->name != "java/lang/Class" && callee.owner->name != "java/lang/invoke/MethodHandles$Lookup")
      return;
    const std::string_view name = callee.name();
    constructs |= findsConstructor(name);
    findsMethods |= name.ends_with("Method") || name == "findStatic" || name == "findVirtual";
  }
};

RuntimeClass* Reachability::tryLoad(Node& node, Loader& loader, std::string_view name, std::uint16_t offset,
                                    bool isGuarded) {
  auto known = unloadable_.find({&loader, std::string(name)});
  if (known == unloadable_.end()) {
    try {
      const LocalScope scope(mutator_);
      SearchTrail trail;
      if (RuntimeClass* type = tryLoadClass(mutator_, loader, name, trail)) return type;
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): the scan of that class reports it
    } catch (const SourceError&) {    // NOLINT(bugprone-empty-catch)
    }
    known =
        unloadable_.emplace(std::pair(&loader, std::string(name)), &nodes_.emplace_back(Node{Kind::Unloadable})).first;
  }
  lead(node, *known->second, offset, isGuarded);
  return nullptr;
}

void Reachability::loadProviders(Node& node) {
  for (const auto& [loader, className] : *node.providers) {
    RuntimeClass* type = tryLoad(node, *loader, className, 0, false);
    if (type == nullptr || type->isJdkCode) continue;
    lead(node, nodeOf(Kind::Initialization, *type));
    lead(node, nodeOf(Kind::Instance, *type));
    for (RuntimeMethod* maker : {type->findMethod("<init>", "()V"), type->findMethod("provider")}) {
      if (maker != nullptr) lead(node, nodeOf(*maker));
    }
  }
}

void Reachability::followService(Node& node, const PathCatalog::Services::value_type& service, std::uint16_t offset) {
  Node*& loading = services_[service.first];
  if (loading == nullptr) loading = &nodes_.emplace_back(Node{.kind = Kind::Service, .providers = &service.second});
  lead(node, *loading, offset);
}

// The JDK loads its own services for code that uses their package: java.sql.Driver for java.sql, and
// java.nio.file.spi.FileSystemProvider for java.nio.file.
void Reachability::followServicesNear(Node& node, const RuntimeClass& ofJdk, std::uint16_t offset) {
  if (node.reach == Reach::Open && std::exchange(byClass_[&ofJdk].isSeenOfJdk, true)) return;
  const PathCatalog::Services& services = catalog_.services(mutator_);
  const std::string folder = concat(packageOf(ofJdk.name), '/');
  for (auto each = services.lower_bound(folder); each != services.end() && each->first.starts_with(folder); ++each) {
    const std::string_view below = packageOf(std::string_view(each->first).substr(folder.size()));
    if (below.empty() || below == "spi") followService(node, *each, offset);
  }
}

void Reachability::follow(Node& node, bool isOutwardOnly) {
  RuntimeMethod& method = *node.method;
  if (method.info->codeAt == 0) return;
  const ClassFile& file = node.type->file.keepWhole();
  const Code code = file.code(*method.info);
  const CatalogEntry* home = isOutwardOnly ? catalog_.entryOf(mutator_, *node.type) : nullptr;
  Reflection reflection;
  const ProbeGuards guards(mutator_, method);
  forEachReference(method, [&](const Reference& reference) {
    if (guards.keepsFrom(reference.offset)) return;
    const Target target = tryResolveReference(mutator_, method, reference);
    if (target.method != nullptr) reflection.noteCall(mutator_, *target.method);
    if (target.named == nullptr) {
      if (isOutwardOnly || reference.className.starts_with('[')) return;
      tryLoad(node, node.type->loader(), reference.className, reference.offset,
              isProbeAt(mutator_, method, code, reference.offset));
      return;
    }
    if (target.named->isArray() || (isOutwardOnly && catalog_.entryOf(mutator_, *target.named) == home)) return;
    if (isClassLiteral(reference)) {
      // Few call ServiceLoader directly, but all have to name the service.
      const PathCatalog::Services& services = catalog_.services(mutator_);
      const auto service = services.find(target.named->name);
      if (service != services.end()) followService(node, *service, reference.offset);
      reflection.literals.emplace_back(target.named, reference.offset);
    }
    if (target.named->isJdkCode) return followServicesNear(node, *target.named, reference.offset);
    if (!isInFocus(*target.named)) return;
    const bool isGuarded = isProbeAt(mutator_, method, code, reference.offset);
    followTarget(node, reference, target, isGuarded);
    // A lambda is an instance of its interface, and so is the `this` of a subclass that is not looked at.
    const bool isLambda = reference.index == 0 && target.named->isInterface() &&
                          Opcode{code.bytecode[reference.offset]} == Opcode::Invokedynamic;
    if (isLambda || (isOutwardOnly && target.method != nullptr && target.method->isConstructor())) {
      lead(node, nodeOf(Kind::Initialization, *target.named), reference.offset, isGuarded);
      lead(node, nodeOf(Kind::Instance, *target.named), reference.offset, isGuarded);
    }
  });
  if (!reflection.findsClasses && !reflection.findsMethods && !reflection.constructs) return;
  followReflection(node, reflection, home);
}

void Reachability::followTarget(Node& node, const Reference& reference, const Target& target, bool isGuarded) {
  const auto leadTo = [&](Node& next) { lead(node, next, reference.offset, isGuarded); };
  if (target.initialized != nullptr && !target.initialized->isJdkCode)
    leadTo(nodeOf(Kind::Initialization, *target.initialized));
  if (reference.opcode == Opcode::New) leadTo(nodeOf(Kind::Instance, *target.named));
  if (target.method == nullptr || target.method->owner->isJdkCode) return;
  // Even a virtual call reaches the method that it names, since reflection may have made the receiver.
  leadTo(nodeOf(*target.method));
  if (reference.isVirtual() && isOverridable(*target.method)) leadTo(callNodeOf(*target.named, *target.method));
}

void Reachability::followReflection(Node& node, const Reflection& reflection, const CatalogEntry* skipped) {
  const ClassFile& file = node.type->file.keepWhole();
  const Code code = file.code(*node.method->info);
  const auto strings = stringsIn(file.pool, code.bytecode);
  const auto use = [&](RuntimeClass& type, std::uint16_t offset, bool isByName) {
    if (type.isJdkCode || type.isArray() || (skipped != nullptr && catalog_.entryOf(mutator_, type) == skipped)) return;
    const bool isGuarded = isProbeAt(mutator_, *node.method, code, offset);
    // A class that is found by name may be handed on, and be instantiated elsewhere.
    if (isByName || reflection.constructs) {
      lead(node, nodeOf(Kind::Initialization, type), offset, isGuarded);
      lead(node, nodeOf(Kind::Instance, type), offset, isGuarded);
    }
    for (RuntimeMethod& method : type.methods) {
      const auto isItsName = [&](const auto& string) { return string.first == method.name().text(); };
      const bool isCalled = method.isConstructor() ? reflection.constructs || (isByName && method.descriptor() == "()V")
                                                   : reflection.findsMethods && std::ranges::any_of(strings, isItsName);
      if (isCalled) lead(node, nodeOf(method), offset, isGuarded);
    }
  };
  for (const auto& [type, offset] : reflection.literals) use(*type, offset, false);
  if (!reflection.findsClasses) return;
  for (const auto& [text, offset] : strings) {
    if (text.empty() || text.find_first_of(" /[;") != std::string_view::npos) continue;
    if (skipped != nullptr && catalog_.firstWith(mutator_, node.type->loader(), modifiedToUtf8(text)) == skipped)
      continue;
    const bool isGuarded = isProbeAt(mutator_, *node.method, code, offset);
    if (RuntimeClass* type = tryLoad(node, node.type->loader(), slashed(text), offset, isGuarded))
      use(*type, offset, true);
  }
}

}  // namespace classload::vm
