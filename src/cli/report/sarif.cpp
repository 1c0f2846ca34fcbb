#include "cli/report/sarif.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/report/source_files.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kHexDigits = "0123456789ABCDEF";

struct RuleText {
  std::string_view meaning;
  std::string_view help;
};

RuleText ruleTextOf(FindingKind kind) {
  using enum FindingKind;
  switch (kind) {
    case MissingClass:
      return {"A class is missing", "Add the jar that has the class, or remove the code that needs it."};
    case MissingMember:
      return {"A method or a field is missing", "Use the version of the library that the code was compiled against."};
    case IllegalAccess:
      return {"A class or a member is not accessible", "Use a public API, or have the module export the package."};
    case IncompatibleChange:
      return {"A declaration has changed", "Compile the code against the version of the library that it runs with."};
    case UnimplementedMethod:
      return {"A class lacks a method of its supertype",
              "Use versions of the class and its supertype that fit together."};
    case ConstraintViolation:
      return {"Two loaders disagree on a class", "Keep one copy of the class, in a loader that both can see."};
    case UnsupportedVersion: return {"A class is too new for the JDK", "Use a newer JDK, or compile with --release."};
    case BrokenClass:
      return {"A class cannot be loaded or linked", "Rebuild or replace it; the message has the reason."};
    case FailedInitializer: return {"A static initializer fails", "Mend the first cause, which the message names."};
    case InitializerCycle:
      return {"Static initializers need each other", "Break the cycle, since two threads could deadlock in it."};
    case DuplicateClass: return {"Two copies of a class differ", "Keep one version of the library on the class path."};
    case MixedPackage: return {"A package mixes two versions", "Keep one version of the library on the class path."};
    case DeadEntry: return {"An element of a path is missing or will not open", "Add the file, or remove the entry."};
    case UnusedModule: return {"A module is not used", "Remove it, or resolve it with --add-modules."};
    case Unsupported:
      return {"Code uses a part of the JDK that classload cannot run", "Keep off that path, or use java."};
    case NeedsComponent: return {"Code needs a component of classload", "Link the component, and turn it on."};
    case NeedsPermission: return {"Code may need a permission", "Grant the permission if the code takes that path."};
    case DuplicateResource: return {"Two copies of a resource differ", "Keep one copy, or put the right one first."};
    case SplitPackage: return {"A package is split over several jars", "Give each jar packages of its own."};
    case StaleBaseline: return {"A line of the baseline has no effect", "Remove the line, or write the baseline anew."};
    case UnusedPattern: return {"A pattern matches nothing", "Correct the pattern, or remove it."};
    case BrokenService:
      return {"A service provider is missing or unfit", "Mend the provider, or remove its declaration."};
    case BrokenAnnotation:
      return {"An annotation cannot be read",
              "Compile the code against the version of the annotation that it runs with."};
    case ClosedMember: return {"Code reflects on a closed member of the JDK", "Use a public API, or pass --add-opens."};
    case RetiredMethod:
      return {"A method of the JDK now only throws", "Call its replacement, or stay on an older JDK."};
  }
  return {};
}

std::string_view levelOf(const Finding& finding) {
  return finding.isError() || severityOf(finding) == "warning" ? severityOf(finding) : "note";
}

Json messageOf(std::string_view text) { return Json::object({{"text", text}}); }

/// `path` is as pathInProject() gives it.
Json artifactAt(const std::string& path) {
  std::string uri;
  for (const char letter : path) {
    if (vm::isAsciiLetter(letter) || vm::isAsciiDigit(letter) || std::string_view("-._~/").find(letter) != uri.npos) {
      uri += letter;
    } else {
      uri += vm::concat('%', kHexDigits[letter >> 4 & 0xF], kHexDigits[letter & 0xF]);
    }
  }
  if (uri.starts_with('/')) return Json::object({{"uri", "file://" + uri}});
  return Json::object({{"uri", uri}, {"uriBaseId", "%SRCROOT%"}});
}

/// The file that holds a location. GitHub refuses addresses of servers, so a remote jar goes by its name.
std::string fileOf(const Place& place) {
  const std::string outer = place.location.substr(0, place.location.find("!/"));
  const bool isUrl = outer.find(":/") != std::string::npos;
  return pathInProject(isUrl ? outer.substr(outer.rfind('/') + 1) : outer);
}

/// "netty-codec" for "lib/netty-codec-4.2.7.Final.jar".
std::string withoutVersion(const std::string& location) {
  std::string name = location.substr(location.rfind('/') + 1);
  const auto version = std::adjacent_find(name.begin(), name.end(),
                                          [](char one, char next) { return one == '-' && vm::isAsciiDigit(next); });
  name.erase(version, name.end());
  return name;
}

/// FNV-1a. Code scanning stores it, so unlike hashText() it must never change.
std::string digestOf(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001B3;
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += kHexDigits[hash >> shift & 0xF];
  return digits;
}

/// The chain of a use, and the use itself.
std::vector<Caller> stepsTo(const Use& use) {
  std::vector<Caller> steps = use.chain;
  steps.push_back({use.className, use.methodName, use.fileName, use.line, use.place});
  return steps;
}

std::string qualifiedNameOf(const Caller& step) {
  return step.methodName.empty() ? step.className : vm::concat(step.className, '.', step.methodName);
}

class SarifRun {
 public:
  SarifRun(const CheckReport& report, const std::vector<std::string>& sourceRoots)
      : report_(report), sources_(sourceRoots) {
    for (const Finding& finding : report.findings) add(finding);
  }

