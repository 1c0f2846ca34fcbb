#include "support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

constexpr const char* kPatienceSeconds = "300";

std::vector<std::string> commandLine(const Command& command) {
  std::vector<std::string> line{"timeout", "--kill-after=5", kPatienceSeconds, "env"};
  if (!command.folder.empty()) line.push_back("--chdir=" + command.folder);
  std::vector<std::string> settings;
  for (const std::string& change : command.environment) {
    if (change.find('=') == std::string::npos) {
      line.push_back("--unset=" + change);
    } else {
      settings.push_back(change);
    }
  }
  line.insert(line.end(), settings.begin(), settings.end());
  line.insert(line.end(), command.arguments.begin(), command.arguments.end());
  return line;
}

}  // namespace

CommandResult runCommand(const Command& command) {
  std::vector<std::string> line = commandLine(command);
  std::vector<char*> argv;
  argv.reserve(line.size() + 1);
  for (std::string& word : line) argv.push_back(word.data());
  argv.push_back(nullptr);

  const TempFolder streams;
  const std::string in = streams.write("in", command.input);
  const std::string out = streams.write("out", "");
  const std::string err = streams.write("err", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, in.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + line[0]);

  int status = 0;
  if (waitpid(child, &status, 0) != child) throw std::system_error(errno, std::generic_category(), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(out), readFile(err)};
}

}  // namespace classload::test
