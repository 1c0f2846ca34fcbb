#pragma once

#include <classload/loaders.hpp>

namespace classload::vm {

/// The delegation of Tomcat's WebappClassLoader, for a loader below `parent`. `delegate` is Tomcat's switch.
UrlClassLoader::Options webappOptions(const std::shared_ptr<ClassLoader>& parent, bool delegate);

}  // namespace classload::vm
