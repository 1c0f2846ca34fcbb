#include <exception>

#include "cli/commands.hpp"
#include "cli/console.hpp"

int main(int argc, char** argv) {
  using namespace classload::cli;
  prepareStandardStreams();
  const bool isRun = argc > 1 && std::string_view(argv[1]) == "run";
  try {
    return isRun ? run(Arguments({argv + 2, argv + argc})) : parseAndExecute(Arguments({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    printError("Error: " + indented(error.what(), ""));
    return isRun ? 1 : kCouldNotWork;
  }
}
