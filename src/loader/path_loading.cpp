#include "loader/path_loading.hpp"

#include <typeinfo>

#include "classfile/modified_utf8.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"
#include "loader/loaders.hpp"
#include "loader/package_rules.hpp"
#include "loader/tables.hpp"
#include "source/source_label.hpp"

namespace classload::vm {
namespace {

const ClassOrigin& originFor(Loader& loader, const FoundFile& found, bool isClassLibrary) {
  LoaderTables& tables = tablesOf(loader);
  const std::lock_guard guard(tables.mutex);
  const ClassOrigin*& origin = tables.origins[{found.element.get(), found.signers.identity()}];
  if (origin == nullptr) {
    origin = &loader.space().arena().make<ClassOrigin>(ClassOrigin{.location = found.element->location,
                                                                   .url = found.element->url,
                                                                   .element = found.element,
                                                                   .isClassLibrary = isClassLibrary,
                                                                   .signers = found.signers,
                                                                   .manifest = found.element->manifest});
  }
  return *origin;
}

std::optional<FoundFile> readClassFile(Mutator& mutator, const SearchPath& path, std::string_view name) {
  const SafeRegion safe(mutator);
  try {
    return path.find(modifiedToUtf8(name) + ".class");
  } catch (const ClassFormatError& error) {
    rethrowBlaming(error, name);
  } catch (const SecurityException& error) {
    rethrowBlaming(error, name);
  } catch (const SourceError& error) {
    if (typeid(error) != typeid(SourceError)) throw;  // the host must be able to catch its own type
    throw UnreadableClassFile(error, name);
  }
}

RuntimeClass* findAndDefine(Mutator& mutator, Loader& loader, const SearchPath& path, std::string_view name,
                            bool isClassLibrary) {
  std::optional<FoundFile> found = readClassFile(mutator, path, name);
  if (!found) return nullptr;

  Package& package = packageIn(loader, packageOf(name));
  // The JDK checks the signatures of a module's jar, but gives its classes no signers.
  if (!found->signers.empty() && moduleOf(package).isNamed()) found->signers = {};
  const ClassOrigin* origin = package.firstOrigin.load(std::memory_order_acquire);
  if (origin == nullptr || origin->element != found->element ||
      origin->signers.identity() != found->signers.identity()) {
    origin = &originFor(loader, *found, isClassLibrary);
    joinPackage(loader, name, *origin);
  }
  if (found->deflated.empty()) found->bytes = SourceLabel::strip(std::move(found->bytes));
  return &defineFoundClass(mutator, loader, name, {std::move(found->bytes), std::move(found->deflated), found->crc},
                           *origin);
}

}  // namespace

SearchPath::Options searchOptionsFor(World& world, const Loader& loader) {
  const std::optional<JdkHome>& jdk = world.get<Loaders>().settings().jdk;
  SearchPath::Options options;
  if (jdk) options.release = jdk->feature;
  options.followManifests = !loader.isBootstrap();
  options.jars = world.get<Loaders>().settings().jars;
  options.onSkipped = [&events = world.events, name = loader.name(), id = loader.id()](const PathElement& element) {
    events.publish({EventKind::LocationSkipped, {}, name, id, element.location, element.skipReason});
  };
  // An open jar takes a descriptor or a mapping, and its index, until its loader is unloaded.
  constexpr std::size_t kPressurePerArchive = std::size_t{64} << 10;
  if (!loader.isBuiltIn()) {
    options.onArchiveOpened = [&heap = world.get<Heap>()] { heap.addLoaderPressure(kPressurePerArchive); };
  }
  return options;
}

RuntimeClass* defineFromPath(Mutator& mutator, Loader& loader, const SearchPath& path, std::string_view name) {
  return findAndDefine(mutator, loader, path, name, false);
}

RuntimeClass* defineFromClassLibrary(Mutator& mutator, Loader& bootstrap, const SearchPath& path,
                                     std::string_view name) {
  return findAndDefine(mutator, bootstrap, path, name, true);
}

std::vector<FoundResource> findResourcesOnPath(Mutator& mutator, const SearchPath& path, std::string_view resource,
                                               bool firstOnly) {
  const auto locate = [&](std::size_t most) {
    const SafeRegion safe(mutator);
    return path.locate(resource, most);
  };
  const auto isWithheld = [&](const FoundFile& found) {
    const auto& mayHave = mutator.world().get<Loaders>().settings().mayHaveResource;
    return found.element->origin == PathElement::Origin::Manifest && !found.element->isArchive && mutator.hasFrames() &&
           mayHave && !mayHave(mutator, path, found);
  };
  std::vector<FoundResource> resources;
  std::vector<FoundFile> copies = locate(firstOnly ? 1 : SIZE_MAX);
  for (std::size_t index = 0; index < copies.size(); ++index) {
    if (FoundFile& found = copies[index]; !isWithheld(found)) {
      resources.push_back({found.bytes, found.element->location, found.javaCanOpen ? found.url() : std::string(),
                           std::move(found.open), found.isReadWhole,
                           resource.ends_with(".class") ? found.element : nullptr, found.signers});
    } else if (firstOnly) {
      copies = locate(index + 2);
    }
  }
  const SafeRegion safe(mutator);  // a copy may hold the host's memory
  copies.clear();
  return resources;
}

std::unique_ptr<FileStream> openResource(Mutator& mutator, const FoundResource& found) {
  const SafeRegion safe(mutator);
  std::unique_ptr<FileStream> file = found.open ? found.open() : nullptr;
  return file ? std::move(file) : streamOfBytes(found.bytes);
}

Bytes readResource(Mutator& mutator, const FoundResource& found) {
  const std::unique_ptr<FileStream> file = openResource(mutator, found);
  const SafeRegion safe(mutator);
  Bytes content = file->readAll();
  if (!found.element) return content;
  const PathElement& element = *found.element;
  const CodeSource source{.location = element.location,
                          .url = element.url,
                          .manifest = element.manifest ? element.manifest->content() : Bytes()};
  // A signed jar's entry that has only now been read has its signers in its label.
  const SourceLabel* label = found.isReadWhole ? SourceLabel::of(content) : nullptr;
  return SourceLabel::attach(content, std::make_shared<CodeSource>(source),
                             label != nullptr ? label->signers : found.signers);
}

std::string describeMissOnPath(Mutator& mutator, const SearchPath& path) {
  const SafeRegion safe(mutator);
  if (path.closed()) return "closed";
  std::string searched;
  std::string skipped;
  for (const PathElementPtr& element : path.reachedElements()) {
    if (element->skipped()) {
      skipped += concat("; skipped ", element->location, " (", element->skipReason, ')');
    } else {
      searched.append(searched.empty() ? "not in " : ", not in ").append(element->location);
    }
  }
  return (searched.empty() ? "nothing to search" : searched) + skipped;
}

}  // namespace classload::vm
