#pragma once

#include "api/access.hpp"
#include "source/store/class_store.hpp"
#include "support/catch.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {

inline std::vector<ZipEntry> entriesOf(const Classes& classes, const std::string& folder = "") {
  std::vector<ZipEntry> entries;
  for (const ClassBuilder& type : classes) {
    entries.push_back({folder + classFilePath(type.name()), std::string(type.build().text())});
  }
  return entries;
}

/// Equal for two classes that share their file.
inline std::uint64_t serialOf(const Class& type) {
  return vm::enterWith(type, [](vm::Thread& /*thread*/, vm::RuntimeClass& own) { return own.file.shared().serial(); });
}

/// A class whose `run` returns `answer`. It is long enough for a jar to deflate it.
inline ClassBuilder answering(int answer) {
  return running("t.Answer", "sipush " + std::to_string(answer)).constant("padding", std::string(500, 'x'));
}

inline int answerOf(const LoaderPtr& loader) { return loader->loadClass("t.Answer").callStatic<int>("run"); }

/// A Runtime, a folder for its jars, and a store that holds nothing of earlier tests.
struct Sharing {
  Sharing() { store.dropUnused(); }

  LoaderPtr open(const Location& location) const {
    return UrlClassLoader::create("plugin", runtime.systemLoader(), ClassPath{location});
  }
  std::string jar(const std::string& name, const Classes& classes) const {
    return folder.write(name, zipOf(entriesOf(classes)));
  }

  vm::ClassStore& store = vm::ClassStore::ofProcess();
  TempFolder folder;
  Runtime runtime{{.core = Core::BuiltIn}};
};

}  // namespace classload::test
