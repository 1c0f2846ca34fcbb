#pragma once

#include <vector>

#include "heap/mutator.hpp"
#include "model/loader.hpp"

// The loaders that a loader has declared it uses, beside its parent. The collector traces them.
namespace classload::vm {

/// Keeps `dependency` for as long as `dependent` lives. Call it on a running Mutator that keeps both.
inline void declareDependency(Loader& dependent, Loader& dependency) {
  dependent.space().declareDependency(dependency.space());
}

/// In the order of their declaration. They are kept until the LocalScope ends.
inline std::vector<Loader*> dependenciesOf(Mutator& mutator, Loader& dependent) {
  std::vector<Loader*> loaders;
  for (ClassSpace* space : dependent.space().declaredDependencies()) {
    mutator.keep(*space);
    loaders.push_back(&space->loader());
  }
  return loaders;
}

}  // namespace classload::vm
