#include "diagnose/check/inspect/services.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/java_identifier.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/inspect/declarations.hpp"
#include "loader/error_facts.hpp"
#include "loader/modules.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kServicesFolder = "META-INF/services/";

/// A line of a provider-configuration file without its comment, trimmed as by String.trim().
std::string_view providerNameIn(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const auto isBlank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  while (!line.empty() && isBlank(line.front())) line.remove_prefix(1);
  while (!line.empty() && isBlank(line.back())) line.remove_suffix(1);
  return line;
}

bool isLegalProviderName(std::string_view name) {
  const std::u16string letters = utf8ToUtf16(name);
  const auto isSurrogate = [](char16_t letter) { return letter >= 0xD800 && letter < 0xE000; };
  return (isIdentifierStart(letters.front()) || isSurrogate(letters.front())) &&
         std::ranges::all_of(letters, [&](char16_t letter) {
           return letter == '.' || isIdentifierPart(letter) || isSurrogate(letter);
         });
}

/// Whether a constructor has parameters, and annotations that may tell a framework how to fill them.
bool hasInjectedConstructor(const RuntimeClass& type) {
  const ClassFile& file = type.file.keepWhole();
  return std::ranges::any_of(type.methods, [&](const RuntimeMethod& method) {
    const std::uint32_t table = method.info->attributesAt;
    return method.isConstructor() && method.argumentSlots() > 1 &&
           (file.attribute(table, "RuntimeVisibleParameterAnnotations") ||
            (file.attribute(table, "RuntimeVisibleAnnotations") && !file.attribute(table, "Deprecated")));
  });
}

/// Looks at the providers that one file names for one service.
class ProviderScan {
 public:
  ProviderScan(const Inspector& inspector, const RuntimeClass& service, Use use)
      : inspector_(inspector), service_(service), use_(std::move(use)), first_(inspector.problems.size()) {}

  void scanFile(std::string_view text) {
    for (const std::string_view line : splitAtAny(text, "\r\n")) {
      const std::string_view name = providerNameIn(line);
      if (name.empty()) continue;
      if (!isLegalProviderName(name)) {
        // ServiceLoader gives up on the whole file.
        refuse(printable(utf8ToModified(name.substr(0, 200))), "it is no legal name of a class");
        break;
      }
      const RuntimeClass* provider = load(internalName(name));
      // ServiceLoader takes a class of a named module only from that module's declaration.
      if (provider != nullptr && !moduleOf(*provider).isNamed()) scanConstruction(*provider);
    }
    finish();
  }

  void scanDeclared(const Module& module, const ModuleProvides& provided) {
    for (const std::string_view name : provided.providers) {
      // findAbsentDeclaredClasses() reports one that is missing.
      const RuntimeClass* provider = inspector_.load(name).type;
      if (provider == nullptr || &moduleOf(*provider) != &module) continue;
      if (module.declaration()->isAutomatic || !provider->flags.isPublic() || !scanFactory(*provider))
        scanConstruction(*provider);
    }
    finish();
  }

 private:
  const RuntimeClass* load(std::string_view name) {
    const auto [type, failure] = inspector_.load(name);
    if (failure != nullptr && missingClassOf(*failure) == binaryName(name)) {
      refuse(binaryName(name), "no loader has it");
    } else if (failure != nullptr) {
      inspector_.addUnloadable(name, *failure, use_);
    }
    return type;
  }

  /// False if the class has no `provider` method.
  bool scanFactory(const RuntimeClass& provider) {
    requireTypesOf(inspector_, provider, Members::PublicMethods, use_, "ServiceLoader");
    const auto factory = std::ranges::find_if(provider.methods, [](const RuntimeMethod& method) {
      return method.name() == "provider" && method.flags().isPublic() && method.flags().isStatic() &&
             method.argumentSlots() == 0;
    });
    if (factory == provider.methods.end()) return false;
    const std::string_view result = returnType(factory->descriptor());
    const RuntimeClass* made = result[0] == 'L' ? inspector_.load(classNameOf(result)).type : nullptr;
    if (made != nullptr ? !made->isSubtypeOf(service_) : result[0] != 'L')
      refuse(provider.binaryName(), "what its provider() returns is no subtype of the service");
    return true;
  }

