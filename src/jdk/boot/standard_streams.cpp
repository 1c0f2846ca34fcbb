#include "jdk/boot/standard_streams.hpp"

#include "base/text.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// Of its field in System, and of its descriptor's in FileDescriptor.
std::string_view nameOf(StandardStream stream) {
  constexpr std::array<std::string_view, 3> kNames{"in", "out", "err"};
  return kNames[static_cast<std::size_t>(stream)];
}

std::string encodingOf(Thread& thread, StandardStream stream) {
  const bool hasStandardKey = Jdk::of(thread).version() >= 19;
  const std::string key = concat("std", nameOf(stream), ".encoding");
  std::optional<std::string> name = hasStandardKey ? hostProperty(thread, key) : std::nullopt;
  if (!name) name = hostProperty(thread, "sun." + key);
  if (!name && !hasStandardKey) name = hostProperty(thread, "file.encoding");
  return name ? *name : standardStreamEncoding(thread);
}

Ref charsetOf(Thread& thread, StandardStream stream) {
  // Charset first: the other way round, its initializer may read the INSTANCE that is not there yet.
  initializedBootClass(thread, "java/nio/charset/Charset");
  Ref charset = nullptr;
  if (const std::string name = encodingOf(thread, stream); name != "UTF-8") {
    charset = callStatic<Ref>(thread, "java/nio/charset/Charset", "lookup",
                              "(Ljava/lang/String;)Ljava/nio/charset/Charset;", newString(thread, name));
  }
  return charset != nullptr ? charset : getStatic(thread, initializedBootClass(thread, "sun/nio/cs/UTF_8"), "INSTANCE");
}

Ref printStreamOn(Thread& thread, Ref output, StandardStream stream) {
  return construct(thread, "java/io/PrintStream", "(Ljava/io/OutputStream;ZLjava/nio/charset/Charset;)V", output, true,
                   charsetOf(thread, stream));
}

Ref open(Thread& thread, StandardStream stream) {
  Ref descriptor = getStatic(thread, initializedBootClass(thread, "java/io/FileDescriptor"), nameOf(stream));
  if (stream == StandardStream::In) {
    Ref file = construct(thread, "java/io/FileInputStream", "(Ljava/io/FileDescriptor;)V", descriptor);
    return construct(thread, "java/io/BufferedInputStream", "(Ljava/io/InputStream;)V", file);
  }
  constexpr std::int32_t kBufferBytes = 128;
  Ref file = construct(thread, "java/io/FileOutputStream", "(Ljava/io/FileDescriptor;)V", descriptor);
  Ref buffered = construct(thread, "java/io/BufferedOutputStream", "(Ljava/io/OutputStream;I)V", file, kBufferBytes);
  return printStreamOn(thread, buffered, stream);
}

/// The acting plug-in, for as long as it has streams.
const PluginState* pluginWithStreams(const Thread& thread) {
  const PluginState* plugin = thread.actingPlugin();
  return plugin != nullptr && !plugin->isSilenced ? plugin : nullptr;
}

/// Whether the code that reads a field, itself or by reflection, is a plug-in's own.
bool isReadByPlugin(const Thread& thread) {
  const RuntimeClass* reader = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    reader = frame.offset < 0 ? askingClass(thread) : frame.method->owner;
    return false;
  });
  return reader != nullptr && reader->loader().plugin() != nullptr;
}

RuntimeMethod& redirectPrinting(Thread& thread, const Executable& self, Slot* arguments) {
  StandardStreams& streams = StartUp::of(thread).streams;
  RuntimeMethod* method = self.method;
  Ref given = arguments[0].as<Ref>();
  Ref receiver = streams.receiverFor(thread, given);
  if (method->name() == "close" && streams.isInitial(receiver) && !hasStreamsToItself(thread)) {
    method = &methodOf(*method->owner, "flush", "()V");
  }
  if (receiver == given) return *method;
  arguments[0] = Slot::of(receiver);
  return dispatch(receiver->type(), *method);
}

}  // namespace

Ref StandardStreams::initial(Thread& thread, StandardStream stream) {
  return stateOf(stream).initial.get(thread, [&] {
    Ref made = open(thread, stream);
    const std::lock_guard guard(mutex_);
    origins_.emplace(made, Origin{nullptr, stream, false});
    return made;
  });
}

Ref StandardStreams::initialOf(Thread& thread, const PluginState* plugin, StandardStream stream) {
  Ref found = nullptr;
  if (plugin != nullptr) withOwn(*plugin, stream, [&](OwnStream& own) { found = own.initial; });
  if (plugin != nullptr && found == nullptr) {
    const ExemptScope exempt(thread);
    Ref made = open(thread, stream);
    withOwn(*plugin, stream, [&](OwnStream& own) {
      if (own.initial == nullptr) own.initial = made;
      origins_.emplace(made, Origin{plugin, stream, false});
      found = own.initial;
    });
  }
  return found != nullptr ? thread.keep(found) : initial(thread, stream);
}

void StandardStreams::withOwn(const PluginState& plugin, StandardStream stream, FunctionRef<void(OwnStream&)> action) {
  const std::lock_guard guard(mutex_);
  if (!plugin.isSilenced) action(plugins_[plugin.shared_from_this()][static_cast<std::size_t>(stream)]);
}

