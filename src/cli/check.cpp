#include <classload/check.hpp>
#include <classload/module_error.hpp>

#include <algorithm>
#include <boost/filesystem/operations.hpp>

#include "base/ascii.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/check_output.hpp"
#include "cli/check_target.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/text_report.hpp"
#include "source/file_writer.hpp"
#include "source/jdk/jdk_classes.hpp"

namespace classload::cli {
namespace {

/// Has every module of the JDK resolved and verified, and returns their classes.
std::vector<std::string> includeWholeJdk(Runtime::Options& options) {
  options.verifyJdk = true;
  std::vector<std::string> names;
  for (const auto& [module, classes] : vm::classesByModule(vm::JdkHome::find(options.javaHome))) {
    options.addModules.push_back(module);
    names.insert(names.end(), classes.begin(), classes.end());
  }
  return names;
}

/// Only the mark counts, so that a baseline which a merge has spoilt can be written anew.
bool startsAsBaseline(const std::string& path) {
  const std::string text = readOptionsFile(path);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = vm::trimmed(std::string_view(text).substr(start, end - start));
    if (!line.empty() && !line.starts_with('#')) return line.starts_with("classload baseline ");
  }
  return false;
}

/// Whether writing one would replace the other. A device or a pipe takes both.
bool areOneFile(const std::string& one, const std::string& other) {
  namespace fs = boost::filesystem;
  boost::system::error_code error;
  if (one.empty() || other.empty() || fs::is_other(fs::status(one, error))) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(one), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(other), error);
}

CheckOptions optionsOf(const CheckRequest& request) {
  const std::map<std::string, CheckStage> stages{{"load", CheckStage::Load},
                                                 {"link", CheckStage::Link},
                                                 {"resolve", CheckStage::Resolve},
                                                 {"init", CheckStage::Initialize}};
  CheckOptions options{stages.at(request.stage), request.jobs, {}, request.listHandled};
  options.ignore = request.ignore;
  options.ignoreFrom = request.ignoreFrom;
  options.listOptional = request.listOptional;
  options.listNeeds = request.listNeeds;
  options.verdictsOnly = request.format == "tsv" && request.newBaseline.empty();
  if (!request.baseline.empty()) {
    const std::string text = readFile(request.baseline);
    try {
      options.baseline = Baseline::parse(text);
    } catch (const Error& error) {
      throw Error(vm::concat(request.baseline, ", ", error.what()));
    }
  }
  return options;
}

void addJdkVerdicts(CheckReport& report, ClassLoader& loader, const std::vector<std::string>& names,
                    const CheckOptions& options) {
  const ClassState upTo = options.stage == CheckStage::Load ? ClassState::Loaded : ClassState::Linked;
  for (Verdict& verdict : preload(loader, names, {upTo, options.jobs, options.onProgress})) {
    if (const std::optional<JavaException>& error = verdict.error) {
      report.findings.push_back({FindingKind::BrokenClass,
                                 error->javaType().substr(error->javaType().rfind('.') + 1),
                                 error->javaType(),
                                 verdict.className,
                                 {verdict.className},
                                 {},
                                 {{"reason", error->what()}}});
    }
    report.verdicts.push_back(std::move(verdict));
  }
}

Finding failedResolution(const ModuleError& error) {
  const ModuleError::Parts& parts = error.parts();
  const std::string subject = parts.chain.empty() ? "the module path" : "module " + parts.chain.back();
  Finding finding{.kind = FindingKind::BrokenClass,
                  .title = parts.javaType.substr(parts.javaType.rfind('.') + 1),
                  .javaType = parts.javaType,
                  .subject = subject,
                  .items = {subject},
                  .notes = {{"reason", parts.message}}};
  if (!parts.cause.empty()) finding.notes.push_back({"caused by", parts.cause});
  std::string details;
  for (const std::string_view line : vm::splitAtAny(parts.account, "\n")) {
    details += vm::concat(details.empty() ? "" : "\n", vm::trimmed(line));
  }
  if (!details.empty()) finding.notes.push_back({"details", details});
  return finding;
}

/// A gate must not pass because it has looked at nothing.
void refuseEmptyReport(const CheckReport& report, const RuntimeFlags& flags, bool hasModulePath) {
  if (!report.verdicts.empty()) return;
  const auto isDead = [](const Finding& finding) { return finding.kind == FindingKind::DeadEntry; };
  if (std::any_of(report.findings.begin(), report.findings.end(), isDead)) {
    for (const Finding& finding : report.findings) printError(asText(finding, true, false));
    const bool isLauncher = std::ranges::any_of(report.findings, [](const Finding& finding) {
      return std::ranges::count(finding.notes, "named by", &Finding::Note::label) != 0;
    });
    throw Error(vm::concat("no class could be read from the ", hasModulePath ? "module path" : "class path",
                           isLauncher ? ". For a jar that only names others in its Class-Path, use -jar" : ""));
  }
  if (flags.hasLocations()) throw Error("--location gave no class to check");
  throw Error("there is no class to check. For a jar that only names others in its Class-Path, use -jar");
}

