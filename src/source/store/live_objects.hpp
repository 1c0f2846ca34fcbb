#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "os/fork.hpp"

namespace classload::vm {

/// The immutable objects of one type that are in use anywhere in the process, so that the next user of an equal one
/// need not make it again. It keeps none of them alive. Thread-safe.
template <class Shared>
class LiveObjects {
 public:
  using Pointer = std::shared_ptr<const Shared>;

  /// The first object that `accept` takes, or else the one that `make` returns. Neither is called under a lock.
  template <class Accept, class Make>
  static Pointer findOrMake(const Accept& accept, const Make& make) {
    for (const std::weak_ptr<const Shared>& known : snapshot()) {
      if (Pointer live = known.lock(); live && accept(*live)) return live;
    }
    Pointer made = make();
    const std::lock_guard guard(os::processMutex());
    List& list = all();
    std::erase_if(list, [](const std::weak_ptr<const Shared>& known) { return known.expired(); });
    if (list.size() == kMostListed) list.erase(list.begin());
    list.push_back(made);
    return made;
  }

 private:
  using List = std::vector<std::weak_ptr<const Shared>>;
  /// A search goes through them all, so only the latest are listed.
  static constexpr std::size_t kMostListed = 256;

  /// Needs os::processMutex(). It is never destroyed, as a static Runtime may use it at exit.
  static List& all() {
    static constinit List* list = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    if (list == nullptr) list = new List;
    return *list;
  }

  static List snapshot() {
    const std::lock_guard guard(os::processMutex());
    return all();
  }
};

}  // namespace classload::vm
