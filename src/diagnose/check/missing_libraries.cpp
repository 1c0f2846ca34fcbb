#include "diagnose/check/missing_libraries.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

constexpr std::array<std::string_view, 14> kSharedRoots{"org",        "com",        "net",         "edu", "java",
                                                        "javax",      "jakarta",    "jdk",         "sun", "com.sun",
                                                        "org.apache", "com.google", "org.eclipse", "dev"};

bool isSharedRoot(std::string_view package) {
  const bool isCountry = package.size() == 2;  // or "io"
  return isCountry || package == "com.github" || package == "io.github" ||
         std::ranges::count(kSharedRoots, package) != 0;
}

/// Adds the package of a file, and all that enclose it.
void addPackagesOf(std::string_view file, std::set<std::string>& packages) {
  std::string_view package = packageOf(file);
  while (!package.empty() && packages.insert(dotted(package)).second) package = packageOf(package);
}

/// The packages that JDK 11 dropped (JEP 320), and the artifacts that carry them on.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kFormerJdkPackages{{
    {"javax.activation", "com.sun.activation:javax.activation"},
    {"javax.annotation", "javax.annotation:javax.annotation-api"},
    {"javax.jws", "javax.jws:javax.jws-api"},
    {"javax.rmi", "org.glassfish.corba:glassfish-corba-omgapi"},
    {"javax.transaction", "javax.transaction:javax.transaction-api"},
    {"javax.xml.bind", "javax.xml.bind:jaxb-api"},
    {"javax.xml.soap", "javax.xml.soap:javax.xml.soap-api"},
    {"javax.xml.ws", "javax.xml.ws:jaxws-api"},
    {"org.omg", "org.glassfish.corba:glassfish-corba-omgapi"},
}};

}  // namespace

const std::set<std::string>& MissingLibraries::packagesOfJdk() {
  if (!ofJdk_.empty()) return ofJdk_;
  Loaders& loaders = mutator_.world().get<Loaders>();
  const Jimage* image = loaders.modules().image();
  const SafeRegion safe(mutator_);
  if (image != nullptr) {
    for (const Jimage::Entry& file : image->list()) addPackagesOf(file.path, ofJdk_);
  } else if (const SearchPath* library = loaders.classLibraryPath()) {
    for (const PathElementPtr& element : library->elements()) {
      for (const std::string& file : library->list(*element).value_or(std::vector<std::string>()))
        addPackagesOf(file, ofJdk_);
    }
  }
  return ofJdk_;
}

const std::set<std::string>& MissingLibraries::packagesSeenBy(Loader& loader) {
  const auto [entry, isNew] = packages_.try_emplace(&loader);
  if (!isNew) return entry->second;
  entry->second = packagesOfJdk();
  for (Loader* owner : loadersReachedBy(mutator_, loader)) {
    for (const OwnPath& path : inventory_.contentsOf(mutator_, *owner).paths()) {
      const SafeRegion safe(mutator_);
      for (const PathElementPtr& element : path.files->elements()) {
        for (const std::string& name : path.classesIn(*element).value_or(std::vector<std::string>())) {
          addPackagesOf(name, entry->second);
        }
      }
    }
  }
  return entry->second;
}

std::string MissingLibraries::rootOf(Loader& loader, const std::string& className) {
  for (std::size_t dot = className.find('.'); dot != std::string::npos; dot = className.find('.', dot + 1)) {
    std::string root = className.substr(0, dot);
    const bool isOwnPackage = dot == className.rfind('.');
    if ((isOwnPackage || !isSharedRoot(root)) && !packagesSeenBy(loader).contains(root)) return root;
  }
  return {};
}

std::string_view artifactForFormerJdkClass(std::string_view className) {
  // Of javax.annotation, the JDK had only these. The rest, such as Nullable, is JSR 305's.
  constexpr std::string_view kAnnotations = " Generated PostConstruct PreDestroy Resource Resources ";
  for (const auto& [package, artifact] : kFormerJdkPackages) {
    if (!className.starts_with(concat(package, '.'))) continue;
    const std::string_view rest = className.substr(package.size() + 1);
    const bool isOther =
        package == "javax.annotation" && kAnnotations.find(concat(' ', rest, ' ')) == kAnnotations.npos;
    return isOther ? "" : artifact;
  }
  return {};
}

}  // namespace classload::vm
