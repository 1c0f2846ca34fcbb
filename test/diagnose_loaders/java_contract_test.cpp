#include "support/catch.hpp"
#include "support/runnable_jdks.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// Each loader reads its class files as resources of another.
const std::shared_ptr<MemorySource>& triedLoaders() {
  static const auto kClasses = testing::compileJava({{"Tried", R"(
    import java.io.*;
    import java.net.*;
    import java.util.concurrent.locks.*;

    public abstract class Tried extends ClassLoader {
      static { registerAsParallelCapable(); }
      ClassLoader files;
      Tried over(ClassLoader files) { this.files = files; return this; }

      Class<?> loadedOrDefined(String name) throws ClassNotFoundException {
        Class<?> known = findLoadedClass(name);
        return known != null ? known : define(name);
      }
      Class<?> define(String name) throws ClassNotFoundException {
        if (name.startsWith("java.")) return getParent().loadClass(name);
        try (InputStream in = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
          if (in == null) throw new ClassNotFoundException(name);
          byte[] bytes = in.readAllBytes();
          return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) { throw new ClassNotFoundException(name, e); }
      }
      static ClassLoader overFolder(String folder) throws IOException {
        return new URLClassLoader(new URL[] {new File(folder).toURI().toURL()});
      }
    }
    class NoLock extends Tried {
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return loadedOrDefined(name);
      }
    }
    class ParallelNoLock extends Tried {
      static { registerAsParallelCapable(); }
      public Class<?> loadClass(String name) throws ClassNotFoundException { return loadedOrDefined(name); }
    }
    class LocksTooLate extends NoLock {
      synchronized Class<?> define(String name) throws ClassNotFoundException { return super.define(name); }
    }
    class Forgets extends Tried {
      public synchronized Class<?> loadClass(String name) throws ClassNotFoundException { return define(name); }
    }
    class GivesNull extends Tried {
      public synchronized Class<?> loadClass(String name) {
        try { return loadedOrDefined(name); } catch (ClassNotFoundException e) { return null; }
      }
    }
    class Synchronized extends Tried {
      public synchronized Class<?> loadClass(String name) throws ClassNotFoundException {
        return loadedOrDefined(name);
      }
    }
    class LocksTheName extends Tried {
      static { registerAsParallelCapable(); }
      public Class<?> loadClass(String name) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) { return loadedOrDefined(name); }
      }
    }
    class OwnLock extends Tried {
      static { registerAsParallelCapable(); }
      final Lock lock = new ReentrantLock();
      public Class<?> loadClass(String name) throws ClassNotFoundException {
        lock.lock();
        try { return loadedOrDefined(name); } finally { lock.unlock(); }
      }
    }
    class LosesGracefully extends Tried {
      public Class<?> loadClass(String name) throws ClassNotFoundException {
        try { return loadedOrDefined(name); } catch (LinkageError lost) { return findLoadedClass(name); }
      }
    }
    class OnlyFinds extends Tried {
      protected Class<?> findClass(String name) throws ClassNotFoundException { return define(name); }
    })"}});
  return kClasses;
}

Names rulesBrokenBy(const std::string& loaderClass, const std::string& jdk = {}) {
  const auto make = [&](const LoaderPtr& parent, const std::shared_ptr<const ByteSource>& classes) {
    const LoaderPtr files = UrlClassLoader::create("files", parent, {classes});
    return parent->loadClass(loaderClass).newInstance().call<LoaderPtr>("over", files);
  };
  return testing::checkLoaderContract({.make = make, .options = {.javaHome = jdk, .classPath = {triedLoaders()}}});
}

TEST_CASE("a Java loader that lets two threads define one class breaks the contract") {
  const std::string loader = GENERATE("NoLock", "ParallelNoLock", "LocksTooLate");
  const Names broken = rulesBrokenBy(loader);
  CAPTURE(loader, broken);
  REQUIRE(broken.size() == 1);
  CHECK_THAT(broken[0], containsText("many threads: with a second thread asking while the first defines") &&
                            containsText("duplicate class definition for contract.Base"));
}

TEST_CASE("faults that the Runtime would hide from the host break the contract") {
  CHECK_THAT(rulesBrokenBy("Forgets").at(0), containsText("asked twice") && containsText("duplicate"));
  CHECK_THAT(rulesBrokenBy("GivesNull").at(0), containsText("miss cleanly") && containsText("it gave null"));
}

TEST_CASE("sound Java loaders keep the contract") {
  const std::string loader = GENERATE("Synchronized", "LocksTheName", "OwnLock", "LosesGracefully", "OnlyFinds");
  CAPTURE(loader);
  CHECK(rulesBrokenBy(loader) == Names{});
}

TEST_CASE("URLClassLoader keeps the contract on each JDK, where a loader with no lock does not") {
  const TempFolder folder;
  folder.write("a/B.class", ClassBuilder("a.B").build().span());
  const auto make = [&](const LoaderPtr& parent, const auto& /*classes*/) {
    return parent->loadClass("Tried").callStatic<LoaderPtr>("overFolder", folder.path());
  };
  for (const std::string& jdk : runnableJdks()) {
    CAPTURE(jdk);
    const Runtime::Options options{
        .javaHome = jdk, .classPath = {triedLoaders()}, .permissions = {.read = {folder.path()}}};
    CHECK(testing::checkLoaderContract({make, {"a.B"}, options}) == Names{});
    CHECK(rulesBrokenBy("NoLock", jdk).size() == 1);
  }
}

}  // namespace
}  // namespace classload::test
