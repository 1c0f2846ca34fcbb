#include "source/jdk/jdk_home.hpp"

#include <classload/sources.hpp>

#include <array>
#include <boost/endian/conversion.hpp>
#include <boost/filesystem/path.hpp>
#include <charconv>
#include <cstdlib>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/file.hpp"
#include "source/jar/manifest.hpp"
#include "source/jdk/jimage.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kAdvice =
    "Install one, or name its folder with JAVA_HOME, --java-home or Options::javaHome.";
constexpr std::array<std::string_view, 7> kBootJarsOfJdk8 = {
    "resources.jar", "rt.jar", "sunrsasign.jar", "jsse.jar", "jce.jar", "charsets.jar", "jfr.jar"};

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never changes the environment
  return value == nullptr ? "" : value;
}

std::string parentOf(const std::string& path) { return boost::filesystem::path(path).parent_path().string(); }

/// JAVA_VERSION in the file `release` of `folder`; empty if it does not say.
std::string releaseVersion(const std::string& folder) {
  constexpr std::string_view kKey = "JAVA_VERSION=";
  const std::string path = folder + "/release";
  const std::optional<File> file = File::open(path);
  if (!file) return {};
  checkFileSize(folder, "release", file->size());
  const Bytes content = file->readAll(path);
  for (const std::string_view line : splitAtAny(content.text(), "\r\n")) {
    if (line.starts_with(kKey)) return std::string(trimmed(line.substr(kKey.size()), "\" \t"));
  }
  return {};
}

/// 17 for "17.0.9", and 8 for "1.8.0_392"; 0 if it is no version.
int featureOf(std::string_view version) {
  if (version.starts_with("1.")) version.remove_prefix(2);
  int feature = 0;
  std::from_chars(version.data(), version.data() + version.size(), feature);
  return feature;
}

/// For an image without a release file: its own classes have the class file version of their release.
std::string versionOfImage(const std::string& image) {
  constexpr std::size_t kMajorVersionAt = 6;
  constexpr int kMajorVersionOfRelease0 = 44;
  const std::optional<Bytes> object = Jimage(image).read("java.base", "java/lang/Object.class");
  if (!object || object->size() < kMajorVersionAt + 2) throw SourceError(concat(image, " has no java.lang.Object"));
  return concat(boost::endian::load_big_u16(object->data() + kMajorVersionAt) - kMajorVersionOfRelease0);
}

std::string versionOfRuntimeJar(const std::string& jar) {
  const std::shared_ptr<const Manifest> manifest = Manifest::of(JarSource(jar));
  const std::string_view version = manifest ? manifest->main().get("Implementation-Version").value_or("") : "";
  return std::string(featureOf(version) == 0 ? "1.8.0" : version);
}

std::optional<JdkHome> modularHome(const std::string& home) {
  std::optional<std::string> image = canonicalPath(home + "/lib/modules");
  // On Linux, /usr/lib/modules is the kernel's folder.
  if (!image || isFolder(*image)) return std::nullopt;
  JdkHome jdk;
  jdk.home = home;
  jdk.image = std::move(*image);
  jdk.version = releaseVersion(home);
  if (featureOf(jdk.version) == 0) jdk.version = versionOfImage(jdk.image);
  jdk.feature = featureOf(jdk.version);
  return jdk;
}

std::optional<JdkHome> homeWithRuntimeJar(const std::string& home) {
  const std::string runtimeJar = home + "/lib/rt.jar";
  if (!pathExists(runtimeJar)) return std::nullopt;
  JdkHome jdk;
  jdk.home = canonicalPath(home).value_or(home);
  for (const std::string_view name : kBootJarsOfJdk8) {
    if (std::optional<std::string> jar = canonicalPath(concat(home, "/lib/", name))) jdk.bootJars.push_back(*jar);
  }
  jdk.extensionFolder = jdk.home + "/lib/ext";
  jdk.version = releaseVersion(home);
  if (jdk.version.empty() && jdk.home.ends_with("/jre")) jdk.version = releaseVersion(parentOf(jdk.home));
  if (featureOf(jdk.version) == 0) jdk.version = versionOfRuntimeJar(runtimeJar);
  jdk.feature = featureOf(jdk.version);
  return jdk;
}

/// `how` says why this folder was taken for a JDK.
JdkHome homeAt(const std::string& folder, std::string_view how) {
  const std::optional<std::string> home = canonicalPath(folder);
  if (!home) throw Error(concat("no JDK at ", folder, " (", how, "): no such folder. ", kAdvice));
  std::optional<JdkHome> jdk = modularHome(*home);
  if (!jdk) jdk = homeWithRuntimeJar(*home + "/jre");
  if (!jdk) jdk = homeWithRuntimeJar(*home);
  if (jdk) return std::move(*jdk);
  throw Error(concat("no JDK at ", folder, " (", how, "): it has none of lib/modules, jre/lib/rt.jar and lib/rt.jar. ",
                     kAdvice));
}

}  // namespace

JdkHome JdkHome::find(std::string_view javaHome) {
  if (!javaHome.empty()) return homeAt(std::string(javaHome), "the Java home that was given");
  if (const std::string home = environmentValue("JAVA_HOME"); !home.empty()) return homeAt(home, "from JAVA_HOME");

  const std::string searched = environmentValue("PATH");
  for (const std::string_view folder : splitAtAny(searched, ":")) {
    const std::string java = concat(folder, "/java");
    if (folder.empty() || !os::mayExecute(java) || isFolder(java)) continue;
    return homeAt(parentOf(parentOf(canonicalPath(java).value_or(java))), concat("the home of ", java, " on PATH"));
  }
  throw Error(concat("no JDK found: JAVA_HOME is not set, and there is no java on PATH (", searched, "). ", kAdvice));
}

}  // namespace classload::vm
