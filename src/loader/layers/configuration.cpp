#include "loader/layers/configuration.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

using Reason = ResolvedModule::Reason;
using ModuleList = std::vector<const ResolvedModule*>;

constexpr std::string_view kResolutionException = "java.lang.module.ResolutionException";

std::string describeStep(const ResolvedModule& module) {
  const std::string located = concat(module.name(), " (", module.found->location, ')');
  if (module.requiredBy == nullptr) return located + " is a root";
  const std::string& by = module.requiredBy->name();
  if (module.reason == Reason::Required) return concat(by, " requires ", located);
  if (module.reason == Reason::Provider) return concat(by, " uses a service that ", located, " provides");
  return concat(by, " is automatic, which brings in the automatic module ", located);
}

/// An error's parts, with the chain that leads to `module`.
ModuleError::Parts partsAbout(const ResolvedModule* module, std::string_view javaType, std::string message) {
  ModuleError::Parts parts{std::string(javaType), std::move(message)};
  for (; module != nullptr; module = module->requiredBy) {
    parts.chain.insert(parts.chain.begin(), module->name());
    parts.account = concat("  ", describeStep(*module), parts.account.empty() ? "" : "\n", parts.account);
  }
  return parts;
}

}  // namespace

/// Fills a Configuration: it chooses the modules, works out who reads whom, and checks that the result is reliable.
class ModuleResolver {
 public:
  ModuleResolver(const ResolutionRequest& request, Configuration& result) : request_(request), result_(result) {
    for (const Configuration* above = request.parent; above != nullptr; above = above->parent()) {
      for (const auto& [name, module] : above->modules()) inherited_.push_back(&module);
    }
  }

  void run() {
    for (const std::string& root : request_.roots) require(root, nullptr);
    followRequirements();
    if (request_.bindsServices) bindServices();
    // The JDK was checked when it was linked.
    const bool isOnlyJdk = std::ranges::none_of(chosen_, [](const auto* each) { return !!each->found->contents; });
    if (!isOnlyJdk) refuseCycles();
    for (auto& [name, module] : result_.modules_) findReads(module);
    if (isOnlyJdk) return;
    refuseAmbiguousPackages();
    for (const ResolvedModule* module : chosen_) {
      refuseAmbiguousNames(*module);
      if (!module->found->isInImage() && !module->declared().isAutomatic) checkServices(*module);
    }
  }

 private:
  void choose(const FoundModule& found, Reason reason, const ResolvedModule* by) {
    const auto [at, isNew] =
        result_.modules_.try_emplace(found.declared.name, ResolvedModule{&found, &result_, reason, by});
    if (isNew) chosen_.push_back(&at->second);
  }

  void require(std::string_view name, const ResolvedModule* by) {
    if (const auto known = request_.observable.find(name); known != request_.observable.end()) {
      choose(*known->second, by != nullptr ? Reason::Required : Reason::Root, by);
    } else if (result_.find(name) == nullptr) {
      refuseMissing(name, by);
    }
  }

  [[noreturn]] void refuseMissing(std::string_view name, const ResolvedModule* by) const {
    ModuleError::Parts parts = partsAbout(
        by, kFindException, concat("Module ", name, " not found", by != nullptr ? ", required by " + by->name() : ""));
    parts.chain.emplace_back(name);
    if (by != nullptr) parts.account += concat("\n  ", by->name(), " requires ", name, '\n');
    parts.account += concat("  ", name, " is not in ", request_.searched);
    std::string others;
    for (const auto& [other, found] : request_.observable) {
      if (!found->isInImage()) others += concat(others.empty() ? "\n  the module path has " : ", ", other);
    }
    parts.account += others;
    throw ModuleError(std::move(parts));
  }

  void followRequirements() {
    while (followed_ < chosen_.size()) {
      const ResolvedModule& module = *chosen_[followed_++];
      if (module.declared().isAutomatic && !std::exchange(hasAutomaticModules_, true)) {
        for (const auto& [name, found] : request_.observable) {
          if (found->declared.isAutomatic) choose(*found, Reason::Automatic, &module);
        }
      }
      for (const ModuleRequires& required : module.declared().requirements) {
        if (!required.isStatic) require(required.module, &module);
      }
    }
  }

