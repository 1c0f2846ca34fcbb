#pragma once

#include <classload/errors.hpp>

#include <memory>

#include "heap/heap.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {

/// What `JavaException::Parts::original` holds: the way from an error to its Java object.
class ThrowableLink {
 public:
  enum class Kind : std::uint8_t {
    InFlight,     // it keeps the object, which Java code gets if the error reaches it
    Rethrowable,  // the same, but it keeps no loader alive, as the host may hold on to the error
    ForTheHost,   // it keeps no loader alive, and Java code gets a new object: `original` is null, but has an owner
  };

  static std::shared_ptr<const void> make(Thread& thread, Ref throwable, Kind kind);
  /// A link of any kind, or null.
  static const ThrowableLink* of(const JavaException& error);

  ThrowableLink(Thread& thread, Ref throwable, Kind kind);

  /// Null if it has gone, or belongs to another Runtime.
  Ref object(Thread& thread) const;
  /// Null once the Runtime and its handles have gone.
  std::shared_ptr<ThreadRegistry> threadRegistry() const { return threadRegistry_.lock(); }

 private:
  GlobalRoot root_;
  std::weak_ptr<ThreadRegistry> threadRegistry_;
};

}  // namespace classload::vm
