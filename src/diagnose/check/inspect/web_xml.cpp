#include "diagnose/check/inspect/web_xml.hpp"

#include <classload/sources.hpp>

#include <algorithm>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "base/ascii.hpp"
#include "base/paths.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/names.hpp"
#include "containers/tomcat/xml.hpp"
#include "diagnose/check/inspect/declarations.hpp"
#include "diagnose/check/inspect/services.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kWebXml = "WEB-INF/web.xml";
constexpr std::string_view kWebFragment = "META-INF/web-fragment.xml";

struct WebComponent {
  /// "servlet", "filter" or "listener".
  std::string role;
  std::string className;
  Use use;
  /// Whether the container searches its fields and methods for annotations.
  bool isSearched;
};

struct WebDescriptors {
  std::vector<WebComponent> components;
  /// The files that cannot be read, each with the reason.
  std::vector<std::pair<Use, std::string>> unreadable;
};

/// Without the prefix of its namespace.
std::string_view localNameOf(const XmlElement& element) {
  return std::string_view(element.name).substr(element.name.find(':') + 1);
}

const XmlElement* childOf(const XmlElement& parent, std::string_view name) {
  const auto found = std::ranges::find(parent.children, name, localNameOf);
  return found != parent.children.end() ? &*found : nullptr;
}

std::string textOf(const XmlElement& parent, std::string_view name) {
  const XmlElement* child = childOf(parent, name);
  return child != nullptr ? std::string(trimmed(child->text)) : "";
}

/// "app.war!/" for "app.war!/WEB-INF/lib/a.jar". Nullopt for a location that is no part of a web application.
std::optional<std::string> applicationRootOf(std::string_view location) {
  const std::size_t folder = location.rfind("WEB-INF/");
  if (folder == std::string_view::npos || (folder != 0 && location[folder - 1] != '/')) return std::nullopt;
  return std::string(location.substr(0, folder));
}

/// Reads the descriptors of one application. Use it in a SafeRegion.
class WebDescriptorReader {
 public:
  WebDescriptorReader(std::string root, WebDescriptors& found) : root_(std::move(root)), found_(found) {}

  void read(const Loader& loader, const OwnPath& path) {
    const bool isArchive = root_.ends_with("!/");
    const std::string file = root_.empty() ? "." : root_.substr(0, root_.size() - (isArchive ? 2 : 1));
    if (!pathExists(file)) return;
    std::vector<PathElementPtr> parts = path.files->elements();
    std::erase_if(parts, [&](const PathElementPtr& it) { return applicationRootOf(it->location) != root_; });
    // The descriptor is the application's own, as its classes are.
    const auto isLibrary = [&](const PathElementPtr& it) { return it->location.starts_with(root_ + "WEB-INF/lib/"); };
    const auto classes = std::ranges::find_if_not(parts, isLibrary);
    const Place place = classes != parts.end() ? placeOf(loader, path, **classes) : Place{file, 0, loader.name()};

    const Use use{.className = std::string(kWebXml), .place = place};
    const XmlElement application =
        parse(use, [&] { return isArchive ? JarSource(file).read(kWebXml) : DirectorySource(file).read(kWebXml); });
    isComplete_ = application.attribute("metadata-complete") == "true";
    addComponents(application, use);
    if (isComplete_) return;
    for (const PathElementPtr& part : parts) {
      if (!isLibrary(part)) continue;
      const Use inLibrary{.className = std::string(kWebFragment), .place = placeOf(loader, path, *part)};
      const XmlElement fragment = parse(inLibrary, [&] {
        const std::optional<FoundFile> content = path.files->read(*part, kWebFragment);
        return content ? std::optional(content->bytes) : std::nullopt;
      });
      if (takesIn(application, fragment)) addComponents(fragment, inLibrary);
    }
  }

 private:
  /// An empty element if there is no such file, or it cannot be read.
  XmlElement parse(const Use& use, FunctionRef<std::optional<Bytes>()> read) {
    try {
      if (const std::optional<Bytes> content = read()) return parseXml(content->text(), use.className, false);
    } catch (const Error& error) {
      found_.unreadable.emplace_back(use, error.what());
    }
    return {};
  }

  /// An absolute ordering without <others/> leaves out the fragments that it does not name.
  static bool takesIn(const XmlElement& application, const XmlElement& fragment) {
    const XmlElement* ordering = childOf(application, "absolute-ordering");
    return ordering == nullptr || std::ranges::any_of(ordering->children, [&](const XmlElement& entry) {
             return localNameOf(entry) == "others" || trimmed(entry.text) == textOf(fragment, "name");
           });
  }

  void addComponents(const XmlElement& descriptor, const Use& use) {
    for (const XmlElement& element : descriptor.children) {
      const std::string role(localNameOf(element));
      if (role != "servlet" && role != "filter" && role != "listener") continue;
      std::string className = textOf(element, role + "-class");
      // A property's value is known only to the container.
      if (className.empty() || className.find("${") != std::string::npos) continue;
      // The application's own declaration of a name overrides a fragment's.
      if (role != "listener" && !names_.emplace(role, textOf(element, role + "-name")).second) continue;
      if (textOf(element, "enabled") != "false")
        found_.components.push_back({role, std::move(className), use, !isComplete_});
    }
  }

