#include "support/web_server.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "support/paths.hpp"

namespace classload::test {

WebServer::WebServer(const std::string& folder, const std::string& pemFile) {
  std::vector<std::string> words{"python3", sourcePath("test/support/web_server.py"), folder};
  if (!pemFile.empty()) words.push_back(pemFile);
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  // The server's standard input and output. It ends when we close ours, and so even if this process dies.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw std::runtime_error("no socket pair");
  socket_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (posix_spawnp(&process_, "python3", &actions, nullptr, arguments.data(), environ) != 0) process_ = 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string port;
  for (char digit = 0; read(socket_, &digit, 1) == 1 && digit != '\n';) port += digit;
  if (port.empty()) {
    stop();
    throw std::runtime_error("python3 did not start the web server");
  }
  root_ = std::string(pemFile.empty() ? "http" : "https") + "://127.0.0.1:" + port + "/";
}

WebServer::~WebServer() { stop(); }

void WebServer::stop() const {
  close(socket_);
  if (process_ != 0) waitpid(process_, nullptr, 0);
}

}  // namespace classload::test
