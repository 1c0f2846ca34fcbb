#include "classfile/class_writer.hpp"
#include "jdk/boot/module_objects.hpp"
#include "jdk/boot/resource_urls.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/layers/layer_objects.hpp"
#include "jdk/layers/module_reference.hpp"
#include "loader/definition.hpp"
#include "loader/layers/module_files.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

/// It has no constructor, and one field: its java.lang.Module, or null once it is closed.
constexpr std::string_view kModuleReader = "classload/ModuleReader";

void defineModuleReaderClass(Thread& thread) {
  constexpr std::string_view kLookUp = "(Ljava/lang/String;)Ljava/util/Optional;";
  constexpr unsigned kNative = acc::kPublic | acc::kNative;
  ClassWriter out(kModuleReader, "java/lang/Object", acc::kFinal | acc::kSuper);
  out.addInterface("java/lang/module/ModuleReader");
  out.addInterface("java/util/function/Supplier");
  out.addField(acc::kPrivate, "module", "Ljava/lang/Module;");
  out.addMethod(kNative, "get", "()Ljava/lang/Object;");
  out.addMethod(kNative, "find", kLookUp);
  out.addMethod(kNative, "open", kLookUp);
  out.addMethod(kNative, "list", "()Ljava/util/stream/Stream;");
  out.addMethod(kNative, "close", "()V");
  defineClass(thread, thread.world().get<Loaders>().bootstrap(),
              {.name = kModuleReader, .bytes = out.finish(), .isJdkCode = true});
}

std::uint32_t moduleOffsetIn(Ref reader) { return reader->type().fields.front().offset; }

const Module& moduleOfReader(Thread& thread, Ref reader) {
  Ref object = thread.keep(reader->load<Ref>(moduleOffsetIn(reader)));
  const Module* module = object != nullptr ? object->peer<Module>() : nullptr;
  if (module == nullptr || module->contents() == nullptr) throwJava("java.io.IOException", "ModuleReader is closed");
  return *module;
}

Ref optionalOf(Thread& thread, Ref value) {
  return callStatic<Ref>(thread, "java/util/Optional", "ofNullable", {}, value);
}

Ref anotherReader(Thread& thread, Ref reader) { return thread.shallowCopy(reader); }

void closeReader(Thread& /*thread*/, Ref reader) { storeField<Ref>(reader, moduleOffsetIn(reader), nullptr); }

Ref findUri(Thread& thread, Ref reader, Ref name) try {
  const std::string path = toUtf8(requireNonNull(name));
  const Module& module = moduleOfReader(thread, reader);
  const std::optional<FoundResource> found = findInModule(thread, module, path);
  if (!found) return optionalOf(thread, nullptr);
  if (Ref uri = found->url.starts_with("file:") ? parseUri(thread, found->url) : nullptr)
    return optionalOf(thread, uri);
  Ref url = urlOfResource(thread, {&module.loader(), path, true, &module}, 0, *found);
  return optionalOf(thread, callVirtual<Ref>(thread, url, "toURI", {}));
} catch (const SourceError& error) {
  throwJava("java.io.IOException", error.what());
}

Ref openStream(Thread& thread, Ref reader, Ref name) try {
  const std::string path = toUtf8(requireNonNull(name));
  const std::optional<FoundResource> found = findInModule(thread, moduleOfReader(thread, reader), path);
  if (!found) return optionalOf(thread, nullptr);
  return optionalOf(thread, OpenFiles::of(thread).resourceStreams.newInputStream(thread, openResource(thread, *found)));
} catch (const SourceError& error) {
  throwJava("java.io.IOException", error.what());
}

Ref listPaths(Thread& thread, Ref reader) try {
  std::vector<Ref> paths;
  for (const std::string& path : listModule(thread, moduleOfReader(thread, reader))) {
    paths.push_back(newString(thread, path));
  }
  return callVirtual<Ref>(thread, newListOf(thread, paths), "stream", {});
} catch (const SourceError& error) {
  throwJava("java.io.IOException", error.what());
}

}  // namespace

Ref newModuleReader(Thread& thread, Module& module) {
  StartUp::of(thread).moduleReaderClass.run(thread, [&] { defineModuleReaderClass(thread); });
  Ref reader = thread.newObject(initializedBootClass(thread, kModuleReader));
  storeField(reader, moduleOffsetIn(reader), objectOfModule(thread, module));
  return reader;
}

void addModuleReaderNatives(NativeTable& natives) {
  natives.add(kModuleReader, {{"get", native<anotherReader>},
                              {"find", native<findUri>},
                              {"open", native<openStream>},
                              {"list", native<listPaths>},
                              {"close", native<closeReader>}});
}

}  // namespace classload::vm
