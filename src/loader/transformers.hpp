#pragma once

#include <classload/bytes.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "heap/mutator.hpp"
#include "model/class_origin.hpp"

namespace classload::vm {

class Module;

/// A class that is not hidden, just before its file is parsed.
struct PendingClass {
  Loader& loader;
  /// The internal name, if the caller of defineClass gave one.
  std::optional<std::string_view> name;
  const ClassOrigin& origin;
  Bytes file;
};

/// The name that was given, or else the one in the file. Nullopt if neither tells.
std::optional<std::string> nameOf(const PendingClass& pending);

/// The module that a class with the internal `name` will be in, if `pending.loader` defines it.
Module& moduleFor(const PendingClass& pending, std::string_view name);

/// The host's transformers and Java's agents, of a Runtime or of one loader. None is ever removed. Thread-safe.
class Transformers {
 public:
  /// Gives the new file, or nullopt. It is called on a running Mutator, and enters a SafeRegion itself for host code.
  using Step = std::function<std::optional<Bytes>(Mutator&, const PendingClass&)>;

  void add(Step step);
  bool empty() const { return count_.load(std::memory_order_acquire) == 0; }
  /// Passes `pending.file` through each step, in the order of addition. Returns whether one has replaced it.
  bool apply(Mutator& mutator, PendingClass& pending) const;

 private:
  const Step& at(std::size_t index) const;

  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<const Step>> steps_;
  std::atomic<std::size_t> count_{0};
};

}  // namespace classload::vm
