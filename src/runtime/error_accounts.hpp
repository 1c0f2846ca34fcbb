#pragma once

#include <array>
#include <string>

#include "heap/mutator.hpp"

namespace classload::vm {

/// The accounts of a thread's latest errors. A Java throwable has no field for one, and the host should still get it
/// when the error comes out of Java code again. Nothing here keeps an object alive.
class ErrorAccounts {
 public:
  void add(Mutator& mutator, Ref throwable, std::string account) {
    latest_[next_++ % latest_.size()] = {throwable, mutator.identityHash(throwable), std::move(account)};
  }

  /// Empty if there is none. The hash tells a new object from a dead one that had the same address.
  std::string find(Mutator& mutator, Ref throwable) const {
    for (const Entry& entry : latest_) {
      if (entry.address == throwable && entry.hash == mutator.identityHash(throwable)) return entry.account;
    }
    return {};
  }

 private:
  struct Entry {
    const void* address = nullptr;
    std::int32_t hash = 0;
    std::string account;
  };

  std::array<Entry, 16> latest_;
  std::size_t next_ = 0;
};

}  // namespace classload::vm