  Json json() && {
    const Json driver{{"name", "classload"}, {"version", CLASSLOAD_VERSION}, {"rules", rules_}};
    return {{"tool", Json::object({{"driver", driver}})},
            {"results", std::move(results_)},
            {"properties",
             {{"classes", report_.verdicts.size()},
              {"accepted", report_.accepted},
              {"ignored", report_.ignored},
              {"optional", report_.optional},
              {"unchanged", report_.unchanged}}}};
  }

 private:
  std::string sourceOf(const Caller& step) const { return sources_.find(step.className, step.fileName, step.place); }

  /// GitHub wants a region even for a jar.
  static Json locationAt(const std::string& path, int line) {
    const Json region = Json::object({{"startLine", std::max(line, 1)}});
    return Json::object(
        {{"physicalLocation", Json::object({{"artifactLocation", artifactAt(path)}, {"region", region}})}});
  }

  Json locationOf(const Caller& step) const {
    const std::string source = sourceOf(step);
    Json location = source.empty() ? locationAt(fileOf(step.place), 1) : locationAt(source, step.line);
    location["logicalLocations"].push_back(Json::object(
        {{"fullyQualifiedName", qualifiedNameOf(step)}, {"kind", step.methodName.empty() ? "type" : "function"}}));
    return location;
  }

  Json codeFlowOf(const std::vector<Caller>& steps) const {
    Json flow;
    for (const Caller& step : steps) {
      Json location = locationOf(step);
      location["message"] = messageOf(describe(step));
      flow["locations"].push_back(Json::object({{"location", location}}));
    }
    return Json::object({{"threadFlows", Json::array({flow})}});
  }

  std::size_t ruleFor(const Finding& finding) {
    const auto [rule, isNew] = ruleIndexes_.try_emplace(finding.title, rules_.size());
    if (!isNew) return rule->second;
    const RuleText text = ruleTextOf(finding.kind);
    rules_.push_back({{"id", finding.title},
                      {"name", finding.title},
                      {"shortDescription", messageOf(text.meaning)},
                      {"fullDescription", messageOf(vm::concat(text.meaning, " (", finding.title, ")."))},
                      {"help", messageOf(text.help)},
                      {"defaultConfiguration", Json::object({{"level", levelOf(finding)}})}});
    return rule->second;
  }

  /// `identity` has no line, folder or version, so that an alert outlives edits and upgrades.
  Json& addResult(const Finding& finding, const Json& location, const std::string& identity) {
    const std::string digest = digestOf(vm::concat(finding.title, '\n', identity));
    // Without the severity, which is the result's level. A bracket would start a link (SARIF 3.11.6).
    const std::string whole = asText(finding, false, false);
    std::string text;
    for (const char letter : vm::trimmed(std::string_view(whole).substr(whole.find(' ')))) {
      if (letter == '[' || letter == ']') text += '\\';
      text += letter;
    }
    results_.push_back({{"ruleId", finding.title},
                        {"ruleIndex", ruleFor(finding)},
                        {"level", levelOf(finding)},
                        {"message", messageOf(text)},
                        {"locations", Json::array({location})},
                        {"partialFingerprints",
                         Json::object({{"classloadFinding/v1", vm::concat(digest, ':', ++occurrences_[digest])}})}});
    return results_.back();
  }

  /// Code that the project has gets a result for each place. The uses in a library share one, at its jar.
  void add(const Finding& finding) {
    if (finding.uses.empty()) {
      const Place first = report_.locations.empty() ? Place() : report_.locations.front().place;
      addResult(finding, locationAt(fileOf(finding.places.empty() ? first : finding.places.front()), 1),
                finding.items.empty() ? finding.subject : withoutVersion(finding.items.front()));
      return;
    }
    struct Site {
      Caller step;
      std::vector<Use> uses{};
    };
    std::map<std::pair<std::string, std::string>, Site> sites;
    for (const Use& use : finding.uses) {
      const std::vector<Caller> steps = stepsTo(use);
      const auto own =
          std::find_if(steps.rbegin(), steps.rend(), [&](const Caller& it) { return !sourceOf(it).empty(); });
      const Caller& step = own != steps.rend() ? *own : steps.front();
      const std::string name = own != steps.rend() ? qualifiedNameOf(step) : withoutVersion(step.place.location);
      sites.try_emplace({name, step.place.location}, Site{step}).first->second.uses.push_back(use);
    }
    Finding part = finding;
    for (auto& [key, site] : sites) {
      std::set<std::string> items;
      for (const Use& use : site.uses) {
        const std::vector<std::string>& used = use.items.empty() ? finding.items : use.items;
        items.insert(used.begin(), used.end());
      }
      part.items.assign(items.begin(), items.end());
      part.subject = items.size() == 1 ? *items.begin() : finding.subject;
      part.uses = std::move(site.uses);
      Json& result = addResult(part, locationOf(site.step), vm::concat(part.subject, '\n', key.first));
      if (!part.uses[0].chain.empty()) result["codeFlows"].push_back(codeFlowOf(stepsTo(part.uses[0])));
    }
  }

  const CheckReport& report_;
  SourceFiles sources_;
  Json rules_ = Json::array();
  Json results_ = Json::array();
  std::map<std::string, std::size_t> ruleIndexes_;
  std::map<std::string, std::size_t> occurrences_;
};

}  // namespace

std::string asSarif(const CheckReport& report, const std::vector<std::string>& sourceRoots) {
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({SarifRun(report, sourceRoots).json()})}};
  return log.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace classload::cli
