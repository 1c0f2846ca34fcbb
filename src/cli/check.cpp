#include <classload/preload.hpp>

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "source/jdk_classes.hpp"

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

/// Listing opens every element, so this is where the dead ones show.
std::vector<std::string> classesToJudge(Runtime& runtime, const std::vector<std::string>& ofJdk) {
  bool hasSkipped = false;
  const Subscription warnings = runtime.subscribe([&](const Event& event) {
    if (event.kind != EventKind::LocationSkipped) return;
    hasSkipped = true;
    printError(escaped(vm::concat("warning: skipped ", event.location, ": ", event.detail)) + '\n');
  });
  std::vector<std::string> names = listClasses(*runtime.systemLoader());
  names.insert(names.end(), ofJdk.begin(), ofJdk.end());
  if (names.empty() && hasSkipped) throw Error("no class could be read from the class path");
  return names;
}

std::string asTsv(const std::vector<Verdict>& verdicts) {
  std::string text;
  for (const auto& [className, error] : verdicts) {
    text += escaped(className);
    if (error) {
      const std::string_view message = error->message();
      text += vm::concat('\t', escaped(error->javaType()), '\t', escaped(message.substr(0, message.find('\n'))), '\n');
    } else {
      text += "\tok\n";
    }
  }
  return text;
}

std::string asText(const std::vector<Verdict>& verdicts, std::string_view stage, std::size_t failures) {
  std::string text;
  for (const auto& [className, error] : verdicts) {
    if (error)
      text += vm::concat("error: ", escaped(className), " does not ", stage, '\n', indented(error->what(), "  "), '\n');
  }
  return text + vm::concat(verdicts.size(), verdicts.size() == 1 ? " class" : " classes", " checked, ", failures,
                           " failed to ", stage, '\n');
}

}  // namespace

int check(const RuntimeFlags& flags, const CheckRequest& request) {
  if (!flags.namesClasses() && !request.verifyJdk) throw Error("check needs -cp PATH or --location URL");
  Runtime::Options options = flags.options();
  const std::vector<std::string> ofJdk = request.verifyJdk ? includeWholeJdk(options) : std::vector<std::string>();
  Runtime runtime(std::move(options));

  const ClassState upTo = request.stage == "load" ? ClassState::Loaded : ClassState::Linked;
  std::vector<Verdict> verdicts =
      preload(*runtime.systemLoader(), classesToJudge(runtime, ofJdk), {.upTo = upTo, .jobs = request.jobs});
  std::sort(verdicts.begin(), verdicts.end(),
            [](const Verdict& a, const Verdict& b) { return a.className < b.className; });

  const auto failures =
      std::count_if(verdicts.begin(), verdicts.end(), [](const Verdict& it) { return it.error.has_value(); });
  printOut(request.format == "tsv" ? asTsv(verdicts) : asText(verdicts, request.stage, failures));
  if (std::ferror(stdout) != 0) throw Error("could not write the report");
  exitNow(failures == 0 ? kClean : kFindings);
}

}  // namespace classload::cli