void StandardStreams::install(Thread& thread, StandardStream stream) {
  if (!stateOf(stream).isSet) store(thread, stream, initial(thread, stream), false);
}

void StandardStreams::replace(Thread& thread, StandardStream stream, Ref replacement) {
  // Shared code puts back the stand-in that it has read.
  Ref value = receiverFor(thread, replacement);
  if (const PluginState* plugin = thread.actingPlugin()) {
    withOwn(*plugin, stream, [&](OwnStream& own) { own = {own.initial, value}; });
  } else {
    store(thread, stream, value, true);
  }
}

void StandardStreams::store(Thread& thread, StandardStream stream, Ref value, bool overwrite) {
  const RuntimeClass& system = initializedBootClass(thread, "java/lang/System");
  const std::lock_guard guard(mutex_);
  if (overwrite || !stateOf(stream).isSet) setStatic(system, nameOf(stream), value);
  stateOf(stream).isSet = true;
}

std::optional<Ref> StandardStreams::readForPlugin(Thread& thread, StandardStream stream) {
  const PluginState* plugin = thread.actingPlugin();
  if (plugin == nullptr) return std::nullopt;
  OwnStream seen;
  withOwn(*plugin, stream, [&](OwnStream& own) { seen = own; });
  if (!seen.replacement) return initialOf(thread, plugin, stream);
  Ref replacement = thread.keep(*seen.replacement);
  if (replacement == nullptr || stream == StandardStream::In || isReadByPlugin(thread) || isInitial(replacement)) {
    return replacement;
  }
  if (seen.standIn != nullptr) return thread.keep(seen.standIn);
  const ExemptScope exempt(thread);
  Ref standIn = printStreamOn(thread, initial(thread, stream), stream);
  withOwn(*plugin, stream, [&](OwnStream& own) {
    origins_.emplace(standIn, Origin{plugin, stream, true, replacement});
    if (own.replacement == replacement) own.standIn = standIn;
  });
  return standIn;
}

std::optional<StandardStreams::Origin> StandardStreams::originOf(Ref stream) const {
  const std::lock_guard guard(mutex_);
  const auto found = origins_.find(stream);
  return found != origins_.end() ? std::optional(found->second) : std::nullopt;
}

Ref StandardStreams::receiverFor(Thread& thread, Ref stream) {
  const std::optional<Origin> origin = thread.world().get<Loaders>().hasPlugins() ? originOf(stream) : std::nullopt;
  if (!origin) return stream;
  const PluginState* plugin = pluginWithStreams(thread);
  if (plugin != nullptr && origin->plugin == plugin)
    return origin->isStandIn ? thread.keep(origin->replacement) : stream;
  return initialOf(thread, plugin, origin->stream);
}

bool StandardStreams::isInitial(Ref stream) const {
  const std::optional<Origin> origin = originOf(stream);
  return origin && !origin->isStandIn;
}

std::vector<Ref> StandardStreams::outputsOf(Thread& thread, const PluginState& plugin) const {
  std::vector<Ref> outputs;
  const std::lock_guard guard(mutex_);
  const auto found = plugins_.find(plugin.shared_from_this());
  if (found == plugins_.end()) return outputs;
  const auto& [in, out, err] = found->second;
  for (Ref stream : {out.replacement.value_or(nullptr), err.replacement.value_or(nullptr), out.initial, err.initial}) {
    if (stream != nullptr) outputs.push_back(thread.keep(stream));
  }
  return outputs;
}

void StandardStreams::removePlugin(const PluginState& plugin) {
  const std::lock_guard guard(mutex_);
  plugins_.erase(plugin.shared_from_this());
  for (auto& [stream, origin] : origins_) {
    if (origin.plugin == &plugin) origin = {nullptr, origin.stream, origin.isStandIn};
  }
}

void StandardStreams::traceRoots(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  if (tracer.wantsNames()) tracer.nameRoots("a plug-in's System.in, out or err");
  for (const auto& [plugin, streams] : plugins_) {
    tracer.chargeRootsTo(plugin.get());
    for (const OwnStream& own : streams) {
      for (Ref stream : {own.initial, own.replacement.value_or(nullptr), own.standIn}) tracer.mark(stream);
    }
  }
  for (const auto& [stream, origin] : origins_) {
    tracer.chargeRootsTo(origin.plugin);
    tracer.mark(origin.replacement);
  }
  tracer.chargeRootsTo(nullptr);
}

void StandardStreams::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(origins_, [&](const auto& entry) { return !tracer.isLive(entry.first); });
}

bool hasStreamsToItself(const Thread& thread) {
  return StartUp::of(thread).program != nullptr && !thread.world().get<Loaders>().hasPlugins();
}

std::optional<Binding> findPrintStreamBinding(const RuntimeMethod& method) {
  if (method.owner->name != "java/io/PrintStream" || !method.flags().isPublic() || method.flags().isStatic() ||
      method.isConstructor()) {
    return std::nullopt;
  }
  return Binding{.forwarder = redirectPrinting};
}

}  // namespace classload::vm
