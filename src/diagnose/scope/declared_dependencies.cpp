#include "diagnose/scope/declared_dependencies.hpp"

#include "base/ascii.hpp"
#include "classfile/module_info.hpp"
#include "containers/tomcat/xml.hpp"

namespace classload::vm {
namespace {

/// Splits an OSGi header at each `separator` that is not within quotes.
std::vector<std::string_view> splitUnquoted(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  bool isQuoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] == '"') isQuoted = !isQuoted;
    if (at < text.size() && (isQuoted || text[at] != separator)) continue;
    parts.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  return parts;
}

bool saysOptional(std::string_view parameter) {
  const std::size_t sign = parameter.find(":=");
  return sign != std::string_view::npos && trimmed(parameter.substr(0, sign)) == "resolution" &&
         trimmed(parameter.substr(sign + 2), " \"") == "optional";
}

bool isWithin(std::string_view package, std::string_view root) {
  return package.starts_with(root) && (package.size() == root.size() || package[root.size()] == '.');
}

/// A JDK may once have had it, and then no jar had a reason to declare it.
bool mayBeOfJdk(std::string_view package) {
  constexpr std::array kRoots{"java", "javax", "jdk", "sun", "com.sun", "org.omg", "org.w3c"};
  return std::ranges::any_of(kRoots, [&](std::string_view root) { return isWithin(package, root); });
}

/// The words of a name that tell one library from another.
std::vector<std::string> tellingWordsOf(std::string name) {
  constexpr std::array kCommon{"org", "com",  "net",    "io",      "java", "javax",   "jakarta", "apache",   "github",
                               "api", "core", "google", "eclipse", "sun",  "commons", "jboss",   "codehaus", ""};
  for (char& letter : name) letter = lowerAscii(letter);
  std::vector<std::string> words;
  for (std::string_view word : splitAtAny(name, ".-_")) {
    word = word.substr(0, word.find_last_not_of("0123456789") + 1);
    if (std::ranges::count(kCommon, word) == 0 && std::ranges::count(words, word) == 0) words.emplace_back(word);
  }
  return words;
}

std::size_t countShared(const std::vector<std::string>& words, const std::vector<std::string>& others) {
  return std::ranges::count_if(words, [&](const std::string& word) { return std::ranges::count(others, word) != 0; });
}

/// A POM by itself: its parent is not in the jar.
class Pom {
 public:
  explicit Pom(const Bytes& content) : project_(parseXml(content.text(), "pom.xml", false)) {}

  std::string group() const { return property("project.groupId"); }
  std::vector<const XmlElement*> dependencies() const { return dependenciesIn(project_); }

  /// A field of a dependency, or else of its entry in dependencyManagement. Empty if it needs the parent.
  std::string valueOf(const XmlElement& dependency, std::string_view field) const {
    std::string value = dependency.textOf(field);
    for (const XmlElement* management : project_.childrenNamed("dependencyManagement")) {
      for (const XmlElement* managed : dependenciesIn(*management)) {
        if (value.empty() && managed->textOf("artifactId") == dependency.textOf("artifactId")) {
          value = managed->textOf(field);
        }
      }
    }
    return expanded(std::move(value));
  }

 private:
  static std::vector<const XmlElement*> dependenciesIn(const XmlElement& parent) {
    const std::vector<const XmlElement*> lists = parent.childrenNamed("dependencies");
    return lists.empty() ? lists : lists.front()->childrenNamed("dependency");
  }

  std::string property(std::string_view name) const {
    const bool isOfProject = name.starts_with("project.");
    if (isOfProject) name.remove_prefix(name.rfind('.') + 1);
    if (std::string own = isOfProject ? project_.textOf(name) : ""; !own.empty()) return own;
    const std::vector<const XmlElement*> holders = project_.childrenNamed(isOfProject ? "parent" : "properties");
    return holders.empty() ? "" : holders.front()->textOf(name);
  }

  std::string expanded(std::string text) const {
    constexpr int kMostReplacements = 8;  // properties may refer to each other in a circle
    for (int count = 0; count < kMostReplacements; ++count) {
      const std::size_t start = text.find("${");
      const std::size_t end = text.find('}', start);
      if (end == std::string::npos) return text;
      text.replace(start, end + 1 - start, property(std::string_view(text).substr(start + 2, end - start - 2)));
    }
    return {};
  }

