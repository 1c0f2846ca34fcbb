#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

namespace classload::test {

/// Serves a folder on loopback for as long as it lives. web_server.py lists the paths at which it misbehaves.
class WebServer {
 public:
  /// With `pemFile`, which holds a key and its certificate, it speaks TLS.
  explicit WebServer(const std::string& folder, const std::string& pemFile = "");
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  /// "http://127.0.0.1:PORT/" and `path`.
  std::string url(std::string_view path = "") const { return root_ + std::string(path); }

 private:
  void stop() const;

  pid_t process_ = 0;
  int socket_ = -1;
  std::string root_;
};

}  // namespace classload::test
