#pragma once

#include <classload/runtime.hpp>

#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace classload::testing {

/// Records the events of a Runtime in order, starting when it is constructed. It keeps no class or loader alive, and
/// may outlive the Runtime. Any thread may use it.
class CLASSLOAD_API Recorder {
 public:
  /// Whose events are kept.
  enum class Scope {
    WithoutBootstrap,  ///< not the bootstrap loader's, nor other loaders' requests for its classes
    Everything,        ///< those too
  };

  /// Starts to record.
  explicit Recorder(Runtime& runtime, Scope scope = Scope::WithoutBootstrap);

  /// All events.
  std::vector<Event> events() const;
  /// The class of each event of that kind.
  std::vector<std::string> classes(EventKind kind) const;
  /// The classes that were defined; a supertype comes before its subtype.
  std::vector<std::string> defined() const { return classes(EventKind::Defined); }
  /// The classes that were initialized, in the order in which their initializers returned.
  std::vector<std::string> initialized() const { return classes(EventKind::Initialized); }
  /// The classes that were unloaded.
  std::vector<std::string> unloaded() const { return classes(EventKind::Unloaded); }

  /// What first triggered the initialization of a class of that name; empty if nothing has.
  std::string causeOfInitialization(std::string_view className) const;
  /// The events of the classes of that name, one line each, such as "app: delegated to common".
  std::vector<std::string> trace(std::string_view className) const;

  /// Forgets the events so far.
  void clear();

 private:
  void record(const Event& event);

  Scope scope_;
  mutable std::mutex mutex_;
  std::vector<Event> events_;
  std::set<std::string> bootstrapClasses_;
  Subscription subscription_;  // last, so that it ends first
};

}  // namespace classload::testing
