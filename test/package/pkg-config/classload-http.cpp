#include <classload/errors.hpp>
#include <classload/http.hpp>

// The URL is malformed, so no server is asked.
int main() {
  try {
    classload::http::download("http://127.0.0.1:no-port/a.jar");
  } catch (const classload::Error&) {
    return 0;
  }
  return 1;
}
