#pragma once

#include <classload/errors.hpp>

#include <array>
#include <string>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The accounts and facts of a thread's latest errors. A Java throwable has no field for them, and the host should
/// still get them when the error comes out of Java code again. Nothing here keeps an object alive.
class ErrorAccounts {
 public:
  void add(Mutator& mutator, Ref throwable, const JavaException::Parts& parts) {
    if (parts.account.empty() && !parts.facts) return;
    latest_[next_++ % latest_.size()] = {throwable, mutator.identityHash(throwable), parts.account, parts.facts};
  }

  /// Copies what is known of `throwable` into `parts`. The hash tells a new object from a dead one at the same address.
  void restore(Mutator& mutator, Ref throwable, JavaException::Parts& parts) const {
    for (const Entry& entry : latest_) {
      if (entry.address != throwable || entry.hash != mutator.identityHash(throwable)) continue;
      parts.account = entry.account;
      parts.facts = entry.facts;
      return;
    }
  }

 private:
  struct Entry {
    const void* address = nullptr;
    std::int32_t hash = 0;
    std::string account;
    std::shared_ptr<const ErrorFacts> facts;
  };

  std::array<Entry, 16> latest_;
  std::size_t next_ = 0;
};

}  // namespace classload::vm