/// A mistyped jar would make everything that needs it look broken all along. One that both paths lack does no harm.
void refuseMistypedJars(const std::string& olderPath, const ClassPath& current) {
  const ClassPath older = ClassPath::parse(olderPath);
  for (const Location& location : older.locations()) {
    const std::string& text = location.text();
    const auto isSame = [&](const Location& other) { return other.text() == text; };
    if (!text.empty() && !vm::pathExists(text) && std::ranges::none_of(current.locations(), isSame))
      throw Error("--against: there is no " + text);
  }
}

/// What the same check finds with the path of --against in place of -cp, or of the file of -jar.
Baseline findingsOfOlder(RuntimeFlags flags, TreeFlags treeFlags, CheckRequest request, CheckOptions options) try {
  if (request.jar.empty()) {
    flags.setClassPath(request.against);
  } else {
    request.jar = request.against;
  }
  treeFlags.traceFile.clear();
  options.provided.clear();
  options.mainClass.clear();
  options.baseline = {};
  options.verdictsOnly = false;
  Runtime::Options runtimeOptions = targetOf(flags, treeFlags, request, options);
  if (options.stage == CheckStage::Initialize) runtimeOptions = withLimits(std::move(runtimeOptions), flags.hotSpot());
  const LoaderTree tree(std::move(runtimeOptions), flags.hotSpot(), treeFlags);
  if (!fitEntries(tree, options)) return {};
  const CheckReport report = classload::check(tree.loaders(), options);
  refuseEmptyReport(report, flags, false);
  return Baseline(report.findings);
} catch (const Error& error) {
  throw Error(vm::concat("--against: ", error.what()));
}

void writeBaseline(const vm::FileWriter& file, const std::string& path, const CheckReport& report) {
  boost::system::error_code absent;
  const bool isRewritten = boost::filesystem::is_regular_file(path, absent) && !path.starts_with("/dev/");
  const std::string earlier = isRewritten ? readFile(path) : "";
  // With --force, the file may be of any kind.
  const bool isBaseline = earlier.find('\0') == std::string::npos && isRewritten && startsAsBaseline(path);
  file.write(Baseline(report.findings).textReplacing(isBaseline ? earlier : ""));
}

}  // namespace

int check(const RuntimeFlags& flags, const TreeFlags& treeFlags, const CheckRequest& request) {
  if (areOneFile(treeFlags.traceFile, request.newBaseline)) {
    throw Error("--trace and --write-baseline name the same file: " + request.newBaseline);
  }
  CheckOptions options = optionsOf(request);
  if (options.jobs == 0) options.jobs = std::min(flags.hotSpot().vmFlags().processorCount(), kMostJobs);
  std::optional<vm::FileWriter> newBaseline;
  if (!request.newBaseline.empty())
    newBaseline.emplace(request.newBaseline, vm::FileKind{"a baseline", startsAsBaseline}, treeFlags.force);
  Runtime::Options runtimeOptions = targetOf(flags, treeFlags, request, options);
  const std::vector<std::string> ofJdk =
      request.verifyJdk ? includeWholeJdk(runtimeOptions) : std::vector<std::string>();
  if (options.stage == CheckStage::Initialize) {
    runtimeOptions = withLimits(std::move(runtimeOptions), flags.hotSpot());
  }
  if (!request.against.empty()) refuseMistypedJars(request.against, runtimeOptions.classPath);
  const bool hasModulePath = !runtimeOptions.modulePath.empty();
  std::optional<LoaderTree> made;
  try {
    made.emplace(std::move(runtimeOptions), flags.hotSpot(), treeFlags);
  } catch (const ModuleError& error) {
    // No class can be judged, so no baseline accepts this, and none is written.
    printReport({.findings = {failedResolution(error)}}, request);
    if (request.format == "tsv") printError(asText(failedResolution(error), true, false));
    return kFindings;
  }
  const LoaderTree& tree = *made;

  options.onProgress = progressBar();
  addEntries(request.entries, tree, options);
  if (!request.against.empty()) options.against = findingsOfOlder(flags, treeFlags, request, options);
  CheckReport report = classload::check(tree.loaders(), options);
  addJdkVerdicts(report, *tree.loaders().front(), ofJdk, options);
  if (!tree.hasFailedWebapp()) refuseEmptyReport(report, flags, hasModulePath);
  for (Finding& finding : report.findings) {
    if (finding.kind == FindingKind::StaleBaseline) finding.places = {{.location = request.baseline}};
  }

  printReport(report, request);
  if (newBaseline) {
    writeBaseline(*newBaseline, request.newBaseline, report);
    tree.finish(kClean);
  }
  const bool hasFailed = tree.hasFailedWebapp() || std::any_of(report.verdicts.begin(), report.verdicts.end(),
                                                               [](const Verdict& it) { return it.error.has_value(); });
  tree.finish(hasFailed || (request.isStrict && countOf(report, "warning") != 0) ? kFindings : kClean);
}

}  // namespace classload::cli
