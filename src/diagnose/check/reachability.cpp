// The graph, and how reach spreads through it.
#include "diagnose/check/reachability.hpp"

#include "diagnose/check/call_rules.hpp"
#include "link/initialization.hpp"
#include "link/selection.hpp"

namespace classload::vm {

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
                  return call->method->name() == method.name() && call->method->descriptor() == method.descriptor();
                });
  });
  return isCalled;
}

const Reachability::Node* Reachability::findService(std::string_view name) const {
  const auto known = services_.find(name);
  return known != services_.end() ? known->second : nullptr;
}

}  // namespace classload::vm
