#pragma once

#include <array>
#include <mutex>
#include <unordered_map>

#include "heap/heap.hpp"
#include "jdk/boot/once.hpp"

namespace classload::vm {

enum class StandardStream : std::uint8_t { In, Out, Err };

/// System.in, out and err, each made when it is first read. Thread-safe.
///
/// The fields of System hold the Runtime's streams, and each plug-in has three of its own. Shared code may keep a
/// PrintStream that it has read for one plug-in, and use it for another. So each call on one of our PrintStreams goes
/// to the stream of the plug-in that is acting. Shared code never gets a plug-in's replacement, but a stand-in for it.
class StandardStreams final : public CollectionParticipant {
 public:
  explicit StandardStreams(World& world) { world.get<Heap>().addParticipant(*this); }

  /// The stream that the Runtime began with.
  Ref initial(Thread& thread, StandardStream stream);
  /// Puts that into its field of System, unless the field has been set.
  void install(Thread& thread, StandardStream stream);
  /// System.setOut and its kin, for the acting plug-in or else the Runtime.
  void replace(Thread& thread, StandardStream stream, Ref replacement);
  /// What the running code gets when it reads the field. Nullopt if it acts for no plug-in.
  std::optional<Ref> readForPlugin(Thread& thread, StandardStream stream);

  /// The PrintStream that gets a call which the running code makes on `stream`.
  Ref receiverFor(Thread& thread, Ref stream);
  /// Whether `stream` is one of our PrintStreams, whose calls go to the acting plug-in.
  bool isRedirected(Ref stream) const { return originOf(stream).has_value(); }
  /// Whether `stream` is one that the Runtime or a plug-in began with.
  bool isInitial(Ref stream) const;

  /// A plug-in's PrintStreams, in the order in which to flush them. They are kept.
  std::vector<Ref> outputsOf(Thread& thread, const PluginState& plugin) const;
  /// Lets go of the streams of a plug-in that has been silenced.
  void removePlugin(const PluginState& plugin);

  void traceRoots(Tracer& tracer) override;
  void dropUnreached(const Tracer& tracer) override;

 private:
  struct State {
    LazyObject initial;
    std::atomic<bool> isSet{false};
  };
  struct OwnStream {
    Ref initial = nullptr;
    std::optional<Ref> replacement;
    /// For `replacement`, once shared code has asked.
    Ref standIn = nullptr;
  };
  /// One of the streams that we have made.
  struct Origin {
    const PluginState* plugin;
    StandardStream stream;
    bool isStandIn;
    /// What a stand-in stands for. No field leads there, so that shared code holds nothing of the plug-in's.
    Ref replacement = nullptr;
  };

  State& stateOf(StandardStream stream) { return states_[static_cast<std::size_t>(stream)]; }
  void store(Thread& thread, StandardStream stream, Ref value, bool overwrite);
  /// `plugin` may be null.
  Ref initialOf(Thread& thread, const PluginState* plugin, StandardStream stream);
  std::optional<Origin> originOf(Ref stream) const;
  /// Runs `action` under the lock, unless the plug-in has been silenced.
  void withOwn(const PluginState& plugin, StandardStream stream, FunctionRef<void(OwnStream&)> action);

  std::array<State, 3> states_;
  mutable std::mutex mutex_;
  std::unordered_map<std::shared_ptr<const PluginState>, std::array<OwnStream, 3>> plugins_;
  std::unordered_map<Ref, Origin> origins_;
};

/// Whether a program has the standard streams to itself, as under `java`. Only then can Java code close them.
bool hasStreamsToItself(const Thread& thread);

/// For the public methods of PrintStream: it passes the call to StandardStreams::receiverFor().
std::optional<Binding> findPrintStreamBinding(const RuntimeMethod& method);

}  // namespace classload::vm