  XmlElement project_;
};

}  // namespace

DeclaredDependencies::DeclaredDependencies(Mutator& mutator, PathCatalog& catalog, const CatalogEntry& jar) {
  if (jar.element->manifest) addImports(*jar.element->manifest);
  std::string lastFolder;
  for (const std::string& file : jar.files(mutator)) {
    if (file.ends_with(".class") && packageOf(file) != lastFolder) {
      lastFolder = packageOf(file);
      packages_.insert(dotted(lastFolder));
    }
    const bool isPom = file.starts_with("META-INF/maven/") && file.ends_with("/pom.xml");
    if (!isPom && file != "module-info.class") continue;
    const std::optional<Bytes> content = jar.read(mutator, file);
    if (!content) continue;
    try {
      isPom ? addPom(mutator, catalog, *content) : addModuleInfo(mutator, catalog, *content);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): then nothing is optional, which is the safe side
    }
  }
}

void DeclaredDependencies::addPom(Mutator& mutator, PathCatalog& catalog, const Bytes& content) {
  const Pom pom(content);
  presentGroups_.insert(pom.group());
  for (const XmlElement* each : pom.dependencies()) {
    const std::string scope = pom.valueOf(*each, "scope");
    const std::string name = pom.valueOf(*each, "artifactId");
    if (scope == "test" || name.empty()) continue;
    if (catalog.hasArtifact(mutator, name)) {
      presentGroups_.insert(pom.valueOf(*each, "groupId"));
      continue;
    }
    const Necessity byScope = scope == "provided" || scope == "system" ? Necessity::Provided : Necessity::Required;
    artifacts_.push_back({pom.valueOf(*each, "groupId"), name, pom.valueOf(*each, "version"),
                          pom.valueOf(*each, "optional") == "true" ? Necessity::Optional : byScope});
  }
}

void DeclaredDependencies::addModuleInfo(Mutator& mutator, PathCatalog& catalog, const Bytes& moduleInfo) {
  for (const ModuleRequires& required : ModuleInfo(moduleInfo).requiredModules()) {
    const std::string name(required.module);
    const bool isOfJdk = name.starts_with("java.") || name.starts_with("jdk.");
    const bool isThere = catalog.hasArtifact(mutator, name) || catalog.hasPackageOf(mutator, name + ".Any");
    if (isThere || (isOfJdk && !required.isStatic)) continue;
    modules_.push_back({"", name, "", required.isStatic ? Necessity::Optional : Necessity::Required});
  }
}

void DeclaredDependencies::addImports(const Manifest& manifest) {
  const auto isParameter = [](std::string_view part) { return part.find('=') != std::string_view::npos; };
  for (const std::string_view clause : splitUnquoted(manifest.main().get("Import-Package").value_or(""), ',')) {
    const std::vector<std::string_view> parts = splitUnquoted(clause, ';');
    const Necessity necessity = std::ranges::any_of(parts, saysOptional) ? Necessity::Optional : Necessity::Required;
    for (const std::string_view part : parts) {
      if (!part.empty() && !isParameter(part)) imports_.emplace(trimmed(part, "\""), necessity);
    }
  }
  for (const std::string_view clause : splitUnquoted(manifest.main().get("DynamicImport-Package").value_or(""), ',')) {
    for (const std::string_view part : splitUnquoted(clause, ';')) {
      if (!part.empty() && !isParameter(part)) dynamicImports_.emplace_back(trimmed(part, "\""));
    }
  }
}

