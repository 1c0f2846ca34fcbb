// The only file that includes CLI11, which is slow to compile and to start. `run` does not come this way.

#include <CLI/CLI.hpp>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

/// What the subcommands are given. Each adds its options, and sets `status` when it has run.
struct Invocation {
  RuntimeFlags flags;
  TreeFlags tree;
  CheckRequest check;
  ClassRequest oneClass;
  std::string subject;
  std::string output;
  int status = kClean;
};

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& purpose, const std::string& examples) {
  return *app.add_subcommand(name, purpose)->footer(std::string(RuntimeFlags::help()) + "\nExamples:\n" + examples);
}

void addTreeFlags(CLI::App& command, TreeFlags& tree) {
  const std::string group = "Loaders below the class path's, which is called app";
  command.add_option("--war", tree.wars, "A web application's loader, in Tomcat's order; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--tomcat", tree.tomcatBase, "Tomcat's loaders, from its base folder and CATALINA_HOME")
      ->type_name("FOLDER")
      ->group(group);
  command.add_option("--loader", tree.loaders, "name=NAME[,parent=NAME][,order=child-first],path=PATH; repeatable")
      ->type_name("LOADER")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--trace", tree.traceFile, "Write loading and initialization as a Chrome trace, for Perfetto")
      ->type_name("FILE");
  command.add_flag("--force", tree.force, "Replace a file even if it is not of the kind that is written");
}

void addCheck(CLI::App& app, Invocation& call) {
  CLI::App& command = addCommand(app, "check", "Tell what will break on a class path or a module path, and why",
                                 "  classload check -cp 'app.jar:lib/*'\n"
                                 "  classload check -cp 'app.jar:lib/*' --entry acme.Main --java-home ~/jdk-25\n"
                                 "  classload check -cp target/classes --provided 'lib/*' --ignore 'org.osgi.*'\n"
                                 "  classload check -jar app.jar\n"
                                 "  classload check -cp app.jar:lib-2.jar --against app.jar:lib-1.jar\n"
                                 "  classload check -p mods\n"
                                 "  classload check --war shop.war -cp servlet-api.jar --baseline known.txt\n"
                                 "  classload check -cp app.jar --stage link --format tsv\n\n"
                                 "Exits with 0 if all is well, 1 with findings, and 2 if it could not do its job.");
  CheckRequest& request = call.check;
  command.add_option("--stage", request.stage, "How far to take each class; init runs initializers")
      ->check(CLI::IsMember({"load", "link", "resolve", "init"}))
      ->capture_default_str();
  command.add_option("--format", request.format, "For people, one line for each class, or for programs")
      ->check(CLI::IsMember({"text", "tsv", "json", "sarif"}))
      ->capture_default_str();
  command.add_option("--jobs", request.jobs, "Threads; the default is one for each core that may be used")
      ->check(CLI::Range(1U, kMostJobs));
  command.add_option("--jar", request.jar, "Or -jar: judge what `java -jar` would run")->type_name("FILE");
  const auto addList = [&](const char* flag, std::vector<std::string>& values, const char* type, const char* purpose) {
    command.add_option(flag, values, purpose + std::string("; repeatable"))->type_name(type)->allow_extra_args(false);
  };
  addList("--provided", request.provided, "PATH", "Search after -cp, and judge only as far as the rest reaches");
  addList("--entry", request.entries, "NAME", "Judge only what this class, package or jar can reach");
  addList("--ignore", request.ignore, "PATTERN", "Leave out the findings about these classes, members or files");
  addList("--ignore-from", request.ignoreFrom, "PATTERN", "Leave out the uses in these classes, methods or jars");
  CLI::Option* against =
      command.add_option("--against", request.against, "Report only what is new beside this class path")
          ->type_name("PATH");
  CLI::Option* baseline =
      command.add_option("--baseline", request.baseline, "Accept the findings in this file")->type_name("FILE");
  command.add_option("--write-baseline", request.newBaseline, "Write all findings to this file, and exit with 0")
      ->type_name("FILE")
      ->excludes(baseline, against);
  command.add_flag("--optional", request.listOptional, "Also list the optional dependencies that nothing reaches");
  command.add_flag("--handled", request.listHandled, "Also list references under a handler for their error");
  command.add_flag("--needs", request.listNeeds, "Also list the permissions, components and unsupported APIs in use");
  command.add_flag("--all", request.listAll, "Print every finding in full");
  command.add_option("--source-root", request.sourceRoots, "Where SARIF's locations look for source files; repeatable")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
  command.add_flag("--all-uses", request.inFull, "List every use of each finding");
  command.add_flag("--strict", request.isStrict, "Exit with 1 for warnings too");
  command.add_flag("--verify-jdk", request.verifyJdk, "Verify and judge the JDK's own classes too");
  addTreeFlags(command, call.tree);
  command.callback([&] { call.status = check(call.flags, call.tree, call.check); });
}

