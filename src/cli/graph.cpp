#include <classload/explain.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

/// A string of DOT. Graphviz reads entities even there.
std::string dotString(std::string_view text) {
  std::string result = "\"";
  for (const char letter : escaped(text)) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return result + '"';
}

class Drawing {
 public:
  std::string text() const {
    return vm::concat(
        "digraph classload {\n  rankdir=BT;\n  node [fontname=\"Helvetica\", fontsize=11, shape=box];\n"
        "  edge [fontname=\"Helvetica\", fontsize=10];\n",
        body_, "}\n");
  }

  void addLoader(const std::shared_ptr<ClassLoader>& loader, const std::vector<PathEntry>& entries) {
    const std::string node = vm::concat("loader", loader->id());
    body_ +=
        vm::concat("  subgraph cluster_", node, " {\n    style=rounded;\n    color=gray60;\n    ", node,
                   " [label=", dotString(loader->name()), ", shape=ellipse, style=filled, fillcolor=lightblue];\n");
    nodes_.emplace(Place{.loader = loader->name()}.text(), node);
    for (const PathEntry& entry : entries) {
      const std::string file = vm::concat(node, '_', entry.place.position);
      nodes_.emplace(entry.place.text(), file);
      const bool isDead = !entry.skipReason.empty();
      body_ += vm::concat("    ", file, " [label=",
                          dotString(vm::concat('#', entry.place.position, ' ', entry.place.location, isDead ? ": " : "",
                                               entry.skipReason)),
                          isDead ? ", style=dashed, fontcolor=gray40" : "", "];\n");
    }
    body_ += "  }\n";
    if (const auto parent = loader->getParent()) body_ += vm::concat("  ", node, " -> loader", parent->id(), ";\n");
  }

  void addConflict(const Conflict& conflict) {
    const std::string label = "shadows " + counted(conflict.classes.size(), "class", "classes");
    body_ += vm::concat("  ", nodeOf(conflict.winner), " -> ", nodeOf(conflict.shadowed), " [label=", dotString(label),
                        ", color=red, fontcolor=red, constraint=false];\n");
  }

 private:
  /// The JDK's classes are on no path, so their loader stands for them.
  const std::string& nodeOf(const Place& place) const {
    const auto found = nodes_.find(place.text());
    return found != nodes_.end() ? found->second : nodes_.at(Place{.loader = place.loader}.text());
  }

  std::map<std::string, std::string> nodes_;
  std::string body_;
};

}  // namespace

int graph(const RuntimeFlags& flags, const TreeFlags& treeFlags) {
  const LoaderTree tree(optionsWithClasses("graph", flags, treeFlags), treeFlags);
  std::vector<std::shared_ptr<ClassLoader>> loaders = tree.loaders();
  while (auto parent = loaders.front()->getParent()) loaders.insert(loaders.begin(), std::move(parent));
  Drawing drawing;
  for (const auto& loader : loaders) drawing.addLoader(loader, surveyPaths({loader}).entries);
  for (const Conflict& conflict : surveyPaths(tree.loaders()).conflicts) drawing.addConflict(conflict);
  printOut(drawing.text());
  tree.finish(kClean);
}

}  // namespace classload::cli
