import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

class Agent {
    public static void premain(String options) {
        System.out.println("agent of " + Agent.class.getClassLoader().getName());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.exit(3);
    }
}

// A program's own system loader is given the agent's jar, and an agent may end the program.
public class Main {
    public static class Own extends URLClassLoader {
        public Own(ClassLoader parent) { super("own", new URL[0], parent); }

        private void appendToClassPathForInstrumentation(String jar) throws Exception { addURL(new File(jar).toURI().toURL()); }
    }

    public static void main(String[] args) { System.out.println("main"); }
}
