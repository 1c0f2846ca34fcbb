// Debian's archive of asmjit is compiled for programs: it reaches `stderr` in a way that a shared library cannot. The
// shared classload::jit is linked with --wrap=stderr, which leads that one reference to this variable of its own.
#include <cstdio>

extern "C" {
extern std::FILE* __real_stderr;
std::FILE* __wrap_stderr = __real_stderr;
}
