#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "diagnose/check/references.hpp"
#include "diagnose/scope/path_catalog.hpp"

namespace classload::vm {

/// The guest code that some roots can reach, by rapid type analysis: a method runs if it is called directly, or if its
/// class is instantiated and either a call could select it or the JDK could call it back. It also follows service
/// providers, and reflection on constant names. Once solve() has returned, any thread may read it.
class Reachability {
 public:
  /// A call or another use, in the bytecode of `method`. With no method, the class `type` leads on as a whole.
  struct Step {
    const RuntimeMethod* method;
    std::uint16_t offset;
    const RuntimeClass* type = nullptr;
  };

  enum class Reach : std::uint8_t {
    None,
    Guarded,  // only by way of a call under a handler for NoClassDefFoundError, as in a probe for a library
    Open,
  };

  /// One thing that can happen: a method runs, a class is linked, and so on.
  struct Node {
    enum class Kind : std::uint8_t { Method, Linking, Initialization, Instance, VirtualCall, Service, Unloadable };
    struct Edge {
      Node* target;
      std::uint16_t offset;
      bool isGuarded;
    };

    Kind kind;
    RuntimeClass* type = nullptr;
    RuntimeMethod* method = nullptr;
    const std::vector<PathCatalog::Provider>* providers = nullptr;
    Reach reach = Reach::None;
    bool isRoot = false;
    std::vector<Edge> edges{};
    /// The one before it on a shortest way from a root, and the offset there.
    const Node* from = nullptr;
    std::uint16_t fromOffset = 0;
    /// The number of the last search for chains that has come here.
    std::uint8_t lastSearch = 0;
  };

  /// Classes by loader and internal name.
  using Unloadable = std::map<std::pair<Loader*, std::string>, Node*>;

  Reachability(Mutator& mutator, PathCatalog& catalog) : mutator_(mutator), catalog_(catalog) {}

  /// Saves work when only the reach into some jars is wanted, and all code outside them is a root. `all` are the
  /// classes that load. From then on, only the classes of `jars` have a meaningful reach. Call it before adding roots.
  void focusOn(const std::set<const CatalogEntry*>& jars, std::span<RuntimeClass* const> all);
  /// The class is instantiated, and each method for which `isRoot` holds is called.
  void addRoot(RuntimeClass& type, FunctionRef<bool(const RuntimeMethod&)> isRoot);
  void addRoot(RuntimeMethod& method);
  /// Of the class's code, only the references into other jars count.
  void addOutwardReferences(RuntimeClass& type);
  /// Follows what has been added. It must be called on the thread of the constructor's `mutator`, in the same entry.
  void solve();
  /// Prepares chainTo(). Call it once, after the last solve().
  void findChains();

  /// Null if the class is not linked on the way. It is linked if it is initialized, or a member of it is used.
  const Node* find(const RuntimeClass& type) const;
  /// Null if the method is not reached.
  const Node* find(const RuntimeMethod& method) const;
  /// The classes that are linked on the way, in a fixed order. One may be there twice.
  const std::vector<RuntimeClass*>& classes() const { return classes_; }
  /// The classes that are needed on the way, but are missing or do not load.
  const Unloadable& unloadable() const { return unloadable_; }
  /// Whether the code is to be judged: it is reached, or its class is a root.
  bool has(const RuntimeMethod& method) const { return isRoot(*method.owner) || find(method) != nullptr; }
  bool isRoot(const RuntimeClass& type) const { return rootClasses_.contains(&type); }
  bool isInstantiated(const RuntimeClass& type) const;
  /// Whether a method like this one can be called on an instance of `type`.
  bool mayBeCalled(const RuntimeClass& type, const RuntimeMethod& method) const;
  /// Null if nothing loads the providers of the service with that internal name.
  const Node* findService(std::string_view name) const;

  /// A shortest chain from a root to `node`, without `node` itself.
  static std::vector<Step> chainTo(const Node& node);

 private:
  using Kind = Node::Kind;

  /// The nodes of one class. Null stands for one that nothing has led to yet.
  struct ClassNodes {
    Node* linking = nullptr;
    Node* initialization = nullptr;
    Node* instance = nullptr;
    std::vector<Node*> methods{};
    /// The virtual calls that name this class, and those of them that are reached.
    std::unordered_map<const RuntimeMethod*, Node*> calls{};
    std::vector<Node*> reachedCalls{};
    std::vector<RuntimeClass*> instantiatedSubtypes{};
    bool isSeenOfJdk = false;
  };
  /// The constants that a method may pass to reflection.
  struct Reflection;

  /// What can lead into some jars.
  struct Focus {
    std::set<const CatalogEntry*> jars;
    /// Their classes, with the subtypes and the guest supertypes of those.
    std::unordered_set<const RuntimeClass*> classes{};
    /// The jar of each of these classes by name. It is null for a name that counts in any jar, such as a service's.
    std::unordered_map<std::string_view, const CatalogEntry*, TextHash> names{};
    /// The packages whose use makes the JDK load a provider in the jars.
    std::set<std::string_view> packages{};
  };

  Node& nodeOf(Kind kind, RuntimeClass& type);
  Node& nodeOf(RuntimeMethod& method);
  Node& callNodeOf(RuntimeClass& named, RuntimeMethod& method);
  void makeRoot(Node& node);
  void reach(Node& node);
  void lead(Node& from, Node& to, std::uint16_t offset = 0, bool isGuarded = false);
  void expand(Node& node);
  void initialize(Node& node);
  void instantiate(Node& node);
  void dispatch(Node& call, const RuntimeClass& receiver);
  void loadProviders(Node& node);
  void follow(Node& node, bool isOutwardOnly);
  void followTarget(Node& node, const Reference& reference, const Target& target, bool isGuarded);
  /// The classes of the jar `skipped` do not count.
  void followReflection(Node& node, const Reflection& reflection, const CatalogEntry* skipped);
  void followService(Node& node, const PathCatalog::Services::value_type& service, std::uint16_t offset);
  void followServicesNear(Node& node, const RuntimeClass& ofJdk, std::uint16_t offset);
  /// Null if the class does not load, to which `node` then leads.
  RuntimeClass* tryLoad(Node& node, Loader& loader, std::string_view name, std::uint16_t offset, bool isGuarded);
  void searchByBreadth(bool passesGuards);
  bool isInFocus(const RuntimeClass& type) const { return !focus_ || focus_->classes.contains(&type); }
  /// Whether the constants of the class name anything that is in focus.
  bool mayLeadIntoFocus(const RuntimeClass& type);

  Mutator& mutator_;
  PathCatalog& catalog_;
  std::optional<Focus> focus_;
  std::deque<Node> nodes_;
  std::unordered_map<const RuntimeClass*, ClassNodes> byClass_;
  std::map<std::string_view, Node*> services_;
  Unloadable unloadable_;
  std::unordered_set<const RuntimeClass*> rootClasses_;
  std::vector<Node*> roots_;
  std::vector<Node*> outward_;
  std::vector<RuntimeClass*> classes_;
  std::deque<Node*> toExpand_;
  /// The targets of guarded edges, which wait until nothing else is left.
  std::vector<Node*> guarded_;
  Reach current_ = Reach::Open;
};

}  // namespace classload::vm
