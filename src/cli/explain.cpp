#include <classload/explain.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

std::string describe(const Event& step) {
  switch (step.kind) {
    case EventKind::Requested: return "is asked";
    case EventKind::Delegated: return "passes it on to " + step.detail;
    case EventKind::NotFound: return "does not find it";
    case EventKind::LocationSkipped: return vm::concat("skips ", step.location, ": ", step.detail);
    case EventKind::Defined: return step.location.empty() ? "defines it" : "defines it from " + step.location;
    default: return "links it";
  }
}

std::string asText(const Explanation& explanation) {
  std::vector<Finding::Note> steps;
  for (const Event& step : explanation.steps) steps.push_back({step.loaderName, escaped(describe(step))});
  std::vector<Finding::Note> outcome;
  if (explanation.winner) {
    outcome.push_back({explanation.error ? "found in" : "loaded from", escaped(explanation.winner->text())});
  }
  if (explanation.isTransformed) outcome.push_back({"transformed", "the class is not as its file has it"});
  for (const std::string& sentence : explanation.visibility) {
    outcome.push_back({&sentence == &explanation.visibility.front() ? "module" : "", escaped(sentence)});
  }
  for (const ShadowedCopy& copy : explanation.shadowed) {
    outcome.push_back(
        {"shadowed", escaped(copy.place.text()) + (copy.differs ? ", which differs" : ", the same bytes")});
    if (copy.differs && copy.dependsOnOrder) {
      outcome.push_back(
          {"warning", "Tomcat does not sort the jars of this folder, so the winner depends on their order"});
    }
  }
  // The error's account has the near misses.
  if (explanation.error) outcome.push_back({"error", explanation.error->what()});
  return vm::concat(cli::asText(steps), steps.empty() ? "" : "\n", cli::asText(outcome));
}

}  // namespace

int explain(const RuntimeFlags& flags, const TreeFlags& treeFlags, const ClassRequest& request) {
  const LoaderTree tree(flags.options(), flags.hotSpot(), treeFlags);
  const std::shared_ptr<ClassLoader> loader = tree.named(request.from);
  const std::string className = classNameFrom(request.className);
  const Explanation explanation = classload::explain(*loader, className);
  if (request.format == "json") {
    printOut(asJson(explanation));
  } else {
    printOut(
        vm::concat(escaped(vm::concat(className, ", asked of loader ", loader->name())), '\n', asText(explanation)));
  }
  tree.finish(explanation.error ? kFindings : kClean);
}

}  // namespace classload::cli
