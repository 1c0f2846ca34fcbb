// The JDK's image and service files are read again when they have changed.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "os/change_time.hpp"
#include "sharing/sharing.hpp"
#include "source/jdk/mapped_image.hpp"
#include "support/runnable_jdks.hpp"

namespace classload::test {
namespace {

TEST_CASE("a part of an image is read once, and again after a change that keeps the size and the time") {
  const TempFolder folder;
  const std::string path = folder.write("modules", std::string("one two"));
  const vm::File file = vm::File::open(path).value();
  while (!os::settledChangeTime(file.descriptor())) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const auto image = vm::MappedImage::of(file);
  const Bytes first = image->copyOf(file, 4, 3).value();
  CHECK(first.text() == "two");
  CHECK((vm::MappedImage::of(file)->copyOf(file, 4, 3).value().data() == first.data()));
  CHECK(!image->copyOf(file, 4, 4).has_value());

  const auto time = std::filesystem::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary) << "one six";
  std::filesystem::last_write_time(path, time);
  CHECK(vm::MappedImage::of(file)->copyOf(file, 4, 3).value().text() == "six");
  CHECK(first.text() == "two");
}

TEST_CASE("as on HotSpot, ServiceLoader reads the jar that is at its path now") {
  const auto jarThatLists = [](const std::string& providers) {
    std::vector<ZipEntry> entries = entriesOf({running("t.Answer", R"(
        ldc class t.Answer
        invokestatic java.util.ServiceLoader.load (Ljava/lang/Class;)Ljava/util/ServiceLoader;
        invokevirtual java.util.ServiceLoader.findFirst ()Ljava/util/Optional;, pop, iconst_1)")});
    entries.push_back({"META-INF/services/t.Answer", providers});
    return zipOf(entries);
  };
  for (const std::string& home : runnableJdks()) {
    const TempFolder folder;
    const std::string path = folder.write("with space.jar", jarThatLists("# none"));
    const Runtime runtime({.javaHome = home, .classPath = {path}});
    CHECK(answerOf(runtime.systemLoader()) == 1);
    std::filesystem::rename(folder.write("next.jar", jarThatLists("t.Absent")), path);
    CHECK_THROWS_WITH(answerOf(runtime.systemLoader()), containsText("Provider t.Absent not found"));
    std::filesystem::remove(path);
    CHECK_THROWS_WITH(answerOf(runtime.systemLoader()), containsText("Error accessing configuration file"));
  }
}

}  // namespace
}  // namespace classload::test
