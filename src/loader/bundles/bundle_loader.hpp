#pragma once

#include <map>
#include <mutex>

#include "loader/stock_loader.hpp"

namespace classload::vm {

/// The behaviour of a BundleClassLoader: it routes each package to its exporter, or searches its own path.
/// Packages are folders in UTF-8 here ("a/b"). Thread-safe.
class BundleLoader final : public StockLoader {
 public:
  /// `rules` give the order for private packages.
  BundleLoader(const DelegationRules& rules, std::vector<std::string> exports)
      : StockLoader(rules), exports_(std::move(exports)) {}

  /// Null if `loader` is no bundle.
  static BundleLoader* of(const Loader& loader);

  /// Imports all `packages` and declares the dependency, or throws Error and does neither.
  void importFrom(Loader& self, Loader& exporter, const std::vector<std::string>& packages);

  RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override;
  Route routeForClass(Mutator& mutator, Loader& self, std::string_view name) const override;
  std::string describeMiss(Mutator& mutator, std::string_view name) override;

 private:
  Route routeForResource(Mutator& mutator, Loader& self, std::string_view path) const override;
  /// Empty for a private package.
  Route sharedRoute(Loader& self, std::string_view package) const;

  bool exports(std::string_view package) const;
  /// Null if `package` is not imported. This loader keeps the exporter alive.
  Loader* exporterOf(std::string_view package) const;
  /// Why `package` cannot be imported from `exporter`; empty if it can.
  static std::string objectionTo(const Loader& self, const Loader& exporter, const std::string& package);
  /// What the bundles beside this one have of the class `file`.
  std::string describeOtherBundles(Mutator& mutator, const std::string& file) const;

  const std::vector<std::string> exports_;
  mutable std::mutex mutex_;
  std::map<std::string, Loader*, std::less<>> imports_;
};

}  // namespace classload::vm
