#include <classload/testing/sources.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A folder with the class Server, which says "ready" and then does what its argument asks.
struct ServerFolder : TempFolder {
  ServerFolder() {
    static const auto kClasses = testing::compileJava({{"Server", R"(
      public class Server {
        static volatile int inside;
        static void stay(Runnable how) {
          try {
            synchronized (System.out) { ++inside; }
            how.run();
          } catch (Throwable thrown) {
            System.out.println("catch");
          } finally {
            System.out.println("finally");
          }
        }
        static void spin() { while (true) Thread.yield(); }
        static void sleep() { while (true) java.util.concurrent.locks.LockSupport.park(); }
        static void read() { try { System.in.read(); } catch (java.io.IOException failure) { spin(); } }
        public static void main(String[] words) {
          String mode = words[0];
          if (!mode.equals("bare")) Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hook");
            if (mode.equals("haltingHook")) Runtime.getRuntime().halt(9);
            if (mode.equals("hangingHook")) sleep();
          }, "closer"));
          for (Runnable how : new Runnable[] {Server::spin, Server::sleep}) {
            Thread daemon = new Thread(() -> stay(how));
            daemon.setDaemon(true);
            daemon.start();
          }
          while (inside < 2) Thread.yield();
          System.out.println("ready");
          if (mode.equals("exit")) stay(() -> System.exit(3));
          if (mode.equals("halt")) stay(() -> Runtime.getRuntime().halt(4));
          if (!mode.equals("return")) stay(mode.equals("read") ? Server::read : Server::sleep);
        }
      })"}});
    write("Server.class", kClasses->read("Server.class").value_or(Bytes()).span());
  }

  /// Runs `script` once the server is ready, and waits for the server. The script has `send SIGNAL` and `await TEXT`.
  /// The server starts with `signals`, which are flags of `env`.
  CommandResult serve(const std::string& arguments, const std::string& script,
                      const std::string& signals = "--default-signal=HUP,INT") const {
    const std::string line = R"(
      mkfifo in; exec 3<>in; : >out
      env )" + signals + R"( "$CL" run )" +
                             arguments + R"( <in >out & server=$!
      send() { kill -s $1 $server; }
      await() { until grep -q "$1" out; do sleep 0.01; done; }
      await ready; )" + script +
                             R"(
      wait $server; status=$?; cat out; exit $status)";
    return runCommand({{"bash", "-c", line}, path(), {"CLASSPATH", "CL=" + commandPath()}});
  }
};

TEST_CASE("run: a signal that asks the program to end runs its hooks, and no handler") {
  const auto [signal, status] = GENERATE(table<std::string, int>({{"TERM", 143}, {"INT", 130}, {"HUP", 129}}));
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  const CommandResult result = ServerFolder().serve("--java-home '" + jdk + "' Server sleep", "send " + signal);
  CHECK(result.status == status);
  CHECK(result.out == "ready\nhook\n");
}

TEST_CASE("run: SIGTERM ends a program that reads, that has no hook, or whose hook halts") {
  const auto [mode, status, out] = GENERATE(table<std::string, int, std::string>(
      {{"read", 143, "ready\nhook\n"}, {"bare", 143, "ready\n"}, {"haltingHook", 9, "ready\nhook\n"}}));
  const ServerFolder folder;
  const CommandResult result = folder.serve("--trace trace.json Server " + mode, "send TERM");
  CHECK(result.status == status);
  CHECK(result.out == out);
  CHECK_THAT(readFile(folder.path("trace.json")), Catch::Contains("Server"));
}

TEST_CASE("run: SIGQUIT prints a thread dump and the program goes on, also while a hook hangs") {
  const CommandResult result = ServerFolder().serve(
      "Server hangingHook", "send QUIT; await Server.main; send TERM; await ^hook; send QUIT; await closer; send KILL");
  CHECK(result.status == 137);
  CHECK_THAT(result.out, Catch::StartsWith("ready\nFull thread dump") && Catch::Contains("\n\"main\" #") &&
                             Catch::Contains("\n\"SIGTERM handler\" #"));
}

TEST_CASE("run: a signal that was ignored at the start stays ignored") {
  const CommandResult result = ServerFolder().serve("Server sleep", "send HUP; send TERM", "--ignore-signal=HUP");
  CHECK(result.status == 143);
}

TEST_CASE("run: -Xrs leaves signals alone") {
  const CommandResult result = ServerFolder().serve("-Xrs Server sleep", "send TERM");
  CHECK(result.status == 143);
  CHECK(result.out == "ready\n");
}

TEST_CASE("run: exit, halt and the end of daemon threads run no handler") {
  const auto [mode, status, out] = GENERATE(table<std::string, int, std::string>(
      {{"exit", 3, "ready\nhook\n"}, {"halt", 4, "ready\n"}, {"return", 0, "ready\nhook\n"}}));
  const CommandResult result = ServerFolder().serve("Server " + mode, ":");
  CHECK(result.status == status);
  CHECK(result.out == out);
}

}  // namespace
}  // namespace classload::test
