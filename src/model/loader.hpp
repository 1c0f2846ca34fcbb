#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/name_table.hpp"
#include "model/runtime_class.hpp"

namespace classload::vm {

struct PluginState;

enum class LoaderKind : std::uint8_t { Bootstrap, Platform, System, Host, Java };

/// A class loader's identity and its table of loaded classes, whether it is built in or written in C++ or Java. How it
/// finds classes is in loader/. It lives as long as its space. Thread-safe.
class Loader {
 public:
  Loader(std::uint64_t id, LoaderKind kind, std::string name, Loader* parent);

  std::uint64_t id() const { return id_; }
  LoaderKind kind() const { return kind_; }
  bool isBootstrap() const { return kind_ == LoaderKind::Bootstrap; }
  bool isBuiltIn() const { return kind_ <= LoaderKind::System; }
  /// In UTF-8: "bootstrap", "platform", "app", or what its maker called it.
  const std::string& name() const { return name_; }
  /// Null only for the bootstrap loader.
  Loader* parent() const { return parent_; }
  ClassSpace& space() { return space_; }

  /// The plug-in that it belongs to, or null. A loader starts in the plug-in of its parent.
  PluginState* plugin() const { return plugin_.load(std::memory_order_acquire); }
  /// For Loaders, which holds its lock.
  void joinPlugin(std::shared_ptr<PluginState> plugin);
  /// Whether `other` is this loader or one of its ancestors.
  bool isAtOrBelow(const Loader& other) const;

  /// The class that this loader has defined or initiated under an internal name, or null. Takes no lock.
  RuntimeClass* findLoaded(std::string_view name) const { return classes_.find(name); }
  /// Records `type` under its name, unless another class has that name already. Returns the recorded class.
  RuntimeClass& record(RuntimeClass& type) { return classes_.insert(type); }

  /// Its java.lang.ClassLoader, or null if none has been made.
  Ref object() const { return object_.load(std::memory_order_acquire); }
  /// Makes `candidate` this loader's Java object, unless another thread set one first. Returns the object that is set.
  Ref adoptObject(Ref candidate);

  /// Its delegate, packages and loading locks; see loader/tables.hpp. They end before the space does.
  void setTables(std::shared_ptr<void> tables) { tables_ = std::move(tables); }
  template <class Tables>
  Tables& tables() const {
    return *static_cast<Tables*>(tables_.get());
  }

 private:
  std::uint64_t id_;
  LoaderKind kind_;
  std::string name_;
  Loader* parent_;
  std::atomic<PluginState*> plugin_{nullptr};
  /// Every plug-in that it has belonged to, so that a pointer from plugin() is good for as long as the loader lives.
  std::vector<std::shared_ptr<PluginState>> plugins_;
  ClassSpace space_;
  NameTable<RuntimeClass> classes_;
  std::shared_ptr<void> tables_;
  std::mutex objectMutex_;
  std::atomic<Ref> object_{nullptr};
};

}  // namespace classload::vm