  void scanConstruction(const RuntimeClass& provider) {
    if (!provider.isSubtypeOf(service_)) return refuse(provider.binaryName(), "it is no subtype of the service");
    if (const std::string_view why = whyNotInstantiable(provider); !why.empty()) {
      refuse(provider.binaryName(), why);
      if (!hasInjectedConstructor(provider)) return;
      inspector_.problems.back().isReflective = true;
      inspector_.problems.back().notes.push_back(
          {"may pass", "a framework may read the file, and inject the arguments"});
      return;
    }
    requireTypesOf(inspector_, provider, Members::PublicConstructors, use_, "ServiceLoader");
  }

  void refuse(std::string provider, std::string_view why) {
    inspector_.add(FindingKind::BrokenService, "java.util.ServiceConfigurationError",
                   concat("it is named as a provider of ", service_.binaryName(), ", but ", why), std::move(provider),
                   use_);
  }

  void finish() {
    for (Problem& problem : std::span(inspector_.problems).subspan(first_)) problem.named = &service_;
  }

  const Inspector& inspector_;
  const RuntimeClass& service_;
  Use use_;
  std::size_t first_;
};

std::vector<std::pair<std::string, FoundFile>> serviceFilesOf(Mutator& mutator, const SearchPath& path) {
  const SafeRegion safe(mutator);
  std::vector<std::pair<std::string, FoundFile>> files;
  for (const PathElementPtr& element : path.elements()) {
    try {
      for (std::string& name : path.list(*element).value_or(std::vector<std::string>())) {
        if (!name.starts_with(kServicesFolder) || name.find('/', kServicesFolder.size()) != std::string::npos) continue;
        if (std::optional<FoundFile> file = path.read(*element, name))
          files.emplace_back(std::move(name), std::move(*file));
      }
    } catch (const JavaException&) {  // a jar that is refused fails where its classes are loaded
    } catch (const SourceError&) {    // and so does one that cannot be read
    }
  }
  return files;
}

}  // namespace

void inspectServices(const Inspector& inspector, const LoaderContents& contents) {
  for (const OwnPath& path : contents.paths()) {
    if (path.module != nullptr) continue;
    for (const auto& [name, file] : serviceFilesOf(inspector.mutator, *path.files)) {
      const std::string serviceName = internalName(std::string_view(name).substr(kServicesFolder.size()));
      const RuntimeClass* service = isValidClassName(serviceName) ? inspector.load(serviceName).type : nullptr;
      if (service == nullptr) continue;
      const Use use{.className = name, .place = placeOf(inspector.loader, path, *file.element)};
      ProviderScan(inspector, *service, use).scanFile(file.bytes.text());
    }
  }
  for (const Module* module : namedModulesOf(inspector.loader)) {
    if (module->isSystem()) continue;
    const Place place = placeOf(inspector.loader, {module->contents(), module}, *module->resolved()->found->element);
    for (const ModuleProvides& provided : module->declaration()->provides) {
      if (const RuntimeClass* service = inspector.load(provided.service).type)
        ProviderScan(inspector, *service, {.className = "module-info", .place = place}).scanDeclared(*module, provided);
    }
  }
}

std::string_view whyNotInstantiable(const RuntimeClass& type) {
  if (type.flags.has(acc::kAbstract | acc::kInterface)) return "it is abstract";
  if (!type.flags.isPublic()) return "it is not public";
  const RuntimeMethod* constructor = type.findMethod("<init>", "()V");
  const bool isUsable = constructor != nullptr && constructor->flags().isPublic();
  return isUsable ? "" : "it has no public constructor without parameters";
}

}  // namespace classload::vm
