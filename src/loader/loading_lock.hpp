#pragma once

#include <mutex>
#include <unordered_map>

#include "base/spin_lock.hpp"
#include "loader/loader_delegate.hpp"

namespace classload::vm {

/// The class loads that are in progress in one loader. Each entry lives on its thread's stack, so a finished or failed
/// load leaves no memory behind.
class LoadsUnderWay {
 public:
  enum class Kind : std::uint8_t {
    Holding,    // has the name's loading lock
    Following,  // loads the name too: the holder again, or a thread that could not wait for it
    Deriving,   // loads the class's supertypes
  };

  struct Load {
    std::string_view name;
    const Mutator* thread;
    Kind kind;
    bool isAwaited = false;
    bool isContested = false;
    Load* next = nullptr;
  };

  /// Adds `load` unless another thread holds its name and this one is not loading it already.
  bool tryToLock(Load& load);
  /// Adds `load` beside the holder's.
  void contest(Load& load);
  /// Adds `load`, and returns how many classes this thread is now deriving; 0 if this class was among them already.
  std::size_t tryToDerive(Load& load);
  /// Returns whether a thread waits for it.
  bool remove(Load& load);

  /// The class that the same thread began to derive so many `levels` before that of `load`. There must be one.
  std::string_view derivedBefore(const Load& load, std::size_t levels) const;
  const Mutator* holderOf(std::string_view name) const;
  /// Whether `thread` is one of several that are loading `name` at once, so that a second definition is no error.
  bool isContested(std::string_view name, const Mutator& thread) const;

 private:
  void add(Load& load);

  mutable SpinLock lock_;
  Load* first_ = nullptr;
};

/// Who waits for which loading lock, in all loaders of a World.
class LockWaits {
 public:
  /// Records that `waiter` waits for a lock. Returns false, and records nothing, if that would be a deadlock.
  bool begin(const Mutator& waiter, const LoadsUnderWay& loads, std::string_view name);
  void end(const Mutator& waiter);

 private:
  struct Wait {
    const LoadsUnderWay* loads;
    std::string_view name;
  };

  std::mutex mutex_;
  std::unordered_map<const Mutator*, Wait> waits_;
};

/// The re-entrant lock of one class name in one loader. If waiting would deadlock, the thread goes on without the lock.
class LoadingLock {
 public:
  LoadingLock(Mutator& mutator, Loader& loader, std::string_view name);
  LoadingLock(const LoadingLock&) = delete;
  LoadingLock& operator=(const LoadingLock&) = delete;
  ~LoadingLock();

 private:
  Mutator& mutator_;
  LoadsUnderWay& loads_;
  LoadsUnderWay::Load load_;
};

/// Marks a class whose supertypes this thread is loading. Throws ClassCircularityError if it is marked already.
class DerivationMark {
 public:
  DerivationMark(Mutator& mutator, Loader& loader, std::string_view name);
  DerivationMark(const DerivationMark&) = delete;
  DerivationMark& operator=(const DerivationMark&) = delete;
  ~DerivationMark() { loads_.remove(load_); }

  /// The number of this thread's marks in the loader, with this one.
  std::size_t depth() const { return depth_; }
  std::string_view nameOutwards(std::size_t levels) const { return loads_.derivedBefore(load_, levels); }

 private:
  LoadsUnderWay& loads_;
  LoadsUnderWay::Load load_;
  std::size_t depth_;
};

}  // namespace classload::vm
