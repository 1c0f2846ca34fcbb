#include "diagnose/initializers/initializer_cycles.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.hpp"
#include "diagnose/check/problem.hpp"
#include "diagnose/check/references.hpp"
#include "link/initialization.hpp"
#include "runtime/dispatch.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kNone = SIZE_MAX;

/// Whether code outside could be the first to use it. The bodies of enum constants and holder classes are not.
bool canBeUsedFirst(const RuntimeClass& type) {
  for (const InnerClass& inner : type.file.keepWhole().innerClasses()) {
    if (inner.inner == type.file.keepWhole().thisClass && (inner.outer == 0 || inner.flags.isPrivate())) return false;
  }
  const auto isOpen = [](AccessFlags flags) { return !flags.has(acc::kPrivate | acc::kSynthetic); };
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [&](const RuntimeField& field) {
                       return field.flags().isStatic() && isOpen(field.flags()) && field.info->constantValue == 0;
                     }) ||
         std::any_of(type.methods.begin(), type.methods.end(), [&](const RuntimeMethod& method) {
           const bool makesInstance = method.isConstructor() && !type.flags.isAbstract();
           return isOpen(method.flags()) &&
                  (makesInstance || (method.flags().isStatic() && method.name() != "<clinit>"));
         });
}

/// Nodes are initializations and methods; an edge says that one needs the other.
class NeedGraph {
 public:
  NeedGraph(Mutator& mutator, const std::vector<RuntimeClass*>& roots) {
    for (RuntimeClass* root : roots) nodeOf(root, nullptr);
    for (std::size_t node = 0; node < nodes_.size(); ++node) addEdges(mutator, node);
  }