// No declaration lists an artifact's packages, but their names nearly always share words with its own.
const DeclaredDependencies::Dependency* DeclaredDependencies::likeliest(const std::vector<Dependency>& dependencies,
                                                                        const std::string& package) {
  const std::vector<std::string> words = tellingWordsOf(package);
  const Dependency* best = nullptr;
  std::size_t bestScore = 0;
  for (const Dependency& each : dependencies) {
    const std::string& root = each.group.empty() ? each.name : each.group;
    const std::vector<std::string> ofGroup = tellingWordsOf(each.group);
    const std::vector<std::string> ofName = tellingWordsOf(each.name);
    const bool isInRoot = isWithin(package, root) && !tellingWordsOf(root).empty();
    const bool hasGroup = !ofGroup.empty() && countShared(ofGroup, words) == ofGroup.size();
    const bool hasName = !ofName.empty() && countShared(ofName, words) == ofName.size();
    if (!isInRoot && !hasGroup && !hasName && (words.empty() || std::ranges::count(ofName, words.front()) == 0))
      continue;
    const std::size_t score =
        (isInRoot ? 2 : 0) + (hasName ? 1 : 0) + countShared(tellingWordsOf(concat(each.group, '.', each.name)), words);
    if (best == nullptr || score > bestScore || (score == bestScore && each.necessity < best->necessity)) {
      best = &each;
      bestScore = score;
    }
  }
  return best;
}

bool DeclaredDependencies::isRelocated(const Dependency& artifact, const std::string& package) const {
  const bool isDotted = artifact.group.find('.') != std::string::npos;
  if (isDotted && package.find('.' + artifact.group) != std::string::npos) return true;
  // A package's first telling word names its owner, as in org.sparkproject.jetty.
  const std::vector<std::string> words = tellingWordsOf(package);
  const std::size_t at = words.empty() ? std::string::npos : package.find(words.front());
  if (at == std::string::npos) return false;
  const std::string owner = package.substr(0, package.find('.', at));
  return std::ranges::count(tellingWordsOf(concat(artifact.group, '.', artifact.name)), words.front()) == 0 &&
         std::ranges::any_of(packages_, [&](const std::string& own) { return isWithin(own, owner); });
}

// In a family of artifacts, such as org.apache.hadoop, the group alone does not tell which member has a package.
bool DeclaredDependencies::isSurelyIn(const Dependency& artifact, const std::string& package) const {
  if (isRelocated(artifact, package)) return false;
  if (!presentGroups_.contains(artifact.group)) return true;
  const std::vector<std::string> ofGroup = tellingWordsOf(artifact.group);
  std::vector<std::string> own = tellingWordsOf(artifact.name);
  std::erase_if(own, [&](const std::string& word) { return std::ranges::count(ofGroup, word) != 0; });
  return countShared(own, tellingWordsOf(package)) == own.size();
}

/// The class comes from one of the absent dependencies, so it is needed no more than the most needed of them.
Necessity DeclaredDependencies::byElimination(const std::vector<Dependency>& dependencies) {
  if (dependencies.empty()) return Necessity::Required;
  return std::ranges::min_element(dependencies, {}, &Dependency::necessity)->necessity;
}

DeclaredDependencies::Answer DeclaredDependencies::about(const std::string& className) const {
  const std::string package = dotted(packageOf(slashed(className)));
  const Dependency* artifact = likeliest(artifacts_, package);
  const Dependency* module = likeliest(modules_, package);
  const auto import = imports_.find(package);
  Answer answer;
  if (artifact != nullptr) answer.necessity = artifact->necessity;
  if (artifact != nullptr && isSurelyIn(*artifact, package)) {
    answer.artifact =
        concat(artifact->group, ':', artifact->name, artifact->version.empty() ? "" : ":", artifact->version);
  }
  if (module != nullptr) answer.necessity = std::max(answer.necessity, module->necessity);
  if (import != imports_.end()) answer.necessity = std::max(answer.necessity, import->second);
  if (artifact != nullptr || module != nullptr || import != imports_.end()) return answer;

  const bool isDynamic = std::ranges::any_of(dynamicImports_, [&](std::string_view pattern) {
    if (pattern == "*") return !mayBeOfJdk(package);
    return pattern.ends_with(".*") ? isWithin(package, pattern.substr(0, pattern.size() - 2)) : package == pattern;
  });
  if (isDynamic) return {Necessity::Optional};
  if (mayBeOfJdk(package)) return {};
  return {std::max(byElimination(artifacts_), byElimination(modules_))};
}

}  // namespace classload::vm
