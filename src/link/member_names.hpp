#pragma once

#include "model/runtime_class.hpp"

// Methods as HotSpot's messages name them.
namespace classload::vm {

/// "'int a.B.c(long)'", with the quotes. An empty `owner` is left out.
std::string quoteMethod(std::string_view owner, std::string_view name, std::string_view descriptor);

/// Under the name of the class through which it was reached.
inline std::string quoteMethod(const RuntimeClass& named, const RuntimeMethod& method) {
  return quoteMethod(named.binaryName(), method.name(), method.descriptor());
}

inline std::string quoteMethod(const RuntimeMethod& method) { return quoteMethod(*method.owner, method); }

}  // namespace classload::vm
