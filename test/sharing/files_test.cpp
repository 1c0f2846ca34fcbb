// Which class files are shared, and for how long.
#include <filesystem>
#include <fstream>

#include "sharing/sharing.hpp"
#include "source/jar/zip_file.hpp"
#include "support/footprint.hpp"

namespace classload::test {
namespace {

TEST_CASE_METHOD(Sharing, "the same bytes are one file, wherever they come from") {
  const Bytes bytes = answering(1).build();
  const Class first = open(jar("a.jar", {answering(1)}))->loadClass("t.Answer");
  folder.write("classes/t/Answer.class", bytes.span());
  const std::vector<Location> others{
      folder.path("a.jar"),
      jar("copy.jar", {answering(1)}),
      jar("fat.jar", {ClassBuilder("t.Other"), answering(1)}),
      folder.write("stored.jar", zipOf({{"t/Answer.class", std::string(bytes.text()), false}})),
      folder.write("app.war", zipOf({{"WEB-INF/lib/a.jar", zipOf(entriesOf({answering(1)}))}})),
      folder.path("classes"),
      sourceOf({answering(1)})};
  for (const Location& location : others) {
    CAPTURE(location.text());
    const Class again = open(location)->loadClass("t.Answer");
    CHECK(again != first);
    CHECK(serialOf(again) == serialOf(first));
  }
  const SmallWorld otherRuntime({answering(1)});
  CHECK(serialOf(otherRuntime.get("t.Answer")) == serialOf(first));
  CHECK(serialOf(open(jar("b.jar", {answering(2)}))->loadClass("t.Answer")) != serialOf(first));
}

TEST_CASE_METHOD(Sharing, "a class that was linked ahead of use is shared too") {
  const LoaderPtr first = open(jar("a.jar", {answering(1)}));
  vm::enterWith(first->loadClass("t.Answer"),
                [](vm::Thread& /*thread*/, vm::RuntimeClass& own) { own.file.putAway(); });
  const LoaderPtr second = GENERATE(true, false) ? open(folder.path("a.jar")) : open(sourceOf({answering(1)}));
  CHECK(serialOf(second->loadClass("t.Answer")) == serialOf(first->loadClass("t.Answer")));
  CHECK(answerOf(second) == 1);
  CHECK(answerOf(first) == 1);
}

TEST_CASE_METHOD(Sharing, "a changed jar is never served from memory, even with the same size, time and checksum") {
  const bool isRenamed = GENERATE(true, false);
  const bool keepsFirst = GENERATE(true, false);
  const auto versionOf = [](int answer) {
    std::vector<ZipEntry> entries = entriesOf({answering(answer)});
    entries[0].statedCrc = 7;
    return zipOf(entries);
  };
  const std::string before = versionOf(1000);
  int changed = 1001;
  while (changed < 2000 && versionOf(changed).size() != before.size()) ++changed;
  const std::string after = versionOf(changed);
  REQUIRE(after.size() == before.size());

  const std::string path = folder.write("a.jar", before);
  const auto time = std::filesystem::last_write_time(path);
  LoaderPtr first = open(path);
  REQUIRE(answerOf(first) == 1000);
  if (!keepsFirst) first.reset();
  runtime.collect();
  if (isRenamed) {
    std::filesystem::rename(folder.write("next.jar", after), path);
  } else {
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary) << after;
  }
  std::filesystem::last_write_time(path, time);
  CHECK(answerOf(open(path)) == changed);
  if (keepsFirst) CHECK(answerOf(first) == 1000);
}

TEST_CASE_METHOD(Sharing, "open jars share an index only if their directories are the same") {
  const auto indexEntryOf = [](const JarSource& source) { return vm::ZipFile::of(source).find("t/Answer.class"); };
  const JarSource first(jar("a.jar", {answering(1)}));
  const JarSource copy(jar("copy.jar", {answering(1)}));
  const JarSource other(jar("b.jar", {answering(2)}));
  const JarSource afterScript(folder.write("c.jar", "#!/bin/sh\n" + readFile(folder.path("a.jar"))));
  CHECK(indexEntryOf(copy) == indexEntryOf(first));
  CHECK(indexEntryOf(other) != indexEntryOf(first));
  CHECK((afterScript.read("t/Answer.class") == answering(1).build()));
}

TEST_CASE_METHOD(Sharing, "a reload finds a jar's classes, though the jar is closed meanwhile") {
  const std::string inner = zipOf(entriesOf({answering(1)}));
  const std::string path = GENERATE(true, false) ? folder.write("a.jar", inner)
                                                 : folder.write("a.war", zipOf({{"WEB-INF/lib/a.jar", inner}}));
  const std::size_t descriptors = Footprint::now().descriptors;
  const std::uint64_t serial = serialOf(open(path)->loadClass("t.Answer"));
  runtime.collect();
  CHECK(runtime.registry().findAll("t.Answer").empty());
  CHECK(Footprint::now().descriptors == descriptors);
  CHECK(serialOf(open(path)->loadClass("t.Answer")) == serial);
}

TEST_CASE_METHOD(Sharing, "decoded and transformed bytes reach no other loader, and go with their last user") {
  const std::string path = jar("a.jar", {answering(1)});
  const std::string secretJar = zipOf(entriesOf({answering(2)}));
  REQUIRE(answerOf(open(path)) == 1);
  runtime.collect();
  const std::size_t files = store.statistics().files;
  {
    const auto replace = [](std::string_view entry, const Bytes& content) {
      return entry.ends_with(".class") ? answering(2).field("secret", "I").build() : content;
    };
    const int way = GENERATE(0, 1, 2, 3);
    LoaderPtr loader = open(path);
    if (way == 0) loader->addTransformer([&](const ClassDefinition& it) { return replace(".class", it.classFile); });
    if (way == 1) loader = open(std::make_shared<TransformingSource>(std::make_shared<JarSource>(path), replace));
    if (way == 2) loader = open(std::make_shared<JarSource>(Bytes::copyOf(secretJar), "decrypted.jar"));
    if (way == 3) {
      const auto decode = [&](std::string_view /*entry*/, const Bytes& /*content*/) {
        return Bytes::copyOf(secretJar);
      };
      const auto war = std::make_shared<JarSource>(folder.write("a.war", zipOf({{"WEB-INF/lib/a.jar", "ciphertext"}})));
      loader = open(std::make_shared<TransformingSource>(war, decode));
    }
    CHECK(answerOf(loader) == 2);
    CHECK(answerOf(open(path)) == 1);
    CHECK(store.statistics().files == files + 1);
  }
  runtime.collect();
  CHECK(store.statistics().files == files);
}

TEST_CASE("a class never depends on the memory of another Runtime's host") {
  const Bytes original = answering(1).build();
  auto memory = std::make_shared<std::vector<std::uint8_t>>(original.begin(), original.end());
  const std::weak_ptr<void> watch = memory;
  std::optional<SmallWorld> first(std::in_place);
  first->source->put("t/Answer.class", Bytes(memory, *memory));
  memory.reset();
  first->get("t.Answer");
  const SmallWorld second({answering(1)});
  REQUIRE(serialOf(second.get("t.Answer")) == serialOf(first->get("t.Answer")));
  first.reset();
  CHECK(watch.expired());
  CHECK(second.run("t.Answer") == "1");
}

TEST_CASE_METHOD(Sharing, "unused files stay within their bound, and the oldest go first") {
  const auto serialOfVersion = [&](int version) {
    ClassBuilder type = answering(version);
    type.attribute("Ballast", std::vector<std::uint8_t>(vm::ClassStore::kMostUnusedBytes / 8));
    folder.write("classes/t/Answer.class", type.build().span());
    const std::uint64_t serial = serialOf(open(folder.path("classes"))->loadClass("t.Answer"));
    runtime.collect();
    CHECK(store.statistics().unusedBytes <= vm::ClassStore::kMostUnusedBytes);
    return serial;
  };
  std::vector<std::uint64_t> serials(10);
  for (int version = 0; version < 10; ++version) serials[version] = serialOfVersion(version);
  CHECK(serialOfVersion(9) == serials[9]);
  CHECK(serialOfVersion(0) != serials[0]);
  store.dropUnused();
  CHECK(store.statistics().unusedBytes == 0);
}

TEST_CASE_METHOD(Sharing, "a thousand reloads leave the store as one does") {
  const std::string path = jar("a.jar", {answering(1)});
  const auto contentAfter = [&](int reloads) {
    for (int round = 0; round < reloads; ++round) answerOf(open(path));
    runtime.collect();
    return std::tuple(store.statistics().files, store.statistics().unusedBytes);
  };
  const auto afterOne = contentAfter(1);
  CHECK(contentAfter(1000) == afterOne);
}

TEST_CASE_METHOD(Sharing, "classes whose checksums collide all load as themselves") {
  std::vector<LoaderPtr> loaders;
  for (int answer = 1000; answer < 1040; ++answer) {
    std::vector<ZipEntry> entries = entriesOf({answering(answer)});
    entries[0].statedCrc = 7;
    loaders.push_back(open(folder.write(std::to_string(answer) + ".jar", zipOf(entries))));
    CHECK(answerOf(loaders.back()) == answer);
  }
}

}  // namespace
}  // namespace classload::test
