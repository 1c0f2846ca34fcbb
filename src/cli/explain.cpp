#include <classload/explain.hpp>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

std::string actionOf(const Event& step) {
  switch (step.kind) {
    case EventKind::Requested: return "is asked";
    case EventKind::Delegated: return "passes it on to " + step.detail;
    case EventKind::NotFound: return "does not find it";
    case EventKind::LocationSkipped: return vm::concat("skips ", step.location, ": ", step.detail);
    case EventKind::Defined: return step.location.empty() ? "defines it" : "defines it from " + step.location;
    default: return "links it";
  }
}

void addShadowed(std::vector<Finding::Note>& notes, const std::vector<ShadowedCopy>& copies) {
  for (const ShadowedCopy& copy : copies) {
    notes.push_back({"shadowed", escaped(copy.place.text()) + (copy.differs ? ", which differs" : ", the same bytes")});
    if (copy.differs && copy.dependsOnOrder) {
      notes.push_back(
          {"warning", "Tomcat does not sort the jars of this folder, so the winner depends on their order"});
    }
  }
}

std::string asText(const ResourceExplanation& explanation) {
  std::vector<Finding::Note> notes{{"error", "the loader finds no such resource"}};
  if (explanation.winner) notes = {{"read from", escaped(explanation.winner->text())}};
  addShadowed(notes, explanation.shadowed);
  for (const std::string& hint : explanation.nearMisses) notes.push_back({"near miss", escaped(hint)});
  return cli::asText(notes);
}

/// Whether the word has the looks of a file's name. "a/b/C" and "a/b/C.class" name classes.
bool looksLikeResource(std::string_view word) {
  if (word.ends_with(".class")) return false;
  const std::size_t dot = word.rfind('.');
  if (word.find('/') != word.npos) return dot != word.npos || word.starts_with('/') || word.starts_with("META-INF/");
  constexpr std::array<std::string_view, 9> kExtensions{"conf", "json", "properties", "toml", "txt",
                                                        "xml",  "xsd",  "yaml",       "yml"};
  return dot != word.npos && std::ranges::count(kExtensions, word.substr(dot + 1)) != 0;
}

std::string asText(const Explanation& explanation) {
  std::vector<Finding::Note> steps;
  for (const Event& step : explanation.steps) steps.push_back({step.loaderName, escaped(actionOf(step))});
  std::vector<Finding::Note> outcome;
  if (explanation.winner) {
    outcome.push_back({explanation.error ? "found in" : "loaded from", escaped(explanation.winner->text())});
  }
  if (explanation.isTransformed) outcome.push_back({"transformed", "the class is not as its file has it"});
  for (const std::string& sentence : explanation.visibility) {
    outcome.push_back({&sentence == &explanation.visibility.front() ? "module" : "", escaped(sentence)});
  }
  addShadowed(outcome, explanation.shadowed);
  // The error's account has the near misses.
  if (explanation.error) outcome.push_back({"error", explanation.error->what()});
  return vm::concat(cli::asText(steps), steps.empty() ? "" : "\n", cli::asText(outcome));
}

}  // namespace

int explain(const RuntimeFlags& flags, const TreeFlags& treeFlags, const ClassRequest& request) {
  const LoaderTree tree(flags.options(), flags.hotSpot(), treeFlags);
  const std::shared_ptr<ClassLoader> loader = tree.named(request.from);
  const auto print = [&](const std::string& name, const auto& explanation, bool hasFailed) {
    const std::string heading = escaped(vm::concat(name, ", asked of loader ", loader->name()));
    printOut(request.format == "json" ? asJson(explanation) : vm::concat(heading, '\n', asText(explanation)));
    return hasFailed ? kFindings : kClean;
  };
  if (request.isResource) {
    const ResourceExplanation resource = explainResource(*loader, request.className);
    tree.finish(print(request.className, resource, !resource.winner));
  }
  const std::string className = classNameFrom(request.className);
  const Explanation explanation = classload::explain(*loader, className);
  // A class that is there comes first, since "a.b" could be either.
  const bool isNoClass =
      !explanation.winner && explanation.error && explanation.error->javaType() == "java.lang.ClassNotFoundException";
  if (isNoClass && !request.className.ends_with(".class")) {
    const ResourceExplanation resource = explainResource(*loader, request.className);
    if (resource.winner || looksLikeResource(request.className)) {
      tree.finish(print(request.className, resource, !resource.winner));
    }
  }
  tree.finish(print(className, explanation, explanation.error.has_value()));
}

}  // namespace classload::cli