  std::vector<Finding> cycles() {
    findComponents();
    std::map<std::size_t, std::map<std::string, std::size_t>> starters;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      const Node& it = nodes_[node];
      if (it.method == nullptr && !it.edges.empty() && canBeUsedFirst(*it.type))
        starters[it.component][it.type->binaryName()] = node;
    }
    std::vector<Finding> findings;
    for (const auto& [component, classes] : starters) {
      if (classes.size() > 1) findings.push_back(findingOf(classes));
    }
    std::sort(findings.begin(), findings.end(),
              [](const Finding& one, const Finding& other) { return one.items < other.items; });
    return findings;
  }

 private:
  struct Edge {
    std::size_t target;
    std::uint16_t offset;
  };
  struct Node {
    RuntimeClass* type;
    RuntimeMethod* method;
    std::vector<Edge> edges{};
    std::size_t component = kNone;
  };

  std::size_t nodeOf(RuntimeClass* type, RuntimeMethod* method) {
    const auto [entry, isNew] =
        numbers_.emplace(method != nullptr ? static_cast<const void*>(method) : type, nodes_.size());
    if (isNew) nodes_.push_back({type, method});
    return entry->second;
  }

  void addEdges(Mutator& mutator, std::size_t node) {
    const auto need = [&](RuntimeClass* type, RuntimeMethod* method, std::uint16_t offset) {
      if (type == nullptr || type->isJdkCode) return;
      const std::size_t target = nodeOf(type, method);
      nodes_[node].edges.push_back({target, offset});
    };
    RuntimeClass& type = *nodes_[node].type;
    RuntimeMethod* method = nodes_[node].method;
    if (!isLinkableGuest(mutator, type)) return;
    if (method == nullptr) {
      need(type.superclass, nullptr, 0);
      for (RuntimeClass* superinterface : type.allInterfaces) {
        if (!type.isInterface() && isInitializedWithSubclasses(*superinterface)) need(superinterface, nullptr, 0);
      }
      if (RuntimeMethod* initializer = type.findMethod("<clinit>")) need(&type, initializer, 0);
      return;
    }
    forEachReference(*method, [&](const Reference& reference) {
      const Target target = reference.isInHandle ? Target() : tryResolveReference(mutator, *method, reference);
      if (target.initialized != &type) need(target.initialized, nullptr, reference.offset);
      if (target.method != nullptr && (!reference.isVirtual() || isBoundStatically(*target.method))) {
        need(target.method->owner, target.method, reference.offset);
      }
    });
  }

  /// Strongly connected components, by Kosaraju's two passes.
  void findComponents() {
    std::vector<std::size_t> finished;
    std::vector<std::vector<std::size_t>> needers(nodes_.size());
    std::vector<std::size_t> nextEdge(nodes_.size(), kNone);
    std::vector<std::size_t> path;
    const auto visit = [&](std::size_t node) {
      if (nextEdge[node] != kNone) return;
      nextEdge[node] = 0;
      path.push_back(node);
    };
    for (std::size_t start = 0; start < nodes_.size(); ++start) {
      for (visit(start); !path.empty();) {
        const std::size_t node = path.back();
        if (nextEdge[node] == nodes_[node].edges.size()) {
          finished.push_back(node);
          path.pop_back();
        } else {
          const std::size_t target = nodes_[node].edges[nextEdge[node]++].target;
          needers[target].push_back(node);
          visit(target);
        }
      }
    }
    for (auto leader = finished.rbegin(); leader != finished.rend(); ++leader) {
      for (path = {*leader}; !path.empty();) {
        const std::size_t node = path.back();
        path.pop_back();
        if (nodes_[node].component != kNone) continue;
        nodes_[node].component = *leader;
        path.insert(path.end(), needers[node].begin(), needers[node].end());
      }
    }
  }

  /// A note for each class that is needed on a shortest way from one node to the other.
  void describeWay(std::size_t from, std::size_t to, std::vector<Finding::Note>& notes) const {
    std::unordered_map<std::size_t, Edge> cameFrom;
    std::vector<std::size_t> queue{from};
    for (std::size_t next = 0; !cameFrom.contains(to); ++next) {
      for (const Edge& edge : nodes_[queue[next]].edges) {
        if (cameFrom.emplace(edge.target, Edge{queue[next], edge.offset}).second) queue.push_back(edge.target);
      }
    }
    const auto first = static_cast<std::ptrdiff_t>(notes.size());
    for (std::size_t node = to; node != from; node = cameFrom.at(node).target) {
      if (nodes_[node].method != nullptr) continue;
      const Node& needer = nodes_[cameFrom.at(node).target];
      std::string by = concat(nodes_[node].type->isInterface() ? "as a superinterface of " : "as the superclass of ",
                              needer.type->binaryName());
      if (needer.method != nullptr) {
        const Use use = useOf(*needer.method, cameFrom.at(node).offset);
        by = concat("in ", use.className, '.', use.methodName,
                    use.line >= 0 ? concat(" (", use.fileName, ':', use.line, ')') : "");
      }
      notes.insert(notes.begin() + first, {"needs", concat(nodes_[node].type->binaryName(), ' ', by)});
    }
  }

  Finding findingOf(const std::map<std::string, std::size_t>& classes) const {
    Finding finding{.kind = FindingKind::InitializerCycle, .title = "InitializerCycle"};
    for (const auto& [name, node] : classes) finding.items.push_back(name);
    const auto one = classes.begin();
    const auto other = std::next(one);
    finding.subject = concat(one->first, " and ", other->first,
                             classes.size() > 2 ? concat(", and ", classes.size() - 2, " more") : "");
    describeWay(one->second, other->second, finding.notes);
    describeWay(other->second, one->second, finding.notes);
    finding.notes.push_back(
        {"risk", "two threads that each begin with one of them could wait for each other for good"});
    return finding;
  }

  std::vector<Node> nodes_;
  std::unordered_map<const void*, std::size_t> numbers_;
};

}  // namespace

std::vector<Finding> findInitializerCycles(Mutator& mutator, const std::vector<RuntimeClass*>& roots) {
  return NeedGraph(mutator, roots).cycles();
}

}  // namespace classload::vm
