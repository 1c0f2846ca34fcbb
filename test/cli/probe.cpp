#include "probe.hpp"

namespace classload::test {

ProbeFolder::ProbeFolder() {
  static const auto kClasses = testing::compileJava({{"Probe", R"(
    import java.io.*;
    public class Probe {
      public static void main(String[] questions) {
        for (String question : questions) {
          try {
            System.out.print(answer(question) + ";");
          } catch (Throwable thrown) {
            System.out.print(thrown.getClass().getSimpleName() + ";");
          }
        }
      }
      static Object answer(String question) throws Exception {
        switch (question) {
          case "cores": return Runtime.getRuntime().availableProcessors();
          case "heap": return Runtime.getRuntime().maxMemory() >> 20;
          case "boxes": return Integer.valueOf(500) == Integer.valueOf(500);
          case "direct": return java.nio.ByteBuffer.allocateDirect(2 << 20).capacity();
          case "trace": return traceAt(2000);
          case "deep": return traceAt(60000) > 0;
          case "hog": return new byte[64 << 20].length;
          case "bad": return Class.forName("Bad");
          case "gc":
            java.lang.ref.Reference<Object> weak = weakOnly();
            System.gc();
            return weak.get() == null;
          case "null":
            try {
              return System.getProperty("absent").length();
            } catch (NullPointerException thrown) {
              return thrown.getMessage() != null;
            }
          case "flood":
            for (int line = 0; line < 1000000 && !System.out.checkError(); ++line) System.out.println("y");
            System.exit(System.out.checkError() ? 7 : 0);
          case "raw":
            try {
              new FileOutputStream(FileDescriptor.err).write(1);
            } catch (IOException thrown) {
              return thrown.getMessage();
            }
            return "written";
          default: return System.getProperty(question);
        }
      }
      static int traceAt(int depth) { return depth == 0 ? new Error().getStackTrace().length : traceAt(depth - 1); }
      static java.lang.ref.Reference<Object> weakOnly() { return new java.lang.ref.WeakReference<>(new Object()); }
    })"}});
  write("Probe.class", kClasses->read("Probe.class").value_or(Bytes()).span());
}

}  // namespace classload::test
