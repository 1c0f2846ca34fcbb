#pragma once

#include <string_view>

#include "loader/modules.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// A java.net.URL; null if the JDK has no handler for `text`.
Ref parseUrl(Thread& thread, std::string_view text);

/// How a resource was asked for, which is all that it takes to find it again.
struct ResourceRequest {
  Loader* loader;
  std::string path;
  bool ownOnly;
  /// Null unless just this module of the loader was asked.
  const Module* module = nullptr;
};

/// The URL of the copy at `index` among those that `request` finds. If the JDK could not open it by itself, that is
/// "classload:/<loader>/<copy>/<path>", which works for as long as the loader lives.
Ref urlOfResource(Thread& thread, const ResourceRequest& request, std::size_t index, const FoundResource& found);

}  // namespace classload::vm
