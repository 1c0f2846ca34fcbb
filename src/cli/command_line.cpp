// The only file that includes CLI11, which is slow to compile and to start. `run` does not come this way.

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace classload::cli {
namespace {

constexpr unsigned kMostJobs = 1024;

/// What the subcommands are given. Each adds its options, and sets `status` when it has run.
struct Invocation {
  RuntimeFlags flags;
  CheckRequest check;
  std::string subject;
  std::string output;
  int status = kClean;
};

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& purpose, const std::string& examples) {
  return *app.add_subcommand(name, purpose)->footer(std::string(RuntimeFlags::help()) + "\nExamples:\n" + examples);
}

void addCheck(CLI::App& app, Invocation& call) {
  CLI::App& command = addCommand(app, "check", "Judge every class of a class path, as a JVM would",
                                 "  classload check -cp 'app.jar:lib/*'\n"
                                 "  classload check -cp app.jar --stage load --format tsv\n\n"
                                 "Exits with 0 if all is well, 1 with findings, and 2 if it could not do its job.");
  CheckRequest& request = call.check;
  command.add_option("--stage", request.stage, "How far to take each class")
      ->check(CLI::IsMember({"load", "link"}))
      ->capture_default_str();
  command.add_option("--format", request.format, "For people, or one line for each class")
      ->check(CLI::IsMember({"text", "tsv"}))
      ->capture_default_str();
  command.add_option("--jobs", request.jobs, "Threads; the default is one for each core")
      ->check(CLI::Range(1U, kMostJobs));
  command.add_flag("--verify-jdk", request.verifyJdk, "Verify and judge the JDK's own classes too");
  command.callback([&] { call.status = check(call.flags, call.check); });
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
  command.callback([&] { call.status = encrypt(call.flags, call.subject, call.output); });
}

}  // namespace

int parseAndExecute(Arguments arguments) {
  // CLI11 cannot spell "-cp" or "-Dname=value", so java's flags are taken out first.
  Invocation call;
  std::vector<std::string> words;
  while (!arguments.empty()) {
    std::string word = arguments.take();
    if (!call.flags.accept(word, arguments)) words.push_back(std::move(word));
  }
  std::reverse(words.begin(), words.end());

  CLI::App app("The JVM's class loading, with no JVM", "classload");
  app.set_version_flag("--version", "classload " CLASSLOAD_VERSION);
  app.require_subcommand(0, 1);
  app.add_subcommand("run", "Run a Java program, as java does")->allow_extras()->callback([] {
    throw Error("`run` must be the first argument");
  });
  addCheck(app, call);
  addDump(app, call);
  addEncrypt(app, call);
  app.footer("`classload SUBCOMMAND --help` has each one's options and examples.");
  try {
    app.parse(words);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A subcommand");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kClean : kCouldNotWork;
  }
  return call.status;
}

}  // namespace classload::cli