  void bindServices() {
    std::multimap<std::string_view, const FoundModule*> providers;
    for (const auto& [name, found] : request_.observable) {
      if (found->declared.isIncubating && request_.parent == nullptr) continue;
      for (const ModuleProvides& provided : found->declared.provides) providers.emplace(provided.service, found);
    }
    const auto bindFor = [&](const ResolvedModule& user) {
      for (const std::string_view service : user.declared().uses) {
        for (auto [at, end] = providers.equal_range(service); at != end; ++at) {
          choose(*at->second, Reason::Provider, &user);
        }
      }
      followRequirements();
    };
    for (const ResolvedModule* user : inherited_) bindFor(*user);
    // NOLINTNEXTLINE(modernize-loop-convert): binding adds to the list
    for (std::size_t next = 0; next < chosen_.size(); ++next) bindFor(*chosen_[next]);
  }

  /// A depth-first search. `next` has the index of the next requirement of each module in `path`.
  void refuseCycles() const {
    std::set<const ResolvedModule*> cleared;
    for (const ResolvedModule* start : chosen_) {
      ModuleList path{start};
      std::vector<std::size_t> next{0};
      while (!path.empty()) {
        const std::vector<ModuleRequires>& requirements = path.back()->declared().requirements;
        if (next.back() == requirements.size()) {
          cleared.insert(path.back());
          path.pop_back();
          next.pop_back();
          continue;
        }
        const ResolvedModule* other = result_.find(requirements[next.back()++].module);
        if (other == nullptr || other->home != &result_ || cleared.contains(other)) continue;
        std::string cycle;
        for (auto at = std::ranges::find(path, other); at != path.end(); ++at) cycle += (*at)->name() + " -> ";
        if (!cycle.empty()) refuseModule(*other, kResolutionException, "Cycle detected: " + cycle + other->name());
        path.push_back(other);
        next.push_back(0);
      }
    }
  }

  void findReads(ResolvedModule& module) const {
    ModuleList& reads = module.reads;
    if (module.declared().isAutomatic) {
      reads = inherited_;
      reads.insert(reads.end(), chosen_.begin(), chosen_.end());
    } else {
      addRequired(module, reads, false);
      std::set<const Configuration*> withAutomaticModules;
      for (std::size_t next = 0; next < reads.size(); ++next) {
        const ResolvedModule& read = *reads[next];
        addRequired(read, reads, true);
        if (read.declared().isAutomatic && withAutomaticModules.insert(read.home).second) addAutomatic(read, reads);
      }
    }
    std::erase(reads, &module);
    std::sort(reads.begin(), reads.end(), std::less<>());
  }

  static void addOnce(const ResolvedModule* module, ModuleList& list) {
    if (module != nullptr && std::ranges::count(list, module) == 0) list.push_back(module);
  }

  static void addRequired(const ResolvedModule& module, ModuleList& list, bool onlyTransitive) {
    for (const ModuleRequires& required : module.declared().requirements) {
      if (required.isTransitive || !onlyTransitive) addOnce(module.home->find(required.module), list);
    }
  }

  /// Whoever reads an automatic module reads all those of its layer and the layers above.
  static void addAutomatic(const ResolvedModule& automatic, ModuleList& list) {
    for (const Configuration* each = automatic.home; each != nullptr; each = each->parent()) {
      for (const auto& [name, other] : each->modules()) {
        if (other.declared().isAutomatic) addOnce(&other, list);
      }
    }
  }

  void refuseAmbiguousNames(const ResolvedModule& reader) const {
    if (request_.parent == nullptr) return;
    std::set<std::string_view> names{reader.name()};
    for (const ResolvedModule* read : reader.reads) {
      if (names.insert(read->name()).second) continue;
      const std::string_view which = read->name() == reader.name() ? "another" : "more than one";
      refuseModule(reader, kResolutionException,
                   concat("Module ", reader.name(), " reads ", which, " module named ", read->name()));
    }
  }

  void refuseAmbiguousPackages() const {
    std::string_view previous;
    for (const Configuration* each = &result_; each != nullptr; each = each->parent()) {
      for (const auto& [package, holder] : each->holders()) {
        if (std::exchange(previous, package) == package || result_.holdersOf(package).size() < 2) continue;
        for (const ResolvedModule* reader : chosen_) refuseTwoSuppliers(package, *reader);
      }
    }
  }

  void refuseTwoSuppliers(std::string_view package, const ResolvedModule& reader) const {
    const ModuleList suppliers = result_.suppliersOf(package, reader);
    if (suppliers.size() < 2) return;
    refuseAmbiguousNames(reader);
    const std::string shown = binaryName(package);
    const std::string& first = suppliers[0]->name();
    const std::string& second = suppliers[1]->name();
    ModuleError::Parts parts = partsAbout(
        &reader, kResolutionException,
        suppliers[0] == &reader
            ? concat("Module ", first, " contains package ", shown, ", module ", second, " exports package ", shown,
                     " to ", first)
            : concat("Modules ", first, " and ", second, " export package ", shown, " to module ", reader.name()));
    parts.account +=
        concat("\n  ", shown, " is in both ", suppliers[0]->found->location, " and ", suppliers[1]->found->location);
    throw ModuleError(std::move(parts));
  }

