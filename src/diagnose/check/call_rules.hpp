#pragma once

#include "model/runtime_class.hpp"

// What the files of Reachability share.
namespace classload::vm {

template <class Visit>
void forEachSupertype(const RuntimeClass& type, const Visit& visit) {
  for (const auto& group : {type.lineage, type.allInterfaces}) {
    for (RuntimeClass* supertype : group) visit(*supertype);
  }
}

inline bool isOverridable(const RuntimeMethod& method) {
  return !method.flags().has(acc::kStatic | acc::kPrivate | acc::kFinal) && !method.name().text().starts_with('<');
}

/// Class.forName, ClassLoader.loadClass, and the helpers that libraries wrap them in.
inline bool findsClassByName(std::string_view descriptor) {
  return descriptor.ends_with(")Ljava/lang/Class;") && descriptor.find("Ljava/lang/String;") != std::string_view::npos;
}

}  // namespace classload::vm
