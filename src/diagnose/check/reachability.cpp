#include "diagnose/check/reachability.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/probe_guards.hpp"
#include "link/initialization.hpp"
#include "link/selection.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

template <class Visit>
void forEachSupertype(const RuntimeClass& type, const Visit& visit) {
  for (const auto& group : {type.lineage, type.allInterfaces}) {
    for (RuntimeClass* supertype : group) visit(*supertype);
  }
}

bool isOverridable(const RuntimeMethod& method) {
  return !method.flags().has(acc::kStatic | acc::kPrivate | acc::kFinal) && !method.name().text().starts_with('<');
}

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

/// Class.forName, ClassLoader.loadClass, and the helpers that libraries wrap them in.
bool findsClassByName(std::string_view descriptor) {
  return descriptor.ends_with(")Ljava/lang/Class;") && descriptor.find("Ljava/lang/String;") != std::string_view::npos;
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

Reachability::Node& Reachability::nodeOf(Kind kind, RuntimeClass& type) {
  ClassNodes& known = byClass_[&type];
  Node*& node = kind == Kind::Linking ? known.linking : kind == Kind::Instance ? known.instance : known.initialization;
  if (node == nullptr) node = &nodes_.emplace_back(Node{kind, &type});
  return *node;
}

Reachability::Node& Reachability::nodeOf(RuntimeMethod& method) {
  std::vector<Node*>& methods = byClass_[method.owner].methods;
  methods.resize(method.owner->methods.size());
  Node*& node = methods[&method - method.owner->methods.data()];
  if (node == nullptr) node = &nodes_.emplace_back(Node{Kind::Method, method.owner, &method});
  return *node;
}

Reachability::Node& Reachability::callNodeOf(RuntimeClass& named, RuntimeMethod& method) {
  Node*& node = byClass_[&named].calls[&method];
  if (node == nullptr) node = &nodes_.emplace_back(Node{Kind::VirtualCall, &named, &method});
  return *node;
}

void Reachability::focusOn(const std::set<const CatalogEntry*>& jars, std::span<RuntimeClass* const> all) {
  Focus& focus = focus_.emplace(Focus{jars});
  std::unordered_set<const RuntimeClass*> within;
  for (const RuntimeClass* type : all) {
    if (!jars.contains(catalog_.entryOf(mutator_, *type))) continue;
    within.insert(type);
    forEachSupertype(*type, [&](const RuntimeClass& supertype) {
      if (!supertype.isJdkCode) focus.classes.insert(&supertype);
    });
  }
  for (const RuntimeClass* type : all) {
    forEachSupertype(*type, [&](const RuntimeClass& supertype) {
      if (within.contains(&supertype)) focus.classes.insert(type);
    });
  }
  for (const RuntimeClass* type : focus.classes) {
    const auto [name, isNew] = focus.names.emplace(type->name, catalog_.entryOf(mutator_, *type));
    if (!isNew) name->second = nullptr;
  }
  for (const auto& [service, providers] : catalog_.services(mutator_)) {
    const auto mayMatter = [&](const PathCatalog::Provider& provider) {
      const RuntimeClass* type = provider.loader->findLoaded(provider.className);
      return type == nullptr || focus.classes.contains(type);
    };
    if (std::ranges::none_of(providers, mayMatter)) continue;
    focus.names[service] = nullptr;
    const RuntimeClass* type = providers.front().loader->findLoaded(service);
    if (type != nullptr && !type->isJdkCode) continue;
    focus.packages.insert(packageOf(service));
    if (packageOf(service).ends_with("/spi")) focus.packages.insert(packageOf(packageOf(service)));
  }
}

bool Reachability::mayLeadIntoFocus(const RuntimeClass& type) {
  if (!focus_) return true;
  const CatalogEntry* home = catalog_.entryOf(mutator_, type);
  const ConstantPool& pool = type.file.keepWhole().pool;
  for (std::size_t index = 1; index < pool.size(); ++index) {
    const Tag tag = pool.tag(index);
    if (tag == Tag::NameAndType && findsClassByName(pool.nameAndType(index).descriptor)) return true;
    if (tag == Tag::InvokeDynamic) {  // the interface of a lambda has no constant of its own
      const std::string_view made = returnType(pool.dynamic(index).descriptor);
      if (made[0] == 'L' && focus_->names.contains(classNameOf(made))) return true;
    }
    if (tag != Tag::Class) continue;
    const auto known = focus_->names.find(pool.className(index));
    // Within one of the jars in focus, only references to other jars count.
    if (known != focus_->names.end() && (known->second != home || !focus_->jars.contains(home))) return true;
    if (focus_->packages.contains(packageOf(pool.className(index)))) return true;
  }
  return false;
}

void Reachability::makeRoot(Node& node) {
  if (!std::exchange(node.isRoot, true)) roots_.push_back(&node);
  reach(node);
}

void Reachability::addRoot(RuntimeClass& type, FunctionRef<bool(const RuntimeMethod&)> isRoot) {
  if (!isInFocus(type) && !mayLeadIntoFocus(type)) return;
  if (type.isJdkCode || !rootClasses_.insert(&type).second) return;
  makeRoot(nodeOf(Kind::Linking, type));
  bool hasRoot = type.methods.empty();
  for (RuntimeMethod& method : type.methods) {
    if (!isRoot(method)) continue;
    makeRoot(nodeOf(method));
    hasRoot = true;
  }
  if (!hasRoot) return;
  makeRoot(nodeOf(Kind::Initialization, type));
  makeRoot(nodeOf(Kind::Instance, type));
}

void Reachability::addRoot(RuntimeMethod& method) {
  makeRoot(nodeOf(Kind::Initialization, *method.owner));
  makeRoot(nodeOf(method));
}

void Reachability::addOutwardReferences(RuntimeClass& type) {
  if (!isLinkableGuest(mutator_, type) || !mayLeadIntoFocus(type)) return;
  for (RuntimeMethod& method : type.methods) {
    // A node of its own, as the method itself is not reached by this.
    Node& node = nodes_.emplace_back(Node{Kind::Method, &type, &method, nullptr, Reach::Open, true});
    roots_.push_back(&node);
    outward_.push_back(&node);
  }
}

void Reachability::reach(Node& node) {
  // What was only guarded is expanded again if a later root reaches it openly.
  if (node.reach >= current_) return;
  node.reach = current_;
  toExpand_.push_back(&node);
}

void Reachability::lead(Node& from, Node& to, std::uint16_t offset, bool isGuarded) {
  if (to.isRoot || (to.type != nullptr && !isInFocus(*to.type))) return;
  from.edges.push_back({&to, offset, isGuarded});
  if (isGuarded && current_ == Reach::Open) return guarded_.push_back(&to);
  reach(to);
}

void Reachability::solve() {
  const auto expandAll = [&] {
    for (; !toExpand_.empty(); toExpand_.pop_front()) expand(*toExpand_.front());
  };
  for (Node* node : std::exchange(outward_, {})) follow(*node, true);
  expandAll();
  current_ = Reach::Guarded;
  for (Node* node : std::exchange(guarded_, {})) reach(*node);
  expandAll();
  current_ = Reach::Open;
}

void Reachability::findChains() {
  searchByBreadth(false);
  searchByBreadth(true);
}

void Reachability::expand(Node& node) {
  switch (node.kind) {
    case Kind::Linking: return classes_.push_back(node.type);
    case Kind::Initialization: return initialize(node);
    case Kind::Instance: return instantiate(node);
    case Kind::Service: return loadProviders(node);
    case Kind::Unloadable: return;
    case Kind::Method:
      lead(node, nodeOf(Kind::Linking, *node.type));
      if (isLinkableGuest(mutator_, *node.type)) follow(node, false);
      return;
    case Kind::VirtualCall:
      ClassNodes& named = byClass_[node.type];
      named.reachedCalls.push_back(&node);
      for (const RuntimeClass* receiver : named.instantiatedSubtypes) dispatch(node, *receiver);
      return;
  }
}

void Reachability::initialize(Node& node) {
  RuntimeClass& type = *node.type;
  lead(node, nodeOf(Kind::Linking, type));
  forEachSupertype(type, [&](RuntimeClass& each) {
    if (each.isJdkCode) return;
    if (each.isInterface() && &each != &type && (type.isInterface() || !isInitializedWithSubclasses(each))) return;
    if (RuntimeMethod* initializer = each.findMethod("<clinit>")) lead(node, nodeOf(*initializer));
  });
}

void Reachability::instantiate(Node& node) {
  RuntimeClass& type = *node.type;
  if (!isInFocus(type)) return;
  bool isSerializable = false;
  forEachSupertype(type, [&](RuntimeClass& supertype) {
    if (supertype.isJdkCode) {
      isSerializable |= supertype.name == "java/io/Serializable";
      // The JDK's code is not looked into, so it may call whatever overrides a method of its own.
      for (RuntimeMethod& method : supertype.methods) {
        RuntimeMethod* selected = isOverridable(method) ? trySelectMethod(type, method) : nullptr;
        if (selected != nullptr && !selected->owner->isJdkCode) lead(node, nodeOf(*selected));
      }
      return;
    }
    ClassNodes& known = byClass_[&supertype];
    known.instantiatedSubtypes.push_back(&type);
    for (Node* call : known.reachedCalls) dispatch(*call, type);
  });
  if (!isSerializable) return;
  for (const RuntimeClass* each : type.lineage) {
    for (const std::string_view name : {"writeObject", "readObject", "writeReplace", "readResolve"}) {
      if (RuntimeMethod* hook = each->isJdkCode ? nullptr : each->findMethod(name)) lead(node, nodeOf(*hook));
    }
  }
}

void Reachability::dispatch(Node& call, const RuntimeClass& receiver) {
  RuntimeMethod* selected = trySelectMethod(receiver, *call.method);
  if (selected != nullptr && selected != call.method && !selected->owner->isJdkCode) lead(call, nodeOf(*selected));
}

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

// Only methods count as steps.
void Reachability::searchByBreadth(bool passesGuards) {
  const std::uint8_t search = passesGuards ? 2 : 1;
  std::deque<const Node*> queue(roots_.begin(), roots_.end());
  while (!queue.empty()) {
    const Node* node = queue.front();
    queue.pop_front();
    for (const Node::Edge& edge : node->edges) {
      Node& next = *edge.target;
      if (next.isRoot || (!passesGuards && (edge.isGuarded || next.reach != Reach::Open))) continue;
      if (std::exchange(next.lastSearch, search) == search) continue;
      if (next.from == nullptr) {
        next.from = node;
        next.fromOffset = edge.offset;
      }
      next.kind == Kind::Method ? queue.push_back(&next) : queue.push_front(&next);
    }
  }
}

std::vector<Reachability::Step> Reachability::chainTo(const Node& node) {
  std::vector<Step> steps;
  for (const Node* each = &node; each->from != nullptr; each = each->from) {
    if (each->from->kind == Kind::Method) steps.push_back({each->from->method, each->fromOffset});
    // A root class leads on by itself to the methods that it inherits.
    if (each->from->isRoot && each->from->kind != Kind::Method) steps.push_back({nullptr, 0, each->from->type});
  }
  std::ranges::reverse(steps);
  return steps;
}

const Reachability::Node* Reachability::find(const RuntimeClass& type) const {
  const auto known = byClass_.find(&type);
  return known != byClass_.end() ? known->second.linking : nullptr;
}

const Reachability::Node* Reachability::find(const RuntimeMethod& method) const {
  const auto known = byClass_.find(method.owner);
  if (known == byClass_.end() || known->second.methods.empty()) return nullptr;
  return known->second.methods[&method - method.owner->methods.data()];
}

bool Reachability::isInstantiated(const RuntimeClass& type) const {
  const auto known = byClass_.find(&type);
  return known != byClass_.end() && known->second.instance != nullptr;
}

bool Reachability::mayBeCalled(const RuntimeClass& type, const RuntimeMethod& method) const {
  bool isCalled = method.owner->isJdkCode;
  forEachSupertype(type, [&](const RuntimeClass& supertype) {
    const auto known = byClass_.find(&supertype);
    isCalled |= known != byClass_.end() && std::ranges::any_of(known->second.reachedCalls, [&](const Node* call) {
                  return call->method->name().text() == method.name().text() &&
                         call->method->descriptor().text() == method.descriptor().text();
                });
  });
  return isCalled;
}

const Reachability::Node* Reachability::findService(std::string_view name) const {
  const auto known = services_.find(name);
  return known != services_.end() ? known->second : nullptr;
}

}  // namespace classload::vm