  void checkServices(const ResolvedModule& module) const {
    for (const std::string_view service : module.declared().uses) checkServiceIsSeen(module, " uses ", service);
    for (const ModuleProvides& provided : module.declared().provides) {
      checkServiceIsSeen(module, " provides ", provided.service);
    }
  }

  void checkServiceIsSeen(const ResolvedModule& module, std::string_view verb, std::string_view service) const {
    constexpr int kFirstToAllowOptionalServices = 24;
    if (!result_.suppliersOf(packageOf(service), module).empty()) return;
    const std::string lack = " does not read a module that exports " + binaryName(packageOf(service));
    if (request_.release < kFirstToAllowOptionalServices) {
      refuseModule(module, kResolutionException, concat("Module ", module.name(), lack));
    }
    if (lacksOptionalModule(module)) return;
    refuseModule(module, kResolutionException,
                 concat("Module ", module.name(), verb, binaryName(service), " but", lack, " to ", module.name()));
  }

  /// Whether it would read a module through "requires static", if that were there.
  static bool lacksOptionalModule(const ResolvedModule& module) {
    const auto lacks = [&](const ResolvedModule* user) {
      return std::ranges::any_of(user->declared().requirements, [&](const ModuleRequires& required) {
        return (user == &module || required.isTransitive) && user->home->find(required.module) == nullptr;
      });
    };
    return lacks(&module) || std::ranges::any_of(module.reads, lacks);
  }

  const ResolutionRequest& request_;
  Configuration& result_;
  ModuleList inherited_;
  /// In the order of choice. The requirements of the first `followed_` have been resolved.
  ModuleList chosen_;
  std::size_t followed_ = 0;
  bool hasAutomaticModules_ = false;
};

bool ResolvedModule::canRead(const ResolvedModule& other) const {
  return std::binary_search(reads.begin(), reads.end(), &other, std::less<>());
}

Configuration::Configuration(const ResolutionRequest& request) : parent_(request.parent) {
  ModuleResolver(request, *this).run();
}

const ResolvedModule* Configuration::find(std::string_view name) const {
  for (const Configuration* each = this; each != nullptr; each = each->parent_) {
    if (const auto known = each->modules_.find(name); known != each->modules_.end()) return &known->second;
  }
  return nullptr;
}

std::vector<const FoundModule*> Configuration::leftOut(const std::vector<FoundModule>& candidates) const {
  std::vector<const FoundModule*> left;
  for (const FoundModule& module : candidates) {
    const ResolvedModule* chosen = find(module.declared.name);
    if (chosen == nullptr || chosen->found != &module) left.push_back(&module);
  }
  return left;
}

const Configuration::Holders& Configuration::holders() const {
  std::call_once(holdersIndexed_, [this] {
    Holders index;
    for (const auto& [name, module] : modules_) {
      const ModuleDeclaration& declared = module.declared();
      for (const std::string& package : declared.packages) index.emplace(package, &module);
      for (const ModuleExports& exported : declared.exports) {
        if (!declared.packages.contains(exported.package)) index.emplace(exported.package, &module);
      }
    }
    holders_ = std::move(index);
  });
  return holders_;
}

std::vector<const ResolvedModule*> Configuration::holdersOf(std::string_view package) const {
  ModuleList found;
  for (const Configuration* each = this; each != nullptr; each = each->parent_) {
    for (auto [at, end] = each->holders().equal_range(package); at != end; ++at) found.push_back(at->second);
  }
  return found;
}

std::vector<const ResolvedModule*> Configuration::suppliersOf(std::string_view package,
                                                              const ResolvedModule& reader) const {
  ModuleList suppliers;
  for (const ResolvedModule* holder : holdersOf(package)) {
    if (holder == &reader) suppliers.insert(suppliers.begin(), holder);
    if (reader.canRead(*holder) && holder->declared().exportsTo(package, reader.name())) suppliers.push_back(holder);
  }
  return suppliers;
}

void refuseModule(const ResolvedModule& module, std::string_view javaType, std::string message) {
  throw ModuleError(partsAbout(&module, javaType, std::move(message)));
}

}  // namespace classload::vm
