#pragma once

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {

/// The manual's VaultLoader, over any sources.
class SourcesLoader final : public ClassLoader {
 public:
  using Sources = std::vector<std::shared_ptr<const ByteSource>>;

  SourcesLoader(LoaderPtr parent, Sources sources)
      : ClassLoader("vault", std::move(parent)), sources_(std::move(sources)) {}
  using ClassLoader::defineClass;

 private:
  std::optional<Class> findClass(std::string_view name) override {
    for (const auto& source : sources_) {
      if (const auto bytes = source->read(classFilePath(name))) return defineClass(name, *bytes, source->location());
    }
    return std::nullopt;
  }

  Sources sources_;
};

inline std::shared_ptr<SourcesLoader> vaultOf(const Runtime& runtime, SourcesLoader::Sources sources) {
  return std::make_shared<SourcesLoader>(runtime.platformLoader(), std::move(sources));
}

/// A jar of empty classes.
inline std::string jarWith(const std::string& manifest, const Names& classes) {
  std::vector<ZipEntry> entries{{"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n" + manifest}};
  for (const std::string& name : classes) {
    entries.push_back({classFilePath(name), std::string(ClassBuilder(name).build().text())});
  }
  return zipOf(entries);
}

inline std::shared_ptr<const ByteSource> jarInMemory(const std::string& location, const std::string& manifest,
                                                     const Names& classes) {
  return std::make_shared<JarSource>(Bytes::copyOf(jarWith(manifest, classes)), location);
}

inline void mustRun(const TempFolder& folder, Names arguments) {
  const CommandResult result = runCommand({std::move(arguments), folder.path()});
  if (result.status != 0) throw std::runtime_error(result.out + result.err);
}

/// The path of a jar of version 1.2 with p.A, p.B and q.C, which CN=Maker has signed.
inline const std::string& signedJar() {
  static const TempFolder folder;
  static const std::string path = [] {
    const std::string quick = "-J-XX:TieredStopAtLevel=1";
    folder.write("signed.jar", jarWith("Implementation-Version: 1.2\n", {"p.A", "p.B", "q.C"}));
    mustRun(folder, {defaultJdk() + "/bin/keytool", quick, "-genkeypair", "-keystore", "keys", "-storepass", "example",
                     "-alias", "maker", "-keyalg", "RSA", "-dname", "CN=Maker"});
    mustRun(folder, {defaultJdk() + "/bin/jarsigner", quick, "-keystore", "keys", "-storepass", "example", "signed.jar",
                     "maker"});
    return folder.path("signed.jar");
  }();
  return path;
}

/// The same content in new memory, as a tool that rewrites classes gives it.
inline Bytes rewritten(const Bytes& original) { return Bytes::copyOf(original.text()); }

/// "VERSION, URL, SIGNER", as Java code sees them.
inline std::string seenInJava(const Class& type) {
  static const auto probe = testing::compileJava({{"Probe", R"(
    import java.security.cert.X509Certificate;
    public class Probe {
      public static String describe(Class<?> type) {
        java.security.CodeSource source = type.getProtectionDomain().getCodeSource();
        if (!java.util.Arrays.equals(type.getSigners(), source.getCertificates())) return "two kinds of signers";
        return type.getPackage().getImplementationVersion() + ", " + source.getLocation() + ", " +
            (type.getSigners() == null ? "unsigned" : ((X509Certificate) type.getSigners()[0]).getSubjectX500Principal());
      }
    })"}});
  const LoaderPtr loader = UrlClassLoader::create("probe", type.loader()->getParent(), {probe});
  return loader->loadClass("Probe").callStatic<std::string>("describe", type);
}

}  // namespace classload::test