void addClassFlags(CLI::App& command, Invocation& call) {
  command.add_option("CLASS", call.oneClass.className, "The class's binary name")->required();
  command.add_option("--from", call.oneClass.from, "The loader to ask; the default is the last one given")
      ->type_name("LOADER");
  command.add_option("--format", call.oneClass.format, "For people, or for programs")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  addTreeFlags(command, call.tree);
}

void addExplain(CLI::App& app, Invocation& call) {
  CLI::App& command = addCommand(app, "explain", "Tell where a class comes from, or why it is not found",
                                 "  classload explain -cp 'lib/*' org.slf4j.Logger\n"
                                 "  classload explain --tomcat /srv/tomcat --from shop acme.Cart\n\n"
                                 "Exits with 1 if the class does not load.");
  addClassFlags(command, call);
  command.get_option("CLASS")->description("A class's binary name, or a resource's path");
  command.add_flag("--resource", call.oneClass.isResource, "Take the name as a resource's path");
  command.callback([&] { call.status = explain(call.flags, call.tree, call.oneClass); });
}

void addStatics(CLI::App& app, Invocation& call) {
  CLI::App& command =
      addCommand(app, "statics", "Run a class's initializer, with limits and no permissions, and show what it did",
                 "  classload statics -cp app.jar acme.Config\n\n"
                 "Exits with 1 if the initialization fails.");
  addClassFlags(command, call);
  command.callback([&] { call.status = statics(call.flags, call.tree, call.oneClass); });
}

void addGraph(CLI::App& app, Invocation& call) {
  CLI::App& command =
      addCommand(app, "graph", "Write the loaders, their jars and modules, and their conflicts as Graphviz DOT",
                 "  classload graph --tomcat /srv/tomcat | dot -Tsvg > loaders.svg");
  addTreeFlags(command, call.tree);
  command.callback([&] { call.status = graph(call.flags, call.tree); });
}

void addDump(CLI::App& app, Invocation& call) {
  CLI::App& command = addCommand(app, "dump", "Print a class file, even a damaged one",
                                 "  classload dump Main.class\n"
                                 "  classload dump -cp app.jar acme.Main\n\n"
                                 "Exits with 1 if the file is damaged.");
  command.add_option("CLASS", call.subject, "FILE.class, or the name of a class")->required();
  command.callback([&] { call.status = dump(call.flags, call.subject); });
}

void addEncrypt(CLI::App& app, Invocation& call) {
  CLI::App& command =
      *app.add_subcommand("encrypt", "Write an encrypted copy of a jar, with the key of --key-file FILE");
  command.footer("Example:\n  head -c 32 /dev/urandom > key\n  classload encrypt plugin.jar secret.jar --key-file key");
  command.add_option("IN", call.subject, "The plain jar")->required();
  command.add_option("OUT", call.output, "The jar to write")->required();
  command.add_flag("--force", call.tree.force, "Replace OUT even if it is no encrypted jar");
  command.callback([&] { call.status = encrypt(call.flags, call.subject, call.output, call.tree.force); });
}

}  // namespace

int parseAndExecute(Arguments arguments) {
  // CLI11 cannot spell "-cp" or "-Dname=value", so java's flags are taken out first.
  Invocation call;
  std::vector<std::string> words;
  while (!arguments.empty()) {
    std::string word = arguments.take();
    if (word == "-jar") word = "--jar";
    if (!call.flags.accept(word, arguments)) words.push_back(std::move(word));
  }
  if (call.flags.logsClasses()) throw Error("only `run` takes -verbose:class; the others take --trace FILE");
  std::reverse(words.begin(), words.end());

  CLI::App app("The JVM's class loading, with no JVM", "classload");
  app.set_version_flag("--version", "classload " CLASSLOAD_VERSION);
  app.require_subcommand(0, 1);
  app.add_subcommand("run", "Run a Java program, as java does")->allow_extras()->callback([] {
    throw Error("`run` must be the first argument");
  });
  addCheck(app, call);
  addExplain(app, call);
  addStatics(app, call);
  addGraph(app, call);
  addDump(app, call);
  addEncrypt(app, call);
  app.footer("`classload SUBCOMMAND --help` has each one's options and examples.");
  try {
    app.parse(words);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A subcommand");
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    std::ostringstream complaint;
    const bool isHelp = app.exit(error, help, complaint) == 0;
    printOut(help.str());
    printError(complaint.str());
    return isHelp ? kClean : kCouldNotWork;
  }
  return call.status;
}

}  // namespace classload::cli
