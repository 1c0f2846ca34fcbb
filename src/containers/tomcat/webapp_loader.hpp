#pragma once

#include <classload/loaders.hpp>

#include <atomic>

#include "api/host_delegate.hpp"

namespace classload::vm {

/// Delegates as Tomcat's WebappClassLoader does.
class WebappLoader final : public UrlClassLoader, public ServesPathResources {
 public:
  using UrlClassLoader::UrlClassLoader;

 private:
  /// Tomcat 10 moved the APIs of Java EE from "javax" to "jakarta", and keeps only its own to itself.
  enum class ApiRoot : std::uint8_t { Unknown, Javax, Jakarta };

  std::optional<Class> lookupClass(std::string_view name) override;
  Delegation delegationFor(std::string_view path) const override;
  bool belongsToContainer(std::string_view path) const;
  ApiRoot apiRoot() const;

  mutable std::atomic<ApiRoot> apiRoot_{ApiRoot::Unknown};
};

}  // namespace classload::vm