  std::string root_;
  WebDescriptors& found_;
  std::set<std::pair<std::string, std::string>> names_;
  bool isComplete_ = false;
};

WebDescriptors webDescriptorsOf(Mutator& mutator, Inventory& inventory, Loader& loader) {
  const SearchPath* files = inventory.contentsOf(mutator, loader).classPath();
  if (files == nullptr) return {};
  // Only these tell of an unpacked application that has neither classes nor libraries.
  std::vector<std::string> locations;
  if (loader.kind() == LoaderKind::Host) locations = Access::stateOf(*handleOf(mutator, loader)).unorderedFolders;
  const SafeRegion safe(mutator);
  for (const PathElementPtr& element : files->elements()) {
    if (!element->skipped()) locations.push_back(element->location);
  }
  WebDescriptors found;
  std::set<std::string> roots;
  for (const std::string& location : locations) {
    const std::optional<std::string> root = applicationRootOf(location);
    if (root && roots.insert(*root).second) WebDescriptorReader(*root, found).read(loader, {files});
  }
  return found;
}

/// The interfaces of which a component must implement one. They are the container's, of whichever generation of the
/// API it has. If only the application has the API, they are that copy's.
std::vector<const RuntimeClass*> interfacesFor(const Inspector& inspector, std::string_view role) {
  std::vector<std::string_view> names{role == "servlet" ? "Servlet" : "Filter"};
  if (role == "listener") {
    names = {"ServletContextListener",           "ServletContextAttributeListener", "ServletRequestListener",
             "ServletRequestAttributeListener",  "http/HttpSessionListener",        "http/HttpSessionIdListener",
             "http/HttpSessionAttributeListener"};
  }
  std::vector<const RuntimeClass*> types;
  for (const std::string_view package : {"jakarta/servlet/", "javax/servlet/"}) {
    for (const std::string_view name : names) {
      if (const RuntimeClass* type = inspector.load(concat(package, name)).type) types.push_back(type);
    }
  }
  const auto isBundled = [](const RuntimeClass* type) { return applicationRootOf(type->origin->location).has_value(); };
  if (!std::ranges::all_of(types, isBundled)) std::erase_if(types, isBundled);
  return types;
}

void inspectComponent(const Inspector& inspector, const WebComponent& component) {
  const auto refuse = [&](std::string javaType, std::string_view why) -> Problem& {
    return inspector.add(FindingKind::BrokenService, std::move(javaType),
                         concat("it is named as a ", component.role, ", but ", why), component.className,
                         component.use);
  };
  const std::string name = internalName(component.className);
  if (!isValidClassName(name) || name.starts_with('[')) {
    refuse("java.lang.ClassNotFoundException", "it is no legal name of a class");
    return;
  }
  const auto [type, failure] = inspector.load(name);
  if (failure != nullptr) {
    inspector.addUnloadable(name, *failure, component.use, "java.lang.ClassNotFoundException");
    return;
  }
  if (const std::string_view why = whyNotInstantiable(*type); !why.empty()) {
    const RuntimeMethod* constructor = type->findMethod("<init>", "()V");
    refuse(constructor == nullptr || !constructor->flags().isPublic() ? "java.lang.NoSuchMethodException"
           : type->flags.isPublic()                                   ? "java.lang.InstantiationException"
                                                                      : "java.lang.IllegalAccessException",
           why);
    return;
  }
  const std::vector<const RuntimeClass*> wanted = interfacesFor(inspector, component.role);
  const RuntimeClass& given = *type;
  if (!wanted.empty() && std::ranges::none_of(wanted, [&](const RuntimeClass* it) { return given.isSubtypeOf(*it); })) {
    // Tomcat makes such a listener, and then never calls it.
    const bool isListener = component.role == "listener";
    refuse("java.lang.ClassCastException", concat("it does not implement ", wanted.front()->binaryName(),
                                                  isListener ? " or another listener interface" : ""))
        .isReflective = isListener;
  }
  requireTypesOf(inspector, given, Members::PublicConstructors, component.use, "the container");
  if (!component.isSearched) return;
  for (const RuntimeClass* owner : given.lineage) {
    for (const Members members : {Members::Fields, Members::Methods})
      requireTypesOf(inspector, *owner, members, component.use, "the container");
  }
}

}  // namespace

std::vector<std::string> classesNamedInWebXml(Mutator& mutator, Inventory& inventory, Loader& loader) {
  std::vector<std::string> names;
  for (WebComponent& component : webDescriptorsOf(mutator, inventory, loader).components) {
    names.push_back(std::move(component.className));
  }
  return names;
}

void inspectWebXml(const Inspector& inspector, Inventory& inventory) {
  const WebDescriptors found = webDescriptorsOf(inspector.mutator, inventory, inspector.loader);
  for (const WebComponent& component : found.components) inspectComponent(inspector, component);
  for (const auto& [use, reason] : found.unreadable) {
    // A container may read what is refused here, such as a file that takes in another.
    inspector.add(FindingKind::BrokenService, "org.xml.sax.SAXException", reason, use.className, use).isReflective =
        true;
  }
}

}  // namespace classload::vm
